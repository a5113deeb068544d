clyde_library(HOT USES model)
