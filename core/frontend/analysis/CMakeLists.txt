clyde_library(USES frontend/syntax protocol)
