clyde_library(session
    array_cache.cpp builder.cpp compare_devices.cpp deep_check.cpp device_pool.cpp execution.cpp
    expectations.cpp failure_findings.cpp failure_log.cpp frontend_client.cpp guess.cpp
    inspector.cpp
    launch_edits.cpp launcher.cpp oclgrind_log.cpp plan.cpp race_findings.cpp race_search.cpp
    session.cpp silence.cpp step_planner.cpp worker_client.cpp
    extra_run.cpp looker.cpp looks.cpp tracing.cpp
    counting.cpp peaks.cpp profiler.cpp search_order.cpp search_space.cpp timing.cpp tuner.cpp)
target_include_directories(clyde_session SYSTEM PRIVATE ${EIGEN_INCLUDE_DIR})
clyde_embed(clyde_session peaksSource resources/device/peaks.cl)
target_link_libraries(clyde_session PUBLIC clyde_data clyde_ipc)
