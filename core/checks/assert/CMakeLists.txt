clyde_pass(assert_pass.cpp)
