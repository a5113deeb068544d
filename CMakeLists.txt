cmake_minimum_required(VERSION 3.25)
project(Clyde VERSION 0.1.0 LANGUAGES CXX)

option(CLYDE_GUI "Build the window, and the tests that need Qt" ON)
option(CLYDE_TESTS "Build the tests and the benchmark's programs" OFF)
option(CLYDE_WORKER_ONLY "Build only clyde-worker, for a machine that is reached through ssh" OFF)
if(CLYDE_WORKER_ONLY)
    set(CLYDE_GUI OFF)
    set(CLYDE_TESTS OFF)
endif()

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Fields left out of a designated initialiser take their defaults, which is the point of one.
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
        CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

include(cmake/Libraries.cmake)
include(cmake/Targets.cmake)

add_subdirectory(core)
if(CLYDE_GUI)
    add_subdirectory(ui)
endif()
add_subdirectory(app)
if(CLYDE_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(bench)
endif()
