clyde_library(ui
    appearance.cpp chart_view.cpp
    file_commands.cpp file_menu.cpp icons.cpp job_thread.cpp main_window.cpp
    run_toolbar.cpp session_thread.cpp status_bar.cpp theme.cpp workbench.cpp
    buffers/buffer_viewer.cpp buffers/buffers_panel.cpp buffers/element_model.cpp
    buffers/element_table.cpp buffers/picture_canvas.cpp buffers/picture_view.cpp
    buffers/plot_view.cpp
    capture/capture_dialog.cpp devices/device_panel.cpp devices/property_view.cpp
    editor/code_assistant.cpp editor/code_view.cpp editor/completer.cpp editor/edit_menu.cpp
    editor/editor_tabs.cpp editor/find_bar.cpp editor/language_service.cpp editor/opencl_lexer.cpp
    editor/recovery_store.cpp editor/source_editor.cpp
    explorer/range_canvas.cpp explorer/range_explorer.cpp
    gallery/examples.cpp gallery/welcome_page.cpp
    launch/argument_model.cpp launch/argument_table.cpp launch/bindings_model.cpp
    launch/launch_document.cpp launch/launch_panel.cpp launch/options_form.cpp
    launch/work_size_form.cpp
    editor/report_marks.cpp
    profile/history_view.cpp profile/profile_charts.cpp profile/profile_panel.cpp
    profile/tune_panel.cpp
    trace/probe_panel.cpp trace/trace_cursor.cpp trace/trace_panel.cpp
    output/findings_view.cpp output/results_panel.cpp)
set_target_properties(clyde_ui PROPERTIES AUTOMOC ON)
target_compile_definitions(clyde_ui PUBLIC QSCINTILLA_DLL)
target_link_libraries(clyde_ui PUBLIC clyde_session Qt6::Widgets ${QSCINTILLA_LIBRARY}
                               PRIVATE Qt6::Charts Qt6::DBus)
target_precompile_headers(clyde_ui PRIVATE <QApplication> <QBoxLayout> <QComboBox> <QLabel>
                                           <QLineEdit> <QTableView> <filesystem> <fmt/core.h>)
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*)
qt_add_resources(clyde_ui examples BASE ${PROJECT_SOURCE_DIR} PREFIX / FILES ${examples})
