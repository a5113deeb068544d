clyde_library(USES hosts/check hosts/profile)
target_link_libraries(clyde_cli_reports PRIVATE nlohmann_json::nlohmann_json ${PUGIXML_LIBRARY})
