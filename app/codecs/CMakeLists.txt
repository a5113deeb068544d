add_executable(clyde-codecs main.cpp)
target_link_libraries(clyde-codecs PRIVATE clyde_data_codecs)
