clyde_library(HOT USES ui/jobs ui/style)
# At -O2, GCC vectorises only loops whose length it knows.
target_compile_options(clyde_ui_buffers PRIVATE -ftree-vectorize)
