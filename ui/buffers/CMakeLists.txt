clyde_library(HOT USES ui/jobs ui/style)
