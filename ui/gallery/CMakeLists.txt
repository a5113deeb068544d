clyde_library(USES ui/style)
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*)
qt_add_resources(clyde_ui_gallery examples BASE ${PROJECT_SOURCE_DIR} PREFIX / FILES ${examples})
