clyde_pass(deep_pass.cpp)
clyde_findings(oclgrind_log.cpp)
clyde_runs(deep_check.cpp)
