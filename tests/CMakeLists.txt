# The tests are not part of the default target: `scripts/test` builds and runs them.

find_package(GTest QUIET)
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*_test.cpp)
if(GTest_FOUND AND unit_sources)
    add_executable(unit_tests EXCLUDE_FROM_ALL ${unit_sources})
    target_include_directories(unit_tests PRIVATE .)
    target_link_libraries(unit_tests PRIVATE fathom_runtime GTest::gtest_main)
    add_test(NAME unit COMMAND unit_tests --gtest_brief=1)

    # These see only what a user of the library does.
    file(GLOB embedding_sources CONFIGURE_DEPENDS embedding/*_test.cpp)
    add_executable(embedding_tests EXCLUDE_FROM_ALL ${embedding_sources})
    target_compile_options(embedding_tests PRIVATE -fexceptions -frtti)
    target_link_libraries(embedding_tests PRIVATE fathom::fathom GTest::gtest_main)
    add_test(NAME embedding COMMAND embedding_tests --gtest_brief=1)
endif()

find_program(FATHOM_REFERENCE python3.15)
find_program(FATHOM_TEST_PYTHON python3 HINTS /usr/bin)
if(FATHOM_TEST_PYTHON)
    set(run_behaviour ${FATHOM_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/run_behaviour.py)
    if(FATHOM_COLLECT_ALWAYS)
        list(APPEND run_behaviour --timeout 600)
    endif()
    add_test(NAME behaviour COMMAND ${run_behaviour} --fathom $<TARGET_FILE:fathom>)
    add_test(NAME behaviour_eager COMMAND ${run_behaviour} --fathom $<TARGET_FILE:fathom> --jit eager)
    add_test(NAME behaviour_exits COMMAND ${run_behaviour} --fathom $<TARGET_FILE:fathom> --jit eager,exits=1)
    add_test(NAME tiers COMMAND ${FATHOM_TEST_PYTHON} ${PROJECT_SOURCE_DIR}/scripts/fuzzing/compare_tiers --count 150 -j2
                                --fathom $<TARGET_FILE:fathom> --keep ${PROJECT_BINARY_DIR}/tiers)
    add_test(NAME histories COMMAND ${FATHOM_TEST_PYTHON} ${PROJECT_SOURCE_DIR}/scripts/fuzzing/compare_histories --count 100
                                    --fathom $<TARGET_FILE:fathom>)
    if(FATHOM_REFERENCE)
        add_test(NAME behaviour_on_cpython COMMAND ${run_behaviour} --python ${FATHOM_REFERENCE})
    endif()
    add_test(NAME stress COMMAND ${FATHOM_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/run_stress.py
                                 --fathom $<TARGET_FILE:fathom>)
    add_test(NAME cli COMMAND ${FATHOM_TEST_PYTHON} -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/cli)
    set_tests_properties(cli PROPERTIES ENVIRONMENT FATHOM=$<TARGET_FILE:fathom>)
    add_test(NAME python COMMAND ${FATHOM_TEST_PYTHON} -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/python)
    set_tests_properties(python PROPERTIES
        ENVIRONMENT "FATHOM_BINARY=$<TARGET_FILE:fathom>;PYTHONPATH=${PROJECT_SOURCE_DIR}/python")
endif()
