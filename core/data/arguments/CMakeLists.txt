clyde_library(USES data/files)
