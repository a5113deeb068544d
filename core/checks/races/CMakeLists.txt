clyde_pass(races_pass.cpp shadow_plan.cpp)
