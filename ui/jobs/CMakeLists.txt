clyde_library(USES qt tasks)
