clyde_library(USES frontend/analysis)
clyde_embed(clyde_frontend_instrument recordSource core/log/record.cl)
clyde_embed(clyde_frontend_instrument twinSource core/log/twin.cl)
