# `cmake --install`, the package that find_package() reads, and CPack.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/statelens")
set(source_dir "${CMAKE_INSTALL_DATADIR}/statelens")

# Each part has a file of its own, so that a game needs a part's packages only if it uses the part.
function(statelens_install_library target name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  if(BUILD_SHARED_LIBS AND NOT name STREQUAL "adapters")
    set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                          INSTALL_RPATH "$ORIGIN")
  endif()
  install(TARGETS ${target} EXPORT ${name} INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT ${name} NAMESPACE statelens:: FILE part-${name}.cmake DESTINATION "${package_dir}")
endfunction()

statelens_install_library(statelens statelens)
foreach(part log trace remote adapters)
  if(TARGET statelens_${part})
    statelens_install_library(statelens_${part} ${part})
  endif()
endforeach()
install(DIRECTORY lib/include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

# What is left under STATELENS_DISABLED is small, and is compiled by the game that asks for it.
install(DIRECTORY lib/src/model lib/src/machine DESTINATION "${source_dir}/shipping" PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY lib/src/hook lib/src/platform DESTINATION "${source_dir}/shipping" FILES_MATCHING PATTERN *.hpp)

# The inspector is installed as source, since it has to be compiled against each game's own Dear ImGui.
if(TARGET statelens_inspector)
  install(DIRECTORY inspector/include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(DIRECTORY inspector/src DESTINATION "${source_dir}/inspector" PATTERN CMakeLists.txt EXCLUDE)
  install(FILES cmake/host_imgui.cmake DESTINATION "${package_dir}")
endif()

file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
foreach(program statelens_app statelens_demo)
  if(TARGET ${program})
    if(BUILD_SHARED_LIBS)
      set_target_properties(${program} PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
    endif()
    install(TARGETS ${program})
  endif()
endforeach()
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")

configure_package_config_file(cmake/statelensConfig.cmake.in statelensConfig.cmake
                              INSTALL_DESTINATION "${package_dir}" PATH_VARS source_dir CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(statelensConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/statelensConfig.cmake" "${PROJECT_BINARY_DIR}/statelensConfigVersion.cmake"
        DESTINATION "${package_dir}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(EXISTS /etc/debian_version)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_CONTACT "The statelens project")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libspdlog-dev, libzstd-dev, fonts-roboto-unhinted, fonts-droid-fallback")
  include(CPack)
endif()
