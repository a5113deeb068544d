clyde_precompile(clyde_qt ${clyde_standard_headers}
    <QApplication> <QBoxLayout> <QComboBox> <QFileDialog> <QHeaderView> <QLabel> <QLineEdit> <QMenu>
    <QPainter> <QPlainTextEdit> <QPushButton> <QSettings> <QTableView> <QTimer> <QToolButton>
    <QTreeWidget>)
target_compile_definitions(clyde_qt INTERFACE QSCINTILLA_DLL)
target_link_libraries(clyde_qt PUBLIC Qt6::Widgets Qt6::Charts Qt6::DBus Qt6::Svg
                      ${QSCINTILLA_LIBRARY})
set(clyde_precompiled clyde_qt)
set(CMAKE_AUTOMOC ON)

# Each folder uses only those above it.
add_subdirectory(style)
add_subdirectory(jobs)
add_subdirectory(buffers)
add_subdirectory(live)
add_subdirectory(devices)
add_subdirectory(editor)
add_subdirectory(capture)
add_subdirectory(timeline)
add_subdirectory(gallery)
add_subdirectory(help)
add_subdirectory(launch)
add_subdirectory(project)
add_subdirectory(output)
add_subdirectory(explorer)
add_subdirectory(profile)
add_subdirectory(trace)
add_subdirectory(shell)
