clyde_library(USES model)
