clyde_library(USES source data/bundles runtime_facts tasks)
clyde_embed(clyde_hosts exportedHeader resources/device/clyde.h)
clyde_embed(clyde_hosts hostHeader resources/export/host.hpp)
clyde_embed(clyde_hosts hostProject resources/export/CMakeLists.txt)
clyde_embed(clyde_hosts hostScript resources/export/run.py)

add_subdirectory(check)
add_subdirectory(profile)
