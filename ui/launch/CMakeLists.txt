clyde_library(USES ui/editor)
