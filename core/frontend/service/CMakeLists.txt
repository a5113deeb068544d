clyde_library(USES frontend/clang passes)
