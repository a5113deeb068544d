clyde_pass(copying.cpp marked_memory.cpp uninit_pass.cpp unset_flow.cpp)
clyde_findings(uninit_findings.cpp)
