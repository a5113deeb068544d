add_executable(clyde-gui main.cpp)
target_link_libraries(clyde-gui PRIVATE clyde_ui_shell)
