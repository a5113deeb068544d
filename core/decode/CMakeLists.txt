clyde_library(USES findings)
