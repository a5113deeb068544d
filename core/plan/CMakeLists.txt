clyde_library(USES data/arguments protocol)
