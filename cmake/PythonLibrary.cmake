# Finds CPython 3.11's pure-Python library, which the build compiles and embeds. Sets python_library and python_licence.

set(FATHOM_PYTHON_LIBRARY "" CACHE PATH "CPython 3.11's library folder; found or downloaded if empty")

function(fathom_find_python_library)
    if(FATHOM_PYTHON_LIBRARY)
        set(python_library ${FATHOM_PYTHON_LIBRARY})
        return(PROPAGATE python_library)
    endif()

    # The distribution's copy comes first. A minimal installation has no `unittest`.
    set(python_library /usr/lib/python3.11)
    if(EXISTS ${python_library}/unittest/case.py)
        return(PROPAGATE python_library)
    endif()

    find_package(Python3 3.11...<3.12 QUIET COMPONENTS Interpreter)
    set(python_library ${Python3_STDLIB})
    if(Python3_FOUND AND EXISTS ${python_library}/unittest/case.py)
        return(PROPAGATE python_library)
    endif()

    message(STATUS "This machine has no Python 3.11: downloading its source")
    include(FetchContent)
    FetchContent_Declare(cpython
        URL https://www.python.org/ftp/python/3.11.15/Python-3.11.15.tar.xz
        URL_HASH SHA256=272179ddd9a2e41a0fc8e42e33dfbdca0b3711aa5abf372d3f2d51543d09b625)
    FetchContent_MakeAvailable(cpython)
    set(python_library ${cpython_SOURCE_DIR}/Lib)
    return(PROPAGATE python_library)
endfunction()

fathom_find_python_library()

# An installation keeps the licence in the library's folder, and a source release beside it.
find_file(python_licence NAMES LICENSE.txt LICENSE PATHS ${python_library} ${python_library}/..
          NO_DEFAULT_PATH NO_CACHE REQUIRED)
message(STATUS "Python's library: ${python_library}")

find_path(FATHOM_TIME_ZONES Etc/UTC PATHS /usr/share/zoneinfo /usr/lib/zoneinfo NO_DEFAULT_PATH REQUIRED
          DOC "The folder of compiled time zones that `zoneinfo` gets (Debian: tzdata)")
