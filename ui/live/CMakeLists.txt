clyde_library(USES ui/jobs ui/style)
target_link_libraries(clyde_ui_live PRIVATE GIF::GIF)
