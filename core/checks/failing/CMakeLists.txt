clyde_pass(failing_pass.cpp USES checks/look_pass)
clyde_runs(failing_items.cpp USES checks/look_runs checks/races_runs)
