clyde_library(USES protocol)
target_compile_definitions(clyde_runtime PRIVATE
    CL_HPP_ENABLE_EXCEPTIONS CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120
    CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(clyde_runtime PRIVATE OpenCL::OpenCL)
clyde_embed_device_code(clyde_runtime)
