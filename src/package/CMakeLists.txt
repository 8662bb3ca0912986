include(CMakePackageConfigHelpers)

install(TARGETS halation)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/presets DESTINATION ${CMAKE_INSTALL_DATADIR}/halation)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC OPTIONAL)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)
# The notices of what is compiled into the program, as Debian keeps them.
foreach(package fonts-dejavu-core libcli11-dev libqoi-dev libstb-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices RENAME ${package}
          OPTIONAL)
endforeach()

# Installs as `file` in `folder` what the program prints for the other arguments.
function(install_printed folder file)
  add_custom_command(OUTPUT ${file} COMMAND halation ${ARGN} > ${file}.part
                     COMMAND ${CMAKE_COMMAND} -E rename ${file}.part ${file} DEPENDS halation VERBATIM)
  target_sources(halation_printed PRIVATE ${file})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file} DESTINATION ${folder})
endfunction()

add_custom_target(halation_printed ALL)
install_printed(${CMAKE_INSTALL_MANDIR}/man1 halation.1 manual)
install_printed(${CMAKE_INSTALL_DATADIR}/bash-completion/completions halation.bash completion bash)
install_printed(${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions _halation completion zsh)
install_printed(${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d halation.fish completion fish)
install_printed(${CMAKE_INSTALL_DATADIR}/halation preset.schema.json schema)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/halation)
install(TARGETS halation_library EXPORT halation)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/halation TYPE INCLUDE)
install(EXPORT halation NAMESPACE halation:: FILE halationConfig.cmake DESTINATION ${config_folder})
write_basic_package_version_file(halationConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/halationConfigVersion.cmake DESTINATION ${config_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Halation project")
set(CPACK_PACKAGE_DESCRIPTION "Renders presets over stills and clips, and checks pictures against goldens in CI.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
# From what the program, the library and the FFmpeg module link.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
