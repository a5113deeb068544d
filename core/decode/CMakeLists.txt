clyde_library(USES protocol)
