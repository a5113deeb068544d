clyde_pass(division_pass.cpp)
