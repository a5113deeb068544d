clyde_pass(access_pass.cpp)
clyde_findings(access_findings.cpp)
