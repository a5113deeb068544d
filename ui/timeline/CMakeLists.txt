clyde_library(USES ui/capture)
