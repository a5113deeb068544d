# clyde_precompile(NAME HEADER...): headers that are compiled once, for many targets.
function(clyde_precompile name)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_precompile_headers(${name} PRIVATE ${ARGN})
endfunction()

set(clyde_standard_headers
    <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <fmt/core.h> <functional> <map> <memory> <optional>
    <set> <span> <string> <variant> <vector>)
clyde_precompile(clyde_standard ${clyde_standard_headers})
set(clyde_precompiled clyde_standard)
# GCC crashes on a header that was precompiled at another level of optimisation.
clyde_precompile(clyde_hot ${clyde_standard_headers})
set(clyde_hot_options $<$<CONFIG:Release>:-O2>)
target_compile_options(clyde_hot PRIVATE ${clyde_hot_options})

# clyde_library([HOT] [PART name] [SOURCES file...] [USES folder...]): this folder as a target.
#
# core/data/files becomes clyde_data_files, with all of its .cpp files unless SOURCES names some.
# Its headers are included as "data/files/npy.h". A target publishes only its own folder under that
# path, so including a folder that it does not use fails to compile.
#
# HOT marks a folder whose loops a user waits for. Optimising the others fully would take longer
# than all that it could save.
function(clyde_library)
    cmake_parse_arguments(arg HOT PART "SOURCES;USES" ${ARGN})
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    string(REGEX REPLACE "^(core|app)/" "" path ${path})
    string(REPLACE / _ name ${path})
    set(root ${PROJECT_BINARY_DIR}/include/${name})
    cmake_path(GET path PARENT_PATH parent)
    file(MAKE_DIRECTORY ${root}/${parent})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${path} SYMBOLIC)

    string(JOIN _ target clyde ${name} ${arg_PART})
    if(NOT arg_SOURCES)
        file(GLOB arg_SOURCES CONFIGURE_DEPENDS *.cpp)
    endif()
    add_library(${target} STATIC ${arg_SOURCES})
    target_include_directories(${target} PUBLIC ${root})
    if(arg_HOT)
        target_compile_options(${target} PRIVATE ${clyde_hot_options})
        set(clyde_precompiled clyde_hot)
    endif()
    target_precompile_headers(${target} REUSE_FROM ${clyde_precompiled})
    list(TRANSFORM arg_USES REPLACE / _)
    list(TRANSFORM arg_USES PREPEND clyde_)
    target_link_libraries(${target} PUBLIC ${arg_USES})
    set(clyde_target ${target} PARENT_SCOPE)
endfunction()

# clyde_embed(TARGET NAME FILE): the text of FILE as clyde::embedded::NAME, in "embedded/NAME.h".
function(clyde_embed target name file)
    cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} text)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/embedded/${name}.h @ONLY CONTENT
"#pragma once
#include <string_view>
namespace clyde::embedded {
inline constexpr std::string_view @name@ = R\"embedded(@text@)embedded\";
}
")
    target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()

# clyde_embed_device_code(TARGET): each .cl file here; race_pairs.cl becomes racePairsSource.
function(clyde_embed_device_code target)
    file(GLOB files CONFIGURE_DEPENDS *.cl)
    foreach(file ${files})
        cmake_path(GET file STEM name)
        while(name MATCHES "_(.)")
            string(TOUPPER ${CMAKE_MATCH_1} capital)
            string(REPLACE ${CMAKE_MATCH_0} ${capital} name ${name})
        endwhile()
        clyde_embed(${target} ${name}Source ${file})
    endforeach()
endfunction()
