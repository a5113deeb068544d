clyde_library(runtime
    buffer_store.cpp check_memory.cpp device_query.cpp error_names.cpp program_cache.cpp
    property_table.cpp worker.cpp)
target_compile_definitions(clyde_runtime PRIVATE
    CL_HPP_ENABLE_EXCEPTIONS CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120
    CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(clyde_runtime PUBLIC clyde_ipc PRIVATE OpenCL::OpenCL)
clyde_embed(clyde_runtime macroProbe resources/device/macro_probe.cl)
