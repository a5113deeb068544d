clyde_library(USES model)
target_link_libraries(clyde_os PUBLIC Threads::Threads)

add_subdirectory(guest)

set(hash_header ${CMAKE_CURRENT_BINARY_DIR}/wire_hash.h)
add_custom_target(clyde_wire_hash BYPRODUCTS ${hash_header} COMMENT "Hashing the messages"
    COMMAND ${CMAKE_COMMAND} -D CORE=${PROJECT_SOURCE_DIR}/core -D OUTPUT=${hash_header}
            -P ${PROJECT_SOURCE_DIR}/cmake/WireHash.cmake)
add_dependencies(clyde_os clyde_wire_hash)
target_include_directories(clyde_os PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(clyde_os PRIVATE CLYDE_VERSION="${PROJECT_VERSION}")
