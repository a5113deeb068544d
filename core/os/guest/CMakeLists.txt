# Takes the place of `free` in whatever links it, so only the layer may.
clyde_library(HOT USES os)
