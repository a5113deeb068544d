clyde_pass(probe_pass.cpp probed_program.cpp USES checks/look_pass frontend/clang)
clyde_runs(probing.cpp USES checks/look_runs)
