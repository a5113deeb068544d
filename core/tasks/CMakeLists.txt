clyde_library(USES run data/stores)
target_include_directories(clyde_tasks SYSTEM PRIVATE ${EIGEN_INCLUDE_DIR})
clyde_embed_device_code(clyde_tasks)
