clyde_library(USES os)
target_include_directories(clyde_protocol SYSTEM PUBLIC ${CEREAL_INCLUDE_DIR})
