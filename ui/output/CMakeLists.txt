clyde_library(USES source ui/jobs ui/style)
