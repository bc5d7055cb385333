# Gathers the licence of everything that the command links or embeds, from the packages that the build takes it from.
# Sets licence_texts.

set(FATHOM_LICENCES "" CACHE PATH "A folder with NAME.txt for each library whose licence this machine lacks")
find_program(FATHOM_DPKG_QUERY dpkg-query)
set(common_licences /usr/share/common-licenses)

# For a file of a Debian package: sets `origin` to its source package and version, and `texts` to its copyright file.
function(fathom_ask_dpkg file)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(GET file FILENAME name)
    file(REAL_PATH ${folder} folder)
    execute_process(COMMAND ${FATHOM_DPKG_QUERY} --search ${folder}/${name} OUTPUT_VARIABLE owners ERROR_QUIET)
    if(NOT owners MATCHES "^(([a-z0-9.+-]+)(:[a-z0-9]+)?)[:,] ")
        return()
    endif()
    file(GLOB texts /usr/share/doc/${CMAKE_MATCH_2}/copyright)
    execute_process(COMMAND ${FATHOM_DPKG_QUERY} --show "--showformat=\${source:Package}=\${source:Version}"
                            ${CMAKE_MATCH_1} OUTPUT_VARIABLE origin)
    return(PROPAGATE origin texts)
endfunction()

# Sets `texts` to what other systems keep under a prefix, in a folder that is named after the library.
function(fathom_search_prefixes name)
    foreach(prefix IN LISTS CMAKE_PREFIX_PATH CMAKE_SYSTEM_PREFIX_PATH)
        foreach(folder ${name} lib${name} ${name}-libs)
            file(GLOB texts LIST_DIRECTORIES false ${prefix}/share/licenses/${folder}/*
                 ${prefix}/share/doc/${folder}/COPYING* ${prefix}/share/doc/${folder}/LICENSE*)
            if(texts)
                return(PROPAGATE texts)
            endif()
        endforeach()
    endforeach()
endfunction()

function(fathom_add_section title text)
    string(REPEAT = 79 rule)
    string(APPEND licence_texts "\n${rule}\n${title}\n${rule}\n\n${text}")
    return(PROPAGATE licence_texts)
endfunction()

# `file` is the one that the build uses.
function(fathom_add_licence name file)
    set(origin "")
    set(texts "")
    if(FATHOM_LICENCES AND EXISTS ${FATHOM_LICENCES}/${name}.txt)
        set(texts ${FATHOM_LICENCES}/${name}.txt)
    elseif(FATHOM_DPKG_QUERY AND IS_ABSOLUTE "${file}")
        fathom_ask_dpkg(${file})
    endif()
    if(NOT texts)
        fathom_search_prefixes(${name})
    endif()

    set(text "")
    foreach(path IN LISTS texts)
        file(READ ${path} part)
        string(APPEND text "${part}")
    endforeach()
    # Debian's file has two megabytes about the rest of Boost.
    if(name STREQUAL boost AND text MATCHES "\n(License: BSL-1.0\n( [^\n]*\n)+)")
        set(text "${CMAKE_MATCH_1}")
    endif()
    if(NOT text)
        set(text "This text was not found on the machine that built Fathom.\n")
        list(APPEND missing_licences ${name})
    endif()
    if(origin)
        string(APPEND name " (source package ${origin})")
    endif()
    fathom_add_section("${name}" "${text}")
    return(PROPAGATE licence_texts missing_licences)
endfunction()

set(licence_texts "")
set(missing_licences "")
get_property(linked GLOBAL PROPERTY fathom_linked)
foreach(name_and_file glibc:libc.a gcc:libstdc++.a)
    string(REPLACE : ";" name_and_file ${name_and_file})
    list(POP_FRONT name_and_file name)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name_and_file}
                    OUTPUT_VARIABLE file OUTPUT_STRIP_TRAILING_WHITESPACE)
    list(APPEND linked ${name} ${file})
endforeach()
list(APPEND linked tzdata ${FATHOM_TIME_ZONES}/Etc/UTC)
while(linked)
    list(POP_FRONT linked name file)
    fathom_add_licence(${name} ${file})
endwhile()

# Debian's files only refer to these. The LGPL 3 is a supplement to the GPL 3, and asks for both.
foreach(name GPL-2 GPL-3 LGPL-2.1 LGPL-3)
    if(EXISTS ${common_licences}/${name})
        file(READ ${common_licences}/${name} text)
        fathom_add_section("${common_licences}/${name}" "${text}")
    endif()
endforeach()

# The embedded library ends the text with its own licence.
fathom_add_section(python "")

if(missing_licences)
    list(JOIN missing_licences ", " missing_licences)
    message(WARNING "No licence was found for: ${missing_licences}. Before you distribute this build, put each in "
                    "NAME.txt, and name the folder with -DFATHOM_LICENCES.")
endif()
