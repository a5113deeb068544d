clyde_library(USES os qt)
