# The layer in a user's program needs these too, and must link no OpenCL loader.
set(facts driver_table.cpp error_names.cpp macro_probe.cpp)
clyde_library(PART facts SOURCES ${facts} USES protocol)
target_compile_definitions(clyde_runtime_facts PRIVATE CL_TARGET_OPENCL_VERSION=300)
clyde_embed_device_code(clyde_runtime_facts)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${facts})
clyde_library(SOURCES ${sources} USES runtime_facts)
target_compile_definitions(clyde_runtime PRIVATE
    CL_HPP_ENABLE_EXCEPTIONS CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120
    CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(clyde_runtime PRIVATE OpenCL::OpenCL)
