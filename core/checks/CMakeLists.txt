# Each folder here is a check or a look, and is found without being listed.
add_library(clyde_passes INTERFACE)

# clyde_pass(FILE... [USES folder...]): what goes into the front end, with the folder's OpenCL C.
function(clyde_pass)
    cmake_parse_arguments(arg "" "" USES ${ARGN})
    clyde_library(PART pass SOURCES ${arg_UNPARSED_ARGUMENTS} USES frontend/instrument ${arg_USES})
    clyde_embed_device_code(${clyde_target})
    target_link_libraries(clyde_passes INTERFACE ${clyde_target})
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
