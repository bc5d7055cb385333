# Finds CPython 3.15's pure-Python library, which the build compiles and embeds. Sets python_library, python_licence and
# python_micro, the last number of its version.

set(FATHOM_PYTHON_LIBRARY "" CACHE PATH "CPython 3.15's library folder; found or downloaded if empty")
set(default_routes machine release debian)
if(DEFINED ENV{FATHOM_LIBRARY_ROUTES})
    set(default_routes $ENV{FATHOM_LIBRARY_ROUTES})
endif()
set(FATHOM_LIBRARY_ROUTES "${default_routes}" CACHE STRING "Where to look for it, in order: machine, release, debian")
set(FATHOM_PYTHON_RELEASE https://www.python.org/ftp/python/3.15.0/Python-3.15.0.tar.xz
    CACHE STRING "The address of the pinned source release, or of a copy")
set(release_hash ba4bed1ba346b916890b76d9e320451420aa69f6408997d33c66482eeae3d575)
set(release_library ${PROJECT_BINARY_DIR}/Python-3.15.0/Lib)
set(debian_library ${PROJECT_BINARY_DIR}/python3.15)

# Each route sets python_library, to a folder that may not exist.
function(fathom_library_from_machine)
    find_program(python python3.15 NO_CACHE)
    if(python)
        execute_process(COMMAND ${python} -I -c "import sysconfig; print(sysconfig.get_path('stdlib'))"
                        OUTPUT_VARIABLE python_library OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    endif()
    return(PROPAGATE python_library)
endfunction()

function(fathom_library_from_release)
    set(python_library ${release_library})
    set(download ${PROJECT_BINARY_DIR}/python.tar.xz)
    # An earlier run that had to go on to Debian need not wait for this address again.
    if(NOT EXISTS ${release_library} AND NOT EXISTS ${debian_library})
        message(STATUS "Downloading ${FATHOM_PYTHON_RELEASE}")
        file(DOWNLOAD ${FATHOM_PYTHON_RELEASE} ${download} STATUS status INACTIVITY_TIMEOUT 20 TIMEOUT 300 TLS_VERIFY ON)
        file(SHA256 ${download} hash)
        if(hash STREQUAL release_hash)
            file(ARCHIVE_EXTRACT INPUT ${download} DESTINATION ${PROJECT_BINARY_DIR}
                 PATTERNS "*/Lib/*" "*/LICENSE" "*/Include/patchlevel.h")
        else()
            message(STATUS "That did not give the pinned release (${status})")
        endif()
        file(REMOVE ${download})
    endif()
    return(PROPAGATE python_library)
endfunction()

function(fathom_library_from_debian)
    set(python_library ${debian_library})
    if(NOT EXISTS ${debian_library} AND EXISTS /etc/debian_version)
        message(STATUS "Unpacking Python 3.15's library from Debian's archive")
        execute_process(COMMAND sh ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/unpack_debian_library.sh ${debian_library} INPUT_FILE /dev/null)
    endif()
    return(PROPAGATE python_library)
endfunction()

# An installation describes itself in JSON (PEP 739), and a source release in a header.
function(fathom_read_python_version)
    file(GLOB details ${python_library}/build-details*.json)
    if(details)
        list(GET details 0 details)
        file(READ ${details} text)
        string(JSON minor GET "${text}" language version_info minor)
        string(JSON python_micro GET "${text}" language version_info micro)
    elseif(EXISTS ${python_library}/../Include/patchlevel.h)
        file(READ ${python_library}/../Include/patchlevel.h text)
        string(REGEX MATCH "PY_MINOR_VERSION +([0-9]+).*#define PY_MICRO_VERSION +([0-9]+)" _ "${text}")
        set(minor ${CMAKE_MATCH_1})
        set(python_micro ${CMAKE_MATCH_2})
    endif()
    if(NOT minor EQUAL 15)
        message(FATAL_ERROR "${python_library} is not the library of CPython 3.15")
    endif()
    return(PROPAGATE python_micro)
endfunction()

set(python_library "${FATHOM_PYTHON_LIBRARY}")
foreach(route IN LISTS FATHOM_LIBRARY_ROUTES)
    # A minimal installation has no `unittest`.
    if(NOT FATHOM_PYTHON_LIBRARY AND NOT EXISTS "${python_library}/unittest/case.py")
        cmake_language(CALL fathom_library_from_${route})
    endif()
endforeach()
if(NOT EXISTS "${python_library}/unittest/case.py")
    message(FATAL_ERROR "Fathom needs CPython 3.15's library, and could neither find nor download it. "
                        "Put python3.15 on the PATH, or name its folder with -DFATHOM_PYTHON_LIBRARY=FOLDER.")
endif()
fathom_read_python_version()

# An installation keeps the licence in the library's folder, and a source release beside it.
find_file(python_licence NAMES LICENSE.txt LICENSE PATHS ${python_library} ${python_library}/..
          NO_DEFAULT_PATH NO_CACHE REQUIRED)
message(STATUS "Python 3.15.${python_micro}'s library: ${python_library}")

find_path(FATHOM_TIME_ZONES Etc/UTC PATHS /usr/share/zoneinfo /usr/lib/zoneinfo NO_DEFAULT_PATH REQUIRED
          DOC "The folder of compiled time zones that `zoneinfo` gets (Debian: tzdata)")
