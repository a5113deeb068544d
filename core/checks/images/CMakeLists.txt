clyde_pass(images_pass.cpp)
