clyde_library(USES ui/jobs ui/style)
