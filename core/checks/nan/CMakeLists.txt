clyde_pass(nan_pass.cpp)
clyde_findings(nan_findings.cpp)
