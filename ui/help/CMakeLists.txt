clyde_library(USES ui/style)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/images/*.png)
qt_add_resources(clyde_ui_help manual BASE ${PROJECT_SOURCE_DIR} PREFIX /
                 FILES ${PROJECT_SOURCE_DIR}/README.md ${pages})
target_compile_definitions(clyde_ui_help PRIVATE CLYDE_VERSION="${PROJECT_VERSION}")
