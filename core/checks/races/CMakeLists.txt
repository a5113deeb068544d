clyde_pass(copy_watch.cpp races_pass.cpp shadow_plan.cpp touches.cpp)
clyde_findings(race_findings.cpp shadow_layout.cpp)
clyde_runs(race_search.cpp)
