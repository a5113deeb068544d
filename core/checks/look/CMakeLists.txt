# What the trace, the probe, the writers and the failing work-items share.
clyde_pass(element_watch.cpp look_state.cpp)
clyde_runs(looker.cpp USES checks/hang_runs)
