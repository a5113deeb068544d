clyde_pass(screen_pass.cpp)
clyde_findings(screened_failure.cpp)
