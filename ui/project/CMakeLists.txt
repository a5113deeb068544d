clyde_library(USES ui/launch)
