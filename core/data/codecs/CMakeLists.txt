clyde_library(HOT USES data/files)
target_link_libraries(clyde_data_codecs PRIVATE OpenEXR::OpenEXR ${codec_libraries})
