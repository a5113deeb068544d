clyde_library(USES plan)
