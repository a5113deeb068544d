clyde_pass(writers_pass.cpp USES checks/look_pass)
clyde_runs(writers.cpp USES checks/look_runs)
