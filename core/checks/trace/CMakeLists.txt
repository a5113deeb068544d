clyde_pass(trace_pass.cpp USES checks/look_pass)
clyde_findings(local_memory.cpp trace.cpp traced_value.cpp)
clyde_runs(tracing.cpp USES checks/look_runs)
