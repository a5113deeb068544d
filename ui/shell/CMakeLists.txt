clyde_library(USES ui/buffers ui/capture ui/devices ui/gallery ui/help ui/live ui/output ui/project ui/timeline ui/trace)
