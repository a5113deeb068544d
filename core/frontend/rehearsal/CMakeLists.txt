clyde_library(HOT USES frontend/analysis)
