clyde_pass(count_pass.cpp work_of.cpp)
