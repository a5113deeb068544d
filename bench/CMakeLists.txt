add_executable(bench-kernel-times kernel_times.cpp)
target_link_libraries(bench-kernel-times PRIVATE clyde_session)

if(CLYDE_GUI)
    add_executable(bench-window-times window_times.cpp)
    target_link_libraries(bench-window-times PRIVATE clyde_ui Qt6::Test)
    add_executable(bench-bare-editor bare_editor.cpp)
    target_link_libraries(bench-bare-editor PRIVATE Qt6::Widgets Qt6::Test ${QSCINTILLA_LIBRARY})
endif()
