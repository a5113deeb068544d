clyde_pass(bounds_pass.cpp provenance.cpp)
clyde_findings(bounds_findings.cpp)
