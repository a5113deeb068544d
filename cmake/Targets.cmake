# clyde_library(NAME SOURCES...): one folder of the project, as clyde_NAME.
#
# Headers are included as "NAME/file.h". Each library publishes only its own folder under that
# name, so including a layer that it does not link fails to compile.
function(clyde_library name)
    set(root ${PROJECT_BINARY_DIR}/include/${name})
    file(MAKE_DIRECTORY ${root})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
    add_library(clyde_${name} STATIC ${ARGN})
    target_include_directories(clyde_${name} PUBLIC ${root})
endfunction()

# clyde_embed(TARGET NAME FILE): the text of FILE as clyde::embedded::NAME, in "embedded/NAME.h".
function(clyde_embed target name file)
    set(path ${PROJECT_SOURCE_DIR}/${file})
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
