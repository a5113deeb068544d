clyde_pass(loop_limit_pass.cpp)
