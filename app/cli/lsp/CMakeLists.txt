clyde_library(USES language)
target_link_libraries(clyde_cli_lsp PRIVATE nlohmann_json::nlohmann_json)
