cmake_minimum_required(VERSION 3.25)
project(fathom VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Heap objects rely on starting out zeroed, and are read both as Slots and as Values.
add_compile_options(-Wall -Wextra -fno-exceptions -fno-rtti -fno-strict-aliasing -ffp-contract=off
                    $<$<CXX_COMPILER_ID:GNU>:-fno-lifetime-dse>)
include_directories(src)

function(fathom_sources variable)
    list(TRANSFORM ARGN REPLACE "(.+)" "src/\\1/*.cpp")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()

fathom_sources(compiler_sources base syntax bytecode compiler)
add_library(fathom_compiler STATIC ${compiler_sources})
target_link_libraries(fathom_compiler PUBLIC boost_context unistring)

fathom_sources(runtime_sources heap runtime interpreter builtins modules sandbox)
add_library(fathom_runtime STATIC ${runtime_sources})
target_link_libraries(fathom_runtime PUBLIC fathom_compiler gmp nettle xxhash z)

set(python_library /usr/lib/python3.11)
set(archive ${PROJECT_BINARY_DIR}/library.archive)
add_executable(embed_library src/tools/embed_library.cpp)
target_link_libraries(embed_library PRIVATE fathom_compiler)
add_custom_command(
    OUTPUT ${archive}
    COMMAND embed_library ${archive} ${archive}.d ${PROJECT_SOURCE_DIR}/cmake/library_modules.txt
            ${python_library}/LICENSE.txt ${python_library} ${PROJECT_SOURCE_DIR}/lib
    DEPENDS embed_library
    DEPFILE ${archive}.d)
set_source_files_properties(src/modules/import/embedded_library.cpp PROPERTIES
    OBJECT_DEPENDS ${archive} COMPILE_DEFINITIONS FATHOM_LIBRARY_ARCHIVE="${archive}")

fathom_sources(cli_sources cli)
add_executable(fathom ${cli_sources})
target_link_libraries(fathom PRIVATE fathom_runtime)

# Each instruction keeps its own indirect jump, which the processor predicts better than a shared one.
set_source_files_properties(src/interpreter/dispatch.cpp PROPERTIES
    COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-gcse;-fno-crossjumping;-fno-tree-vectorize>")
