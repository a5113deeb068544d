clyde_library(hosts
    capture.cpp captured_launch.cpp captured_program.cpp export.cpp export_cpp.cpp
    export_python.cpp program_check.cpp source_origins.cpp)
target_link_libraries(clyde_hosts PUBLIC clyde_session)
clyde_embed(clyde_hosts exportedHeader resources/device/clyde.h)
clyde_embed(clyde_hosts hostHeader resources/export/host.hpp)
clyde_embed(clyde_hosts hostProject resources/export/CMakeLists.txt)
clyde_embed(clyde_hosts hostScript resources/export/run.py)
