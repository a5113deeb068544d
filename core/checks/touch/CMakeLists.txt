clyde_pass(touch_pass.cpp)
