clyde_library(USES data/stores ui/editor)
