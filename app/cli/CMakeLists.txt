add_compile_definitions(CLYDE_VERSION="${PROJECT_VERSION}")
add_subdirectory(options)
add_subdirectory(reports)
add_subdirectory(lsp)
add_subdirectory(commands)

add_executable(clyde main.cpp)
target_link_libraries(clyde PRIVATE clyde_cli_commands)
add_dependencies(clyde clyde-worker clyde-frontend clyde-capture)
