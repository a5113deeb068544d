clyde_pass(division_pass.cpp)
clyde_findings(division_findings.cpp)
