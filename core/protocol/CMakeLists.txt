clyde_library(USES log os)
