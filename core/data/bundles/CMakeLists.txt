clyde_library(USES os)
