# The libraries that run programs. With FATHOM_PROFILE_GUIDED each is compiled twice: first with counters, for a command
# that runs the programs in training/, and then with what was counted, and with link-time optimisation.

set(profile_folder ${PROJECT_BINARY_DIR}/profile)
set(profile_stamp ${PROJECT_BINARY_DIR}/profile.stamp)

# GCC finds a function's counts by the names of its source file and of that file's auxiliary outputs, so both passes must
# use the same. A compiler cache would rewrite them.
function(fathom_name_counts sources)
    foreach(source IN LISTS sources)
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
        string(MAKE_C_IDENTIFIER ${name} name)
        set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS -dumpbase ${profile_folder}/${name})
    endforeach()
endfunction()

# fathom_hot_library(NAME SOURCES... LIBRARIES...) defines the static library NAME, which holds ordinary object code, and
# NAME_first, which is what the build itself can run before there is a profile.
function(fathom_hot_library name)
    cmake_parse_arguments(PARSE_ARGV 1 hot "" "" "SOURCES;LIBRARIES")
    if(NOT FATHOM_PROFILE_GUIDED)
        add_library(${name} STATIC ${hot_SOURCES})
        target_link_libraries(${name} PUBLIC ${hot_LIBRARIES})
        add_library(${name}_first ALIAS ${name})
        return()
    endif()

    add_library(${name}_first STATIC EXCLUDE_FROM_ALL ${hot_SOURCES})
    target_compile_options(${name}_first PRIVATE -fprofile-generate)
    target_link_options(${name}_first INTERFACE -fprofile-generate)
    target_link_libraries(${name}_first PUBLIC ${hot_LIBRARIES})
    set_target_properties(${name}_first PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

    add_library(${name}_parts OBJECT ${hot_SOURCES})
    # What training never reaches is optimised as usual, rather than for size.
    target_compile_options(${name}_parts PRIVATE -flto -fprofile-use -fprofile-partial-training -Wno-missing-profile)
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
        # Given a profile, GCC would copy short arrays with `rep`, which takes longer to start than the call does.
        target_compile_options(${name}_parts PRIVATE -mstringop-strategy=libcall)
    endif()
    target_link_libraries(${name}_parts PRIVATE ${hot_LIBRARIES})
    add_dependencies(${name}_parts fathom_profile)
    # Only this pass includes the stamp, which is an empty file, so each new profile recompiles it.
    target_compile_options(${name}_parts PRIVATE -include ${profile_stamp})

    fathom_name_counts("${hot_SOURCES}")
    set_target_properties(${name}_first ${name}_parts PROPERTIES CXX_COMPILER_LAUNCHER "")

    # Optimising here spares each program that links the library from doing it again, or from needing this compiler.
    # GCC 12 crashes if it has to cut such a link into partitions.
    set(whole ${PROJECT_BINARY_DIR}/${name}.o)
    add_custom_command(
        OUTPUT ${whole}
        COMMAND ${CMAKE_CXX_COMPILER} -r -nostdlib -flto -flto-partition=none -flinker-output=nolto-rel -fprofile-use
                $<TARGET_OBJECTS:${name}_parts> -o ${whole}
        DEPENDS ${name}_parts $<TARGET_OBJECTS:${name}_parts>
        COMMENT "Optimising ${name} as a whole"
        COMMAND_EXPAND_LISTS VERBATIM)
    add_library(${name} STATIC ${whole})
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(${name} PUBLIC ${hot_LIBRARIES})
endfunction()

# Defines the profile as what `command`, which links the first pass, counts on the training programs.
function(fathom_train command)
    file(GLOB programs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/training/*.py)
    set(runs "")
    foreach(program IN LISTS programs)
        # The jail would not let the counts be written.
        list(APPEND runs COMMAND ${command} --no-jail --seed 1 ${program} > /dev/null)
    endforeach()
    add_custom_command(
        OUTPUT ${profile_stamp}
        COMMAND ${CMAKE_COMMAND} -E rm -rf ${profile_folder}
        ${runs}
        COMMAND ${CMAKE_COMMAND} -E touch ${profile_stamp}
        DEPENDS ${command} ${programs}
        COMMENT "Running the training programs"
        VERBATIM)
    add_custom_target(fathom_profile DEPENDS ${profile_stamp})
endfunction()
