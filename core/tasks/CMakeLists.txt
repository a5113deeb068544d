clyde_library(USES runs data/stores)
target_include_directories(clyde_tasks SYSTEM PRIVATE ${EIGEN_INCLUDE_DIR})
clyde_embed_device_code(clyde_tasks)
clyde_embed(clyde_tasks numpyReferenceScript core/tasks/numpy_reference.py)
# The tuner's matrices are small, and Eigen's SSE code does not compile unoptimised after fmt.
target_compile_definitions(clyde_tasks PRIVATE EIGEN_DONT_VECTORIZE)
