clyde_library(ui
    file_commands.cpp main_window.cpp run_toolbar.cpp session_thread.cpp theme.cpp workbench.cpp
    buffers/buffer_viewer.cpp buffers/buffers_panel.cpp buffers/element_model.cpp
    buffers/element_table.cpp buffers/picture_canvas.cpp buffers/picture_view.cpp
    buffers/plot_view.cpp
    devices/device_panel.cpp
    editor/editor_tabs.cpp editor/opencl_lexer.cpp editor/source_editor.cpp
    launch/argument_model.cpp launch/argument_table.cpp launch/bindings_model.cpp
    launch/launch_document.cpp launch/launch_panel.cpp launch/options_form.cpp
    launch/work_size_form.cpp
    output/findings_view.cpp output/results_panel.cpp)
set_target_properties(clyde_ui PROPERTIES AUTOMOC ON)
target_compile_definitions(clyde_ui PUBLIC QSCINTILLA_DLL)
target_link_libraries(clyde_ui PUBLIC clyde_session Qt6::Widgets ${QSCINTILLA_LIBRARY}
                               PRIVATE Qt6::Charts)
target_precompile_headers(clyde_ui PRIVATE <QApplication> <QBoxLayout> <QComboBox> <QLabel>
                                           <QLineEdit> <QTableView> <filesystem> <fmt/core.h>)
clyde_embed(clyde_ui exampleSource kernels/first_assertion.cl)
clyde_embed(clyde_ui exampleLaunch kernels/first_assertion.toml)
