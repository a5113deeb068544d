add_executable(clyde-worker worker_main.cpp)
target_compile_definitions(clyde-worker PRIVATE CLYDE_VERSION="${PROJECT_VERSION}")
target_link_libraries(clyde-worker PRIVATE clyde_runtime)
if(CLYDE_WORKER_ONLY)
    return()
endif()

add_executable(clyde-frontend frontend_main.cpp)
target_link_libraries(clyde-frontend PRIVATE clyde_frontend)

add_executable(clyde
    cli_main.cpp command_line.cpp devices_command.cpp json_report.cpp junit_report.cpp
    launch_flags.cpp look_commands.cpp measure_commands.cpp measure_report.cpp
    program_command.cpp progress_line.cpp run_command.cpp sarif_report.cpp
    test_command.cpp text_report.cpp)
target_compile_definitions(clyde PRIVATE CLYDE_VERSION="${PROJECT_VERSION}")
target_link_libraries(clyde PRIVATE clyde_hosts CLI11::CLI11 nlohmann_json::nlohmann_json)
add_dependencies(clyde clyde-worker clyde-frontend clyde-capture)

if(CLYDE_GUI)
    add_executable(clyde-gui gui_main.cpp)
    target_link_libraries(clyde-gui PRIVATE clyde_ui)
endif()
