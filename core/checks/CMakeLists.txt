# Each folder here is a check or a look, and is found without being listed. It gives up to three
# targets, each from `clyde_PART(FILE... [USES folder...])`:
#
#   pass       rewrites the kernel, in the front end; the folder's OpenCL C is embedded in it
#   findings   puts records into words, and needs no session or device
#   runs       launches further runs, in the session
function(clyde_check_part part all base)
    cmake_parse_arguments(arg "" "" USES ${ARGN})
    clyde_library(PART ${part} SOURCES ${arg_UNPARSED_ARGUMENTS} USES ${base} ${arg_USES})
    target_link_libraries(${all} INTERFACE ${clyde_target})
    set(clyde_target ${clyde_target} PARENT_SCOPE)
endfunction()

add_library(clyde_passes INTERFACE)
function(clyde_pass)
    clyde_check_part(pass clyde_passes frontend/instrument ${ARGN})
    clyde_embed_device_code(${clyde_target})
endfunction()

add_library(clyde_findings INTERFACE)
function(clyde_findings)
    clyde_check_part(findings clyde_findings log ${ARGN})
endfunction()

add_library(clyde_runs INTERFACE)
function(clyde_runs)
    clyde_check_part(runs clyde_runs "run;decode" ${ARGN})
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
