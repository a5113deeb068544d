clyde_library(USES model)
target_link_libraries(clyde_os PUBLIC Threads::Threads)

# A remote worker is refused unless it was built with the same messages.
set(message_files ../protocol/codec.cpp ../protocol/worker_messages.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${message_files})
foreach(file ${message_files})
    file(SHA1 ${CMAKE_CURRENT_SOURCE_DIR}/${file} file_hash)
    string(SHA1 messages_hash "${messages_hash}${file_hash}")
endforeach()
string(SUBSTRING ${messages_hash} 0 8 messages_hash)
set_source_files_properties(relay.cpp PROPERTIES COMPILE_DEFINITIONS
    "CLYDE_VERSION=\"${PROJECT_VERSION}\";CLYDE_MESSAGES_HASH=\"${messages_hash}\"")
