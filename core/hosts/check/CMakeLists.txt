clyde_library(USES hosts)
