cmake_minimum_required(VERSION 3.25)
project(fathom VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Options.cmake)
include(cmake/Libraries.cmake)
include(cmake/PrivateSqlite.cmake)
include(cmake/ProfileGuided.cmake)
include(cmake/PythonLibrary.cmake)
include_directories(src)

# Every .cpp file in the given folders of src/.
function(fathom_sources variable)
    list(TRANSFORM ARGN REPLACE "(.+)" "src/\\1/*.cpp")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# ---- The compiler, and the standard library that it compiles at build time

fathom_sources(compiler_sources base syntax bytecode compiler)
fathom_hot_library(fathom_compiler SOURCES ${compiler_sources}
                   LIBRARIES fathom::boost_context fathom::unistring fathom::xxhash)

add_executable(embed_library src/tools/embed_library.cpp)
target_link_libraries(embed_library PRIVATE fathom_compiler_first)

set(archive ${PROJECT_BINARY_DIR}/library.archive)
file(GLOB_RECURSE own_modules CONFIGURE_DEPENDS lib/*.py)
add_custom_command(
    OUTPUT ${archive}
    COMMAND embed_library ${archive} ${archive}.d ${PROJECT_SOURCE_DIR}/cmake/library_modules.txt
            ${python_licence} ${python_library} ${PROJECT_SOURCE_DIR}/lib ${FATHOM_TIME_ZONES}
    DEPENDS embed_library cmake/library_modules.txt ${own_modules}
    DEPFILE ${archive}.d
    COMMENT "Compiling the standard library")

add_executable(make_cjk_tables src/tools/make_cjk_tables.cpp)
set(cjk_tables ${PROJECT_BINARY_DIR}/cjk_tables.cpp)
add_custom_command(
    OUTPUT ${cjk_tables}
    COMMAND make_cjk_tables ${PROJECT_SOURCE_DIR}/cmake/cjk_tables.txt ${cjk_tables}
    DEPENDS make_cjk_tables cmake/cjk_tables.txt
    COMMENT "Deriving the tables of the CJK codecs")
set_source_files_properties(${cjk_tables} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

# These have a target of their own, so that the rest of the runtime need not wait for them.
set(embedded_source ${PROJECT_SOURCE_DIR}/src/modules/import/embedded_library.cpp)
add_library(fathom_library OBJECT ${embedded_source} ${cjk_tables})
target_compile_definitions(fathom_library PRIVATE FATHOM_LIBRARY_ARCHIVE="${archive}")
set_source_files_properties(${embedded_source} PROPERTIES OBJECT_DEPENDS ${archive})
# A compiler cache does not see the file that the assembler includes, and would serve a stale library.
set_target_properties(fathom_library PROPERTIES CXX_COMPILER_LAUNCHER "")

# ---- The runtime

file(GLOB documentation_files CONFIGURE_DEPENDS src/builtins/documentation/*.txt)
set(documentation_text "")
foreach(path IN LISTS documentation_files)
    file(READ ${path} text)
    string(APPEND documentation_text "${text}")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${documentation_files})
configure_file(src/builtins/documentation/lines.h.in generated/documentation_lines.h @ONLY)
set_property(SOURCE src/builtins/documentation/documentation.cpp PROPERTY INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)

fathom_sources(runtime_sources heap runtime interpreter builtins modules jit profiles machine json sandbox jail
               sessions workers/child)
fathom_sources(supervisor_sources records workers judging pools)
list(REMOVE_ITEM supervisor_sources ${runtime_sources})
list(REMOVE_ITEM runtime_sources ${embedded_source})
if(TARGET fathom::asmjit)
    list(FILTER runtime_sources EXCLUDE REGEX /jit/no_backend.cpp$)
else()
    list(FILTER runtime_sources EXCLUDE REGEX /jit/x64/)
endif()
fathom_hot_library(fathom_runtime SOURCES ${runtime_sources}
                   LIBRARIES fathom::asmjit fathom::b2 fathom::bz2 fathom::expat fathom::gmp fathom::lzma
                             fathom::nettle fathom::seccomp fathom::sqlite fathom::xxhash fathom::z fathom::zstd)
target_sources(fathom_runtime PRIVATE $<TARGET_OBJECTS:fathom_library>)
target_link_libraries(fathom_runtime PUBLIC fathom_compiler)

# Each instruction keeps its own indirect jump, which the processor predicts better than a shared one. Inlining handlers
# into the loop would cost it registers.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    set_property(SOURCE src/interpreter/dispatch.cpp APPEND PROPERTY COMPILE_OPTIONS
                 -fno-gcse -fno-crossjumping -fno-tree-vectorize -fno-lto)
endif()
set_source_files_properties(src/modules/sys/facts.cpp PROPERTIES COMPILE_DEFINITIONS FATHOM_PYTHON_MICRO=${python_micro})
if(FATHOM_COLLECT_ALWAYS)
    set_source_files_properties(src/heap/heap.cpp PROPERTIES COMPILE_DEFINITIONS FATHOM_COLLECT_ALWAYS)
endif()

# ---- The supervisor of a batch. No program runs in its process, so it may throw.

find_package(Threads REQUIRED)
add_library(fathom_supervisor STATIC ${supervisor_sources})
# GCC 12 wrongly warns of overlap where a literal is put before a string.
target_compile_options(fathom_supervisor PRIVATE -fexceptions $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
target_link_libraries(fathom_supervisor PUBLIC fathom::nettle fathom::z Threads::Threads)

# ---- The command

include(cmake/Licences.cmake)
file(READ LICENSE licence_text)
file(READ NOTICES.md notices_text)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS LICENSE NOTICES.md)
configure_file(src/cli/about.h.in generated/cli/about.h @ONLY)

fathom_sources(cli_sources cli)
add_library(fathom_command OBJECT ${cli_sources})
target_include_directories(fathom_command PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_compile_options(fathom_command PRIVATE -fexceptions)
target_link_libraries(fathom_command PUBLIC fathom::cli11 fathom::unistring)
if(FATHOM_STATIC)
    target_link_options(fathom_command INTERFACE -static-pie)
    # Packed relocations spare each start the reading of half a megabyte. A libc before 2.36 would leave them undone.
    include(CheckCXXSourceCompiles)
    check_cxx_source_compiles("#include <elf.h>\nint main() { return DT_RELR; }" FATHOM_HAS_PACKED_RELOCATIONS)
    if(FATHOM_HAS_PACKED_RELOCATIONS)
        target_link_options(fathom_command INTERFACE LINKER:-z,pack-relative-relocs)
    endif()
    set(code_layout ${PROJECT_SOURCE_DIR}/cmake/whole_huge_pages.ld)
    include(CheckLinkerFlag)
    check_linker_flag(CXX LINKER:-T,${code_layout} FATHOM_HAS_CODE_LAYOUT)
    if(FATHOM_HAS_CODE_LAYOUT AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
        target_link_options(fathom_command INTERFACE LINKER:-T,${code_layout})
        set_property(TARGET fathom_command PROPERTY INTERFACE_LINK_DEPENDS ${code_layout})
    endif()
endif()

add_executable(fathom)
target_link_libraries(fathom PRIVATE fathom_command fathom_supervisor fathom_runtime)
if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(TARGET fathom POST_BUILD COMMAND fathom --no-jail -I -c "import _amendments; _amendments.check()" VERBATIM)
endif()
if(FATHOM_PROFILE_GUIDED)
    add_executable(fathom_first $<TARGET_OBJECTS:fathom_library>)
    target_link_libraries(fathom_first PRIVATE fathom_command fathom_supervisor fathom_runtime_first fathom_compiler_first)
    fathom_train(fathom_first)
endif()

include(cmake/Embedding.cmake)

if(FATHOM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

if(FATHOM_FUZZ)
    file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
    add_executable(fuzzer ${fuzz_sources})
    target_include_directories(fuzzer PRIVATE tests)
    target_compile_definitions(fuzzer PRIVATE FATHOM_FORMATS_DRIVER="${PROJECT_SOURCE_DIR}/fuzz/formats.py")
    target_link_libraries(fuzzer PRIVATE fathom_runtime -fsanitize=fuzzer)
endif()
