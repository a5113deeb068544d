add_executable(clyde-worker main.cpp)
target_compile_definitions(clyde-worker PRIVATE CLYDE_VERSION="${PROJECT_VERSION}")
target_link_libraries(clyde-worker PRIVATE clyde_runtime)
