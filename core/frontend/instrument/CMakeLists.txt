clyde_library(USES frontend/rehearsal)
clyde_embed(clyde_frontend_instrument recordSource core/log/record.cl)
clyde_embed(clyde_frontend_instrument twinSource core/log/twin.cl)
