clyde_library(USES ui/buffers ui/capture ui/devices ui/gallery ui/output ui/trace)
