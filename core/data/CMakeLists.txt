clyde_library(data
    buffer_spec.cpp bundling.cpp capture_index.cpp compare.cpp conform.cpp csv_layout.cpp csv.cpp data_file.cpp device_json.cpp
    expression.cpp
    generate.cpp launch_reader.cpp launch_writer.cpp npy.cpp npy_header.cpp png_file.cpp series.cpp
    notebook.cpp profile_history.cpp toml_library.cpp toml_text.cpp value_spec.cpp)
target_include_directories(clyde_data SYSTEM PRIVATE ${TOML_INCLUDE_DIR} ${DTL_INCLUDE_DIR})
target_compile_definitions(clyde_data PRIVATE TOML_HEADER_ONLY=0)
target_link_libraries(clyde_data PUBLIC clyde_model
                                 PRIVATE clyde_ipc nlohmann_json::nlohmann_json ${PNG_LIBRARY} ${ZLIB_LIBRARY})
