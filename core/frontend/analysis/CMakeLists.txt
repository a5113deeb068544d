clyde_library(HOT USES frontend/syntax protocol)
