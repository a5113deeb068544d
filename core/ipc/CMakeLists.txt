clyde_library(ipc
    channel.cpp child_process.cpp codec.cpp descriptor.cpp files.cpp system.cpp)
target_include_directories(clyde_ipc SYSTEM PRIVATE ${CEREAL_INCLUDE_DIR})
target_link_libraries(clyde_ipc PUBLIC clyde_model Threads::Threads)
