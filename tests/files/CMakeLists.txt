# Reading users' matrices and writing results. None of it needs a GPU.
add_executable(test_files matrix_market_test.cpp matrix_market_properties_test.cpp
                          output_file_test.cpp verdict_test.cpp)
target_compile_options(test_files PRIVATE ${MANYGPU_WARNINGS} -O0)  # quicker to build than to run
target_link_libraries(test_files PRIVATE manygpu_runtime GTest::gtest_main)
set_target_properties(test_files PROPERTIES UNITY_BUILD ON)

include(GoogleTest)
gtest_discover_tests(test_files TEST_PREFIX files. DISCOVERY_TIMEOUT 60 PROPERTIES LABELS files)

find_program(MANYGPU_PYTHON python3)
if(MANYGPU_PYTHON)
  add_test(NAME files.to_mtx COMMAND "${MANYGPU_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/to_mtx_test.py"
                                     "${PROJECT_SOURCE_DIR}/support/sparse/matrix_market/to_mtx.py")
  set_tests_properties(files.to_mtx PROPERTIES LABELS files)
  manygpu_allow_skip(files.to_mtx)
else()
  manygpu_leave_out(files.to_mtx "Python is missing")
endif()

# The lessons, from the file to the verdict.
set(matrices "${CMAKE_CURRENT_SOURCE_DIR}/matrices")
foreach(lesson 10_cg_host 11_cg_cooperative)
  manygpu_test_solution(${lesson}.matrix ARGS --gpus 3 --matrix "${matrices}/chain.mtx"
                        PRINTS "solution_sum +17.5$")
  manygpu_test_solution(${lesson}.indefinite ARGS --gpus 3 --matrix "${matrices}/indefinite.mtx"
                        STATUS 1 PRINTS "not positive definite: in iteration 2,")
  manygpu_test_solution(${lesson}.overflow ARGS --gpus 2 --matrix "${matrices}/overflow.mtx"
                        STATUS 1 PRINTS "NaN or infinity appeared")
  manygpu_test_solution(${lesson}.no_matrix ARGS --matrix "${matrices}/none.mtx"
                        STATUS 2 PRINTS "none.mtx: No such file")
endforeach()
