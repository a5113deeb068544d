clyde_library(USES language ui/jobs ui/style)
