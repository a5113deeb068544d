clyde_library(USES source tasks)
