add_executable(clyde-worker allocators.cpp main.cpp)
target_compile_definitions(clyde-worker PRIVATE CLYDE_VERSION="${PROJECT_VERSION}")
target_link_libraries(clyde-worker PRIVATE clyde_runtime)
# A driver may bring a newer libstdc++, which it cannot load beside the system's.
target_link_options(clyde-worker PRIVATE -static-libstdc++ -static-libgcc)
