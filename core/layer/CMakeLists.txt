# Loaded into other people's programs, so it shares no C++ library with them and shows few symbols.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(clyde-capture MODULE ${sources})
set_target_properties(clyde-capture PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_target_properties(clyde-capture PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
target_compile_definitions(clyde-capture PRIVATE CL_TARGET_OPENCL_VERSION=300 XXH_INLINE_ALL)
target_include_directories(clyde-capture PRIVATE .)
target_include_directories(clyde-capture SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(clyde-capture PRIVATE clyde_data_bundles clyde_os_guest clyde_runtime_facts
                      clyde_checks_races_findings)
target_link_options(clyde-capture PRIVATE -static-libstdc++ -static-libgcc
    LINKER:-z,nodelete,-z,defs LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_compile_options(clyde-capture PRIVATE ${clyde_hot_options})
