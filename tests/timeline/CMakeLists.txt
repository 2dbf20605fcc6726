# The simulator's trace, manygpu-timeline, its page in Chromium, and the command behind them.
find_package(nlohmann_json 3 REQUIRED)

manygpu_sim_program(timeline_scenes scenes.cu FLAGS -std=c++17 -Xcompiler -fopenmp "-I${PROJECT_SOURCE_DIR}")

add_executable(timeline_test browser.cpp controls_test.cpp converter_test.cpp page_test.cpp scene.cpp
                             trace_test.cpp)
target_compile_features(timeline_test PRIVATE cxx_std_17)
target_compile_options(timeline_test PRIVATE ${MANYGPU_WARNINGS} -O0)  # It mostly waits.
target_compile_definitions(timeline_test PRIVATE SCENES="${CMAKE_BINARY_DIR}/bin/timeline_scenes"
                                                 CONVERTER="$<TARGET_FILE:manygpu-timeline>")
target_link_libraries(timeline_test PRIVATE GTest::gtest_main nlohmann_json::nlohmann_json)
set_target_properties(timeline_test PROPERTIES UNITY_BUILD TRUE)
add_dependencies(timeline_test timeline_scenes manygpu-timeline)

target_compile_definitions(timeline_test PRIVATE LAUNCHER="${PROJECT_SOURCE_DIR}/tools/launch.sh"
  JOB_SCENES="$<$<BOOL:${MPI_CXX_FOUND}>:${CMAKE_BINARY_DIR}/bin/timeline_job_scenes>")
if(MPI_CXX_FOUND)
  manygpu_sim_program(timeline_job_scenes job_scenes.cu COMPILER "${MPI_CXX_COMPILER}"
                      FLAGS -std=c++17 -DOMPI_SKIP_MPICXX)
  add_dependencies(timeline_test timeline_job_scenes)
endif()

# One test per suite, so that Chromium starts once.
foreach(suite Trace Converter Page Job)
  string(TOLOWER timeline.${suite} name)
  add_test(NAME ${name} COMMAND timeline_test --gtest_filter=${suite}.*)
  set_tests_properties(${name} PROPERTIES LABELS timeline TIMEOUT 300)
endforeach()
manygpu_allow_skip(timeline.page)
manygpu_allow_skip(timeline.job)

add_test(NAME timeline.script
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/script_test.sh"
                 "${CMAKE_BINARY_DIR}/bin/timeline_scenes" "$<TARGET_FILE:manygpu-timeline>"
                 "$<TARGET_FILE:manygpu>")
set_tests_properties(timeline.script PROPERTIES LABELS timeline TIMEOUT 300)
