# Small libraries are header-only or static, so that the command line can be copied to a GPU
# server that has nothing but a driver and Clang.
find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)
find_path(CEREAL_INCLUDE_DIR cereal/cereal.hpp REQUIRED)
find_path(PFR_INCLUDE_DIR boost/pfr/core.hpp HINTS ${PROJECT_SOURCE_DIR}/build/boost/usr/include
          REQUIRED)
find_path(FMT_INCLUDE_DIR fmt/format-inl.h REQUIRED)
if(CLYDE_WORKER_ONLY)
    return()
endif()

find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 REQUIRED)

find_path(DTL_INCLUDE_DIR dtl/dtl.hpp REQUIRED)
find_path(EIGEN_INCLUDE_DIR Eigen/Cholesky PATH_SUFFIXES eigen3 REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_library(PNG_LIBRARY NAMES libpng16.a png16 png REQUIRED)
find_library(PUGIXML_LIBRARY NAMES libpugixml.a pugixml REQUIRED)
find_library(ZLIB_LIBRARY NAMES libz.a z REQUIRED)

# Only clyde-codecs links these, so all else builds and runs without them.
find_package(OpenEXR 3 QUIET)
set(CLYDE_HAS_CODECS ${OpenEXR_FOUND})
foreach(name turbojpeg exif tiff minizip)
    find_library(CODEC_${name} ${name})
    list(APPEND codec_libraries ${CODEC_${name}})
    if(NOT CODEC_${name})
        set(CLYDE_HAS_CODECS OFF)
    endif()
endforeach()
if(NOT CLYDE_HAS_CODECS)
    message(WARNING "This build will read no JPEG, TIFF, OpenEXR or .npz: run scripts/setup")
endif()

find_path(CLYDE_LLVM_DIR include/clang/AST/Expr.h
          PATHS /usr/lib/llvm-16 /usr/lib/llvm-17 /usr/lib/llvm-18 /usr/lib/llvm-19 /usr
          NO_DEFAULT_PATH REQUIRED DOC "Where Clang's libraries and headers are")
find_library(CLANG_CPP_LIBRARY clang-cpp PATHS ${CLYDE_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
find_library(LLVM_LIBRARY LLVM PATHS ${CLYDE_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
file(GLOB clang_header_dirs ${CLYDE_LLVM_DIR}/lib/clang/*/include)
find_file(CLANG_OPENCL_HEADER opencl-c-base.h PATHS ${clang_header_dirs} NO_DEFAULT_PATH REQUIRED)
cmake_path(GET CLANG_OPENCL_HEADER PARENT_PATH CLANG_OPENCL_HEADER_DIR)

if(CLYDE_GUI)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts DBus Svg)
    find_path(CLYDE_ICON_DIR play-fill.svg PATHS /usr/share/bootstrap-icons/svg REQUIRED
              DOC "The SVG files of Bootstrap Icons")
    find_package(GIF 5 REQUIRED)
    find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
endif()
if(CLYDE_TESTS)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Core Test)
endif()
