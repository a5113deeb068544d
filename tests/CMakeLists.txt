# Helpers are found beside the running program, so tests are built into the same folder as they.
set(test_environment
    CLYDE_BUILD=${PROJECT_BINARY_DIR} PYTHONDONTWRITEBYTECODE=1 QTEST_DISABLE_STACK_DUMP=1
    POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache/pocl
    XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache
    XDG_DATA_HOME=${PROJECT_BINARY_DIR}/test-cache/data)

if(CLYDE_SANITIZE)
    # A report goes to a file, since a helper's may not fail any test; scripts/sanitize looks for them.
    # Kernels crash on purpose, and Clang's library was built without the poisoning of its headers.
    set(reports ${PROJECT_BINARY_DIR}/sanitizer-reports)
    file(MAKE_DIRECTORY ${reports})
    list(APPEND test_environment UBSAN_OPTIONS=print_stacktrace=1:log_path=${reports}/ubsan
         "ASAN_OPTIONS=log_path=${reports}/asan:handle_segv=0:handle_sigfpe=0:handle_sigbus=0:allow_user_poisoning=0:allocator_may_return_null=1:verify_asan_link_order=0"
         LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0)
endif()

# clyde_qt_test(FOLDER NAME LIBRARY): the Qt Test in FOLDER/NAME_test.cpp.
function(clyde_qt_test folder name library)
    set(target test-${name})
    add_executable(${target} ${folder}/${name}_test.cpp)
    set_target_properties(${target} PROPERTIES AUTOMOC ON)
    target_compile_definitions(${target} PRIVATE CLYDE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_include_directories(${target} PRIVATE core)
    target_link_libraries(${target} PRIVATE ${library} Qt6::Test)
    # Tests are not timed, and optimising them would double the time that they take to build.
    target_compile_options(${target} PRIVATE -O0)
    add_dependencies(${target} clyde-worker clyde-frontend)
    add_test(NAME ${name} COMMAND ${target})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 900)
endfunction()

clyde_qt_test(core/model model clyde_model)
clyde_qt_test(core/data data clyde_data_launches)
clyde_qt_test(core/frontend/syntax builtins clyde_frontend_syntax)
clyde_qt_test(core/frontend/analysis interval clyde_frontend_analysis)
clyde_qt_test(core/frontend/analysis analysis "clyde_frontend_analysis;clyde_frontend_clang")
clyde_qt_test(core/frontend/service driver_log clyde_frontend_service)
clyde_qt_test(core/tasks session clyde_tasks)
clyde_qt_test(core/tasks simulation clyde_tasks)
add_subdirectory(fuzz)
clyde_qt_test(fuzz parsers clyde_parsers)

if(CLYDE_GUI)
    # One program for them all, which reads Qt's headers once.
    file(GLOB_RECURSE window_sources CONFIGURE_DEPENDS ui/*.cpp)
    add_executable(test-ui ${window_sources})
    set_target_properties(test-ui PROPERTIES AUTOMOC ON)
    target_compile_definitions(test-ui PRIVATE CLYDE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(test-ui PRIVATE clyde_ui_shell Qt6::Test Qt6::DBus)
    target_include_directories(test-ui PRIVATE ui core)
    target_compile_options(test-ui PRIVATE -O0)
    add_dependencies(test-ui clyde clyde-gui clyde-worker clyde-frontend)
    list(FILTER window_sources INCLUDE REGEX "_test.cpp$")
    foreach(file ${window_sources})
        string(REGEX REPLACE ".*/(.*)_test.cpp" "\\1" name ${file})
        add_test(NAME ${name} COMMAND xvfb-run -a -s "-screen 0 2560x1600x24 -dpi 96"
                 dbus-run-session --config-file ${CMAKE_CURRENT_SOURCE_DIR}/ui/bus.conf
                 env QT_QPA_PLATFORM=xcb $<TARGET_FILE:test-ui> ${name})
        # Two at once could choose the same display.
        set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 900
                             RESOURCE_LOCK display)
    endforeach()
endif()

add_library(crashing-driver MODULE cli/crashing_driver.cpp)
set_target_properties(crashing-driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Debian's own Python, which has its NumPy.
find_program(SYSTEM_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH REQUIRED)
file(GLOB command_line_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file ${command_line_tests})
    cmake_path(GET file STEM module)
    string(REGEX REPLACE "^test_(.*)" "cli_\\1" name ${module})
    add_test(NAME ${name} COMMAND ${SYSTEM_PYTHON} -m unittest ${module}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 1800 LABELS cli)
endforeach()

add_test(NAME examples COMMAND clyde test ${PROJECT_SOURCE_DIR}/kernels ${PROJECT_SOURCE_DIR}/bench)
set_tests_properties(examples PROPERTIES ENVIRONMENT "${test_environment}")

if(CLYDE_SANITIZE AND CLYDE_GUI)
    # These load the capture layer into other programs, which need the sanitizer from their start,
    # and whose leaks are not ours.
    set_tests_properties(cli_capture reach PROPERTIES ENVIRONMENT_MODIFICATION
        "LD_PRELOAD=set:libasan.so.8 libstdc++.so.6;ASAN_OPTIONS=string_append::detect_leaks=0")
endif()
