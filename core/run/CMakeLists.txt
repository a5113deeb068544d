clyde_library(USES decode plan)
