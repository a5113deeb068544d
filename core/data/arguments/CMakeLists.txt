clyde_library(HOT USES data/files)
