clyde_pass(count_pass.cpp work_of.cpp)
clyde_runs(counting.cpp)
