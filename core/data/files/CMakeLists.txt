clyde_library(HOT USES data/compare os)
target_link_libraries(clyde_data_files PRIVATE ${PNG_LIBRARY} ${ZLIB_LIBRARY})
