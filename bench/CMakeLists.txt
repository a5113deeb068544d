add_executable(bench-kernel-times kernel_times.cpp)
target_link_libraries(bench-kernel-times PRIVATE clyde_tasks)

add_library(bench-opencl INTERFACE)
target_compile_definitions(bench-opencl INTERFACE
    CL_HPP_ENABLE_EXCEPTIONS CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120)
target_link_libraries(bench-opencl INTERFACE OpenCL::OpenCL)
foreach(name launch program solver)
    add_executable(bench-bare-${name} bare_${name}.cpp)
    target_link_libraries(bench-bare-${name} PRIVATE bench-opencl)
endforeach()

clyde_embed(bench-bare-solver solverSource bench/solver.cl)

if(CLYDE_GUI)
    add_executable(bench-window-times window_times.cpp)
    target_link_libraries(bench-window-times PRIVATE clyde_ui_shell Qt6::Test bench-opencl)
    add_executable(bench-bare-editor bare_editor.cpp)
    target_link_libraries(bench-bare-editor PRIVATE Qt6::Widgets Qt6::Test ${QSCINTILLA_LIBRARY})
endif()

# Built on request, after `scripts/setup libraries`. ViennaCL's headers are not valid C++20.
add_executable(bench-libraries EXCLUDE_FROM_ALL libraries.cpp)
set_target_properties(bench-libraries PROPERTIES CXX_STANDARD 17)
target_compile_options(bench-libraries PRIVATE -O0)
target_link_libraries(bench-libraries PRIVATE OpenCL::OpenCL clblast clFFT)
