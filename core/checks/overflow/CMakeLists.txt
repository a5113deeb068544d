clyde_pass(overflow_pass.cpp)
clyde_findings(overflow_findings.cpp)
