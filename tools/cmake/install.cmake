# Installs the headers, and what find_package and pkg-config read. `cpack` makes an archive of the same.
include(CMakePackageConfigHelpers)

set(opsem_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/opsem)
install(DIRECTORY include/opsem TYPE INCLUDE)
install(TARGETS opsem EXPORT opsem_targets)
if(OPSEM_INSTALL_COMPILED)
  set_target_properties(opsem_compiled PROPERTIES EXCLUDE_FROM_ALL OFF)
  install(TARGETS opsem_compiled EXPORT opsem_targets)
endif()
if(OPSEM_BUILD_CLI)
  install(TARGETS opsem_cli)
endif()
install(EXPORT opsem_targets NAMESPACE opsem:: FILE opsem-targets.cmake DESTINATION ${opsem_package_dir})

write_basic_package_version_file(opsem-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES tools/cmake/opsem-config.cmake tools/cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/opsem-config-version.cmake
        DESTINATION ${opsem_package_dir})

# Relative to the file itself, so that the installed tree can move.
file(RELATIVE_PATH opsem_headers_from_pc ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(tools/cmake/opsem.pc.in opsem.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/opsem.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

if(opsem_is_top_level)
  set(CPACK_GENERATOR TGZ)
  include(CPack)
endif()
