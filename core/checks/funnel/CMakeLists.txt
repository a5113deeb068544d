clyde_pass(funnel_pass.cpp)
