clyde_library(USES data/stores ui/style)
