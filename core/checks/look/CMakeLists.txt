clyde_pass(element_watch.cpp look_pass.cpp probed_program.cpp trace_pass.cpp USES frontend/clang)
