clyde_library(model
    array.cpp capture.cpp checks.cpp device.cpp encoding.cpp finding.cpp fmt_library.cpp image_format.cpp
    launch.cpp ndrange.cpp number.cpp remote.cpp report.cpp signature.cpp
    item_values.cpp site.cpp trace.cpp traced_value.cpp counts.cpp profile.cpp tuning.cpp source_index.cpp device_table.cpp text.cpp type.cpp)
target_include_directories(clyde_model SYSTEM PUBLIC ${FMT_INCLUDE_DIR})
