add_executable(bench-kernel-times kernel_times.cpp)
target_link_libraries(bench-kernel-times PRIVATE clyde_session)

if(CLYDE_GUI)
    add_executable(bench-window-times window_times.cpp)
    target_link_libraries(bench-window-times PRIVATE clyde_ui Qt6::Test)
endif()
