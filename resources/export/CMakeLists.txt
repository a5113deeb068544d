# SPDX-License-Identifier: MIT-0
# On Debian and Ubuntu this needs opencl-clhpp-headers and ocl-icd-opencl-dev.
cmake_minimum_required(VERSION 3.16)
project(run LANGUAGES CXX)
find_package(OpenCL REQUIRED)

add_executable(run main.cpp)
target_compile_features(run PRIVATE cxx_std_20)
target_link_libraries(run PRIVATE OpenCL::OpenCL)

# The program finds these beside itself.
foreach(folder kernel data)
    if(NOT EXISTS "${CMAKE_CURRENT_BINARY_DIR}/${folder}")
        file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${folder}"
             "${CMAKE_CURRENT_BINARY_DIR}/${folder}" SYMBOLIC)
    endif()
endforeach()
