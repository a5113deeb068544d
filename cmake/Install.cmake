# Two packages: `clyde`, which needs no Qt, and `clyde-gui`.
include(GNUInstallDirs)

# The programs find each other by these paths from one to another, so any prefix will do.
install(TARGETS clyde-worker DESTINATION bin COMPONENT cli)
if(CLYDE_WORKER_ONLY)
    return()
endif()
install(TARGETS clyde DESTINATION bin COMPONENT cli)
set_target_properties(clyde-frontend PROPERTIES INSTALL_RPATH ${CLYDE_LLVM_DIR}/lib)
install(TARGETS clyde-frontend clyde-capture DESTINATION lib/clyde COMPONENT cli)

if(CLYDE_HAS_CODECS)
    install(TARGETS clyde-codecs DESTINATION lib/clyde COMPONENT cli)
endif()

set(desktop ${PROJECT_SOURCE_DIR}/resources/desktop)
set(share ${CMAKE_INSTALL_DATADIR})
add_custom_command(OUTPUT clyde.1.gz
    COMMAND sh ${desktop}/man_page.sh $<TARGET_FILE:clyde> > clyde.1
    COMMAND gzip -9nf clyde.1
    DEPENDS clyde ${desktop}/man_page.sh VERBATIM)
add_custom_target(man-page ALL DEPENDS clyde.1.gz)
install(FILES ${PROJECT_BINARY_DIR}/clyde.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT cli)
install(FILES ${desktop}/completion.bash DESTINATION ${share}/bash-completion/completions
        RENAME clyde COMPONENT cli)
install(FILES resources/device/clyde.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} COMPONENT cli)
include(CMakePackageConfigHelpers)
configure_package_config_file(cmake/ClydeConfig.cmake.in package/ClydeConfig.cmake
    INSTALL_DESTINATION ${share}/cmake/Clyde PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(package/ClydeConfigVersion.cmake COMPATIBILITY AnyNewerVersion
    ARCH_INDEPENDENT)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${share}/cmake/Clyde COMPONENT cli)
install(DIRECTORY kernels/ DESTINATION ${share}/clyde/examples COMPONENT cli)
install(DIRECTORY docs/ DESTINATION ${share}/doc/clyde COMPONENT cli)
install(FILES LICENSE DESTINATION ${share}/doc/clyde RENAME copyright COMPONENT cli)
if(CLYDE_GUI)
    install(TARGETS clyde-gui DESTINATION bin COMPONENT gui)
    install(FILES ${desktop}/clyde.desktop DESTINATION ${share}/applications COMPONENT gui)
    install(FILES ${desktop}/clyde.svg DESTINATION ${share}/icons/hicolor/scalable/apps COMPONENT gui)
endif()

string(REGEX MATCH "clang/([0-9]+)" clang_version ${CLANG_OPENCL_HEADER_DIR})
set(clang_version ${CMAKE_MATCH_1})
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Clyde project" CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "run, check and profile OpenCL kernels with no host code")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_CLI_PACKAGE_NAME clyde)
set(CPACK_DEBIAN_CLI_DESCRIPTION "The command line, with its examples and its manual.")
# The second has the OpenCL headers that Clang reads.
set(CPACK_DEBIAN_CLI_PACKAGE_DEPENDS
    "pocl-opencl-icd | opencl-icd, libclang-common-${clang_version}-dev")
set(CPACK_DEBIAN_CLI_PACKAGE_SUGGESTS "clyde-gui, oclgrind, openssh-client")
set(CPACK_DEBIAN_GUI_PACKAGE_NAME clyde-gui)
set(CPACK_DEBIAN_GUI_DESCRIPTION "The window: an editor, viewers, a debugger and a profiler.")
set(CPACK_DEBIAN_GUI_PACKAGE_DEPENDS
    "clyde (= ${PROJECT_VERSION}), qt6-qpa-plugins, fonts-dejavu-core")
set(CPACK_DEBIAN_GUI_PACKAGE_SUGGESTS oclgrind)
include(CPack)
