clyde_library(HOT)
target_include_directories(clyde_model SYSTEM PUBLIC ${FMT_INCLUDE_DIR} ${CEREAL_INCLUDE_DIR}
                                                     ${PFR_INCLUDE_DIR})
set_source_files_properties(fmt_library.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
