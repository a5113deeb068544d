clyde_library(USES cli/options cli/reports)
