clyde_library(USES os qt)

# Only the icons that symbols.def names are built in.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS symbols.def)
file(STRINGS symbols.def icons REGEX "^CLYDE_SYMBOL")
list(TRANSFORM icons REPLACE ".*\"(.*)\".*" "${CLYDE_ICON_DIR}/\\1.svg")
list(REMOVE_DUPLICATES icons)
qt_add_resources(clyde_ui_style icons BASE ${CLYDE_ICON_DIR} PREFIX /icons FILES ${icons})
qt_add_resources(clyde_ui_style logo BASE ${PROJECT_SOURCE_DIR}/resources/desktop PREFIX /icons
                 FILES ${PROJECT_SOURCE_DIR}/resources/desktop/clyde.svg)
