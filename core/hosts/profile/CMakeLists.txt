clyde_library(HOT USES hosts)
