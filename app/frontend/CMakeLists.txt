add_executable(clyde-frontend main.cpp)
target_link_libraries(clyde-frontend PRIVATE clyde_frontend_service)
