clyde_pass(bounds_pass.cpp provenance.cpp)
