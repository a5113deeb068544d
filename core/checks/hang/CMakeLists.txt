clyde_pass(hang_pass.cpp loop_facts.cpp)
