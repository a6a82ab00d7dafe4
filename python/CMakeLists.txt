find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# The linter reads every unit in compile_commands.json, and nanobind's own are not ours.
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
if(SKBUILD_SABI_COMPONENT)
  set(stable STABLE_ABI)
endif()
nanobind_add_module(querygate_python NB_SUPPRESS_WARNINGS ${stable} native.cpp)
querygate_warnings(querygate_python)
target_link_libraries(querygate_python PRIVATE querygate)
target_link_options(querygate_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(querygate_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY querygate EXPORT_COMPILE_COMMANDS ON)

# With these links beside the module, PYTHONPATH=build/python gives the whole package.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/querygate)
file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} querygate/*.py querygate/*.pyi querygate/py.typed)
foreach(name ${package_files})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS querygate_python LIBRARY DESTINATION querygate)
  if(QUERYGATE_SELF_CONTAINED)
    execute_process(COMMAND mariadb_config --plugindir OUTPUT_VARIABLE plugins OUTPUT_STRIP_TRAILING_WHITESPACE
                    COMMAND_ERROR_IS_FATAL ANY)
    install(FILES ${plugins}/caching_sha2_password.so ${plugins}/sha256_password.so ${plugins}/client_ed25519.so
            DESTINATION querygate/mariadb)
  endif()
  if(QUERYGATE_PROGRAM)
    install(TARGETS querygate_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
    install(FILES ${PROJECT_BINARY_DIR}/console/licenses.txt RENAME console-licenses.txt DESTINATION querygate OPTIONAL)
  endif()
endif()
