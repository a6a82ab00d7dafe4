# `cmake --install` and `cpack`. The component `program` is the command, and `library` what C++ programs build with.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/querygate)
configure_file(cmake/querygateConfig.cmake.in querygateConfig.cmake @ONLY)
write_basic_package_version_file(querygateConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS querygate EXPORT querygateTargets COMPONENT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/querygate TYPE INCLUDE COMPONENT library)
install(EXPORT querygateTargets NAMESPACE querygate:: DESTINATION ${config_folder} COMPONENT library)
install(FILES ${PROJECT_BINARY_DIR}/querygateConfig.cmake ${PROJECT_BINARY_DIR}/querygateConfigVersion.cmake
        DESTINATION ${config_folder} COMPONENT library)
install(FILES LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/libquerygate-dev COMPONENT library)

if(QUERYGATE_PROGRAM)
  install(TARGETS querygate_cli COMPONENT program)
  foreach(pair "bash;bash-completion/completions/querygate" "zsh;zsh/vendor-completions/_querygate"
               "fish;fish/vendor_completions.d/querygate.fish")
    list(POP_FRONT pair shell file)
    set(script ${PROJECT_BINARY_DIR}/completion.${shell})
    install(CODE "execute_process(COMMAND \"$<TARGET_FILE:querygate_cli>\" completion ${shell} OUTPUT_FILE \"${script}\"
                                  COMMAND_ERROR_IS_FATAL ANY)" COMPONENT program)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(GET file FILENAME name)
    install(FILES ${script} RENAME ${name} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} COMPONENT program)
  endforeach()
  set(manual_folder ${CMAKE_INSTALL_DATADIR}/doc/querygate)
  install(FILES LICENSE RENAME copyright DESTINATION ${manual_folder} COMPONENT program)
  install(FILES README.md SECURITY.md DESTINATION ${manual_folder} COMPONENT program)
  install(DIRECTORY docs DESTINATION ${manual_folder} COMPONENT program)
  install(FILES ${PROJECT_BINARY_DIR}/console/licenses.txt RENAME console-licenses.txt DESTINATION ${manual_folder}
          COMPONENT program OPTIONAL)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_VENDOR "The querygate authors")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_PACKAGE_FILE_NAME querygate-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME querygate)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The command, with its HTTP API and MCP server.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
string(JOIN ", " CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS tzdata libcurl4 ${engine_packages})
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libquerygate-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The static C++20 library, its headers and its CMake package.")
string(JOIN ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS tzdata pkg-config libcctz-dev libcurl4 libsqlite3-dev
       libfmt-dev libsimdjson-dev libssl-dev libutf8proc-dev libxlsxwriter-dev libyaml-dev zlib1g-dev libc6-dev
       ${engine_packages})
include(CPack)
