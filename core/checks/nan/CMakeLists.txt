clyde_pass(nan_pass.cpp)
