# The C++ library, and what is installed: the command and the library as a CMake package, or the command in a wheel.

fathom_sources(embedding_sources embedding)
add_library(fathom_embedding STATIC ${embedding_sources})
add_library(fathom::fathom ALIAS fathom_embedding)
target_include_directories(fathom_embedding PUBLIC include)
target_compile_definitions(fathom_embedding PRIVATE FATHOM_IMPLEMENTATION
                           INTERFACE FATHOM_COMMAND="$<TARGET_FILE:fathom>")
# Its users' code has both, and shares the standard library's templates with it.
target_compile_options(fathom_embedding PRIVATE -fexceptions -frtti $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
target_link_libraries(fathom_embedding PRIVATE fathom_supervisor fathom_runtime)

if(SKBUILD)
    set(FATHOM_PREBUILT "" CACHE FILEPATH "A static `fathom` command to put in the wheel, rather than build one")
    if(NOT FATHOM_STATIC)
        message(WARNING "This wheel needs shared libraries, whatever its tag says. `auditwheel repair` adds them.")
    endif()
    set(command $<TARGET_FILE:fathom>)
    if(FATHOM_PREBUILT)
        set(command ${FATHOM_PREBUILT})
    endif()
    # They are the command's own, so they are right for one that was built elsewhere too.
    add_custom_target(wheel_contents COMMAND ${command} --licences > LICENCES.txt VERBATIM)
    if(FATHOM_PREBUILT)
        install(PROGRAMS ${FATHOM_PREBUILT} DESTINATION ${SKBUILD_SCRIPTS_DIR})
    else()
        add_dependencies(wheel_contents fathom)
        install(TARGETS fathom DESTINATION ${SKBUILD_SCRIPTS_DIR})
    endif()
    install(FILES ${PROJECT_BINARY_DIR}/LICENCES.txt DESTINATION fathom)
    return()
endif()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# In the order in which they are linked. The package names their files, and so defines no target but fathom::fathom.
set(archives fathom_embedding fathom_supervisor fathom_runtime fathom_compiler)
set(archive_folder ${CMAKE_INSTALL_LIBDIR}/fathom)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/fathom)

# Collects the files of the other libraries that a target links, however indirectly.
function(fathom_collect_libraries target)
    get_target_property(linked ${target} INTERFACE_LINK_LIBRARIES)
    foreach(library IN LISTS linked)
        string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" library "${library}")
        if(TARGET "${library}")
            fathom_collect_libraries(${library})
        elseif(IS_ABSOLUTE "${library}")
            list(APPEND system_libraries ${library})
        endif()
    endforeach()
    return(PROPAGATE system_libraries)
endfunction()

set(system_libraries "")
fathom_collect_libraries(fathom_embedding)
list(REMOVE_DUPLICATES system_libraries)
list(REMOVE_ITEM system_libraries ${private_sqlite})

configure_package_config_file(cmake/fathomConfig.cmake.in fathomConfig.cmake INSTALL_DESTINATION ${package_folder}
                              PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR archive_folder)
write_basic_package_version_file(fathomConfigVersion.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS fathom)
install(TARGETS ${archives} DESTINATION ${archive_folder})
install(FILES ${private_sqlite} DESTINATION ${archive_folder})
install(DIRECTORY include/fathom TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/fathomConfig.cmake ${PROJECT_BINARY_DIR}/fathomConfigVersion.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE NOTICES.md TYPE DOC)
