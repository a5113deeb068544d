# The driver's log parser is compiled in, so that a fuzzer needs no Clang library.
add_library(clyde_parsers STATIC parsers.cpp ${PROJECT_SOURCE_DIR}/core/frontend/service/driver_log.cpp)
target_include_directories(clyde_parsers PRIVATE ${PROJECT_BINARY_DIR}/include/frontend_service)
target_link_libraries(clyde_parsers PUBLIC clyde_checks_deep_findings clyde_data_launches clyde_protocol
                      clyde_source)

if(CLYDE_FUZZ)
    add_executable(fuzzer fuzzer.cpp)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
    add_library(fuzzer OBJECT fuzzer.cpp)
endif()
target_link_libraries(fuzzer PRIVATE clyde_parsers)
