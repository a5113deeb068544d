clyde_library(USES data/launches)
target_include_directories(clyde_data_stores SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
target_link_libraries(clyde_data_stores PRIVATE nlohmann_json::nlohmann_json)
