# The build's options, and the compiler flags that follow from them.

string(COMPARE EQUAL "${CMAKE_BUILD_TYPE}" Release is_release)
option(FATHOM_STATIC "Link statically, which makes starting four times as fast" ${is_release})
if(is_release AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_CROSSCOMPILING)
    set(can_train ON)
endif()
option(FATHOM_PROFILE_GUIDED "Use profile-guided and link-time optimisation; it needs GCC" ${can_train})
option(FATHOM_TESTS "Define the tests" ${PROJECT_IS_TOP_LEVEL})
option(FATHOM_SANITIZE "Use AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(FATHOM_COLLECT_ALWAYS "Collect garbage on every allocation, to expose missing roots" OFF)
option(FATHOM_FUZZ "Record coverage for libFuzzer, and define the fuzzer; it needs Clang" OFF)
option(FATHOM_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)

# Heap objects rely on starting out zeroed, and are read both as Slots and as Values.
add_compile_options(-Wall -Wextra -fno-exceptions -fno-rtti -fno-strict-aliasing -ffp-contract=off
                    $<$<CXX_COMPILER_ID:GNU>:-fno-lifetime-dse>)
# GCC would copy two words that it has just stored with one vector load, which must wait for the stores to finish.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)

if(FATHOM_STATIC)
    # The binary stays relocatable, so that address space randomisation covers it.
    add_compile_options(-fPIE)
endif()

if(FATHOM_WARNINGS_AS_ERRORS)
    add_compile_options(-Werror)
endif()

if(FATHOM_SANITIZE)
    # The check of virtual tables needs RTTI.
    add_compile_options(-fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

if(FATHOM_FUZZ)
    # Tracing comparisons makes the interpreter several times slower; the fuzzers have dictionaries instead.
    add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

if(NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    find_program(FATHOM_CCACHE ccache)
    if(FATHOM_CCACHE)
        set(CMAKE_CXX_COMPILER_LAUNCHER ${FATHOM_CCACHE})
    endif()
endif()
