clyde_pass(assert_pass.cpp)
clyde_runs(assert_parameters.cpp)
