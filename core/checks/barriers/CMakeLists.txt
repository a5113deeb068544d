clyde_pass(barriers_pass.cpp masking.cpp)
clyde_findings(barriers_findings.cpp)
