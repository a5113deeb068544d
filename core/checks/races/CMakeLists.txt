clyde_pass(races_pass.cpp shadow_plan.cpp)
clyde_findings(race_findings.cpp)
clyde_runs(race_search.cpp)
