clyde_pass(screen_pass.cpp)
