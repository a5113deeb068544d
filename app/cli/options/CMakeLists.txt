clyde_library(USES tasks)
target_link_libraries(clyde_cli_options PRIVATE CLI11::CLI11)
