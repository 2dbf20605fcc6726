# What CTest runs beyond the tests that manygpu_add_lesson gives every lesson.
find_package(GTest QUIET)
find_package(nlohmann_json 3 QUIET)

# Adds folders whose tests are written with GoogleTest.
function(manygpu_add_google_tests)
  foreach(folder IN LISTS ARGN)
    if(GTest_FOUND)
      add_subdirectory(${folder})
    else()
      manygpu_leave_out(${folder} "GoogleTest is missing")
    endif()
  endforeach()
endfunction()

if(MANYGPU_BACKEND STREQUAL "hip")  # All else is in CUDA.
  include(solutions/20_hip.cmake OPTIONAL)
  return()
endif()

file(GLOB particular CONFIGURE_DEPENDS solutions/*.cmake)
foreach(file IN LISTS particular)
  include("${file}")
endforeach()
foreach(folder cg_solver cluster conformance counters device differential mistakes)
  add_subdirectory(${folder})
endforeach()
manygpu_add_google_tests(files poisson unit)
if(nlohmann_json_FOUND)
  manygpu_add_google_tests(bench/test)
endif()

if(MANYGPU_BACKEND STREQUAL "sim")
  foreach(folder debug hardware_report hip hostile install jobs pages scaling sim/cores sim/language site slides toolkit website)
    add_subdirectory(${folder})
  endforeach()
  add_test(NAME sim.layers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/sim/layers.sh")
  foreach(case a_wrong_77_fails the_probe_decides_on_hardware every_full_test_gets_its_turn
               a_sample_needs_no_git_and_can_fail no_test_is_skipped_by_its_status
               gpus_are_shared_by_slots)
    add_test(NAME ci.${case} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/ci.sh" ${case})
    set_tests_properties(ci.${case} PROPERTIES LABELS ci TIMEOUT 300)
  endforeach()
  add_subdirectory(bench/sim EXCLUDE_FROM_ALL)
  manygpu_add_google_tests(sim/links sim/simcc sim/runtime timeline)
else()
  add_subdirectory(bench EXCLUDE_FROM_ALL)
  add_test(NAME find_toolkit
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/find_toolkit.sh" "${CMAKE_CUDA_COMPILER}")
endif()
