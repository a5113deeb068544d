clyde_pass(outline_pass.cpp)
