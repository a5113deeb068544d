clyde_pass(hang_pass.cpp loop_facts.cpp)
clyde_findings(hang_findings.cpp)
clyde_runs(hang_search.cpp)
