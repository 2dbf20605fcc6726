# The catalog of mistakes, and the correct idioms beside it. See docs/simulator-testing.md.

add_test(NAME mistakes.page COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/page.sh" "${PROJECT_SOURCE_DIR}")
set_tests_properties(mistakes.page PROPERTIES LABELS "mistakes;pages" TIMEOUT 60)

file(GLOB units RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.cu)
if(COMMAND manygpu_sim_program)
  file(GLOB hip_units RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.hip)
endif()
set(sources ${units} ${hip_units})
set(units "")
foreach(source IN LISTS sources)
  cmake_path(GET source STEM unit)
  list(APPEND units ${unit})
  set(source_of_${unit} ${source})
endforeach()
set(flags_of_blas -lcublas)
set(flags_of_host_idioms -std=c++20 -Xcompiler -fopenmp)
set(flags_of_host_threads -Xcompiler -fopenmp)
set(flags_of_nccl -lnccl)
set(flags_of_nccl_jobs -lnccl)
set(flags_of_nvshmem -rdc=true -lnvshmem_host -lnvshmem_device)
set(flags_of_per_thread_streams --default-stream=per-thread)
set(flags_of_transforms -lcufft)

# These start jobs of several processes, which takes long: their sweeps are shorter, and all `full`.
set(job_units ipc mpi nccl_jobs nvshmem)

# leave_out_units(<reason> <unit>...)
macro(leave_out_units reason)
  foreach(unit ${ARGN})
    if(unit IN_LIST units)
      list(REMOVE_ITEM units ${unit})
      manygpu_leave_out(mistakes.${unit} "${reason}")
    endif()
  endforeach()
endmacro()

if(MPI_CXX_FOUND)
  foreach(unit IN LISTS job_units)
    set(compiler_of_${unit} "${MPI_CXX_COMPILER}")
  endforeach()
else()
  leave_out_units("MPI is missing" mpi nccl_jobs nvshmem)
  manygpu_leave_out(mistakes.ipc.with_mpi "MPI is missing")
  set(flags_of_ipc -DWITHOUT_MPI)
endif()
if(MANYGPU_BACKEND STREQUAL "cuda")
  list(APPEND flags_of_nccl "-I${NCCL_INCLUDE_DIR}")
  list(APPEND flags_of_nccl_jobs "-I${NCCL_INCLUDE_DIR}")
  list(APPEND flags_of_nvshmem "-I${NVSHMEM_INCLUDE_DIR}")
endif()
if(NOT TARGET manygpu_nccl)
  leave_out_units("NCCL is missing" nccl nccl_jobs)
endif()
if(NOT TARGET manygpu_nvshmem)
  leave_out_units("NVSHMEM is missing" nvshmem)
endif()

# For real GPUs they are only compiled: some of them would hang one.
if(NOT COMMAND manygpu_sim_program)
  foreach(unit IN LISTS units)
    if(compiler_of_${unit})
      list(APPEND flags_of_${unit} -ccbin "${compiler_of_${unit}}")
    endif()
    add_test(NAME mistakes.${unit}.compiles
             COMMAND "${CMAKE_CUDA_COMPILER}" -arch=sm_75 ${flags_of_${unit}} -c -o ${unit}.o
                     "${CMAKE_CURRENT_SOURCE_DIR}/${unit}.cu")
    set_tests_properties(mistakes.${unit}.compiles PROPERTIES LABELS "mistakes;full")
  endforeach()
  return()
endif()

if(NOT GTest_FOUND)
  manygpu_leave_out(mistakes "GoogleTest is missing")
  return()
endif()
find_package(nlohmann_json 3 REQUIRED)
if(NOT TARGET manygpu_cublas)
  leave_out_units("a BLAS is missing" blas)
endif()
if(NOT TARGET manygpu_cufft)
  list(REMOVE_ITEM units transforms)
endif()

add_library(catalogue_program STATIC program.cpp)
target_compile_options(catalogue_program PRIVATE ${MANYGPU_WARNINGS} -O0)
target_compile_definitions(catalogue_program PRIVATE
                           "LAUNCHER=\"${PROJECT_SOURCE_DIR}/tools/launch.sh\"")
target_link_libraries(catalogue_program PUBLIC nlohmann_json::nlohmann_json)

add_executable(catalogue_test catalogue_test.cpp)
target_compile_features(catalogue_test PRIVATE cxx_std_17)
# It only waits for other programs, and optimizing it would double its build time.
target_compile_options(catalogue_test PRIVATE ${MANYGPU_WARNINGS} -O0)
target_link_libraries(catalogue_test PRIVATE GTest::gtest catalogue_program)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  find_program(MANYGPU_SECOND_COMPILER clang++)
else()
  find_program(MANYGPU_SECOND_COMPILER g++)
endif()

function(add_catalogue_test name program)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "OPTIONS;SEEDS;LABELS")
  add_test(NAME ${name} COMMAND catalogue_test --gtest_brief=1 ${arg_OPTIONS}
                                "${CMAKE_BINARY_DIR}/bin/${program}" ${arg_SEEDS})
  set_tests_properties(${name} PROPERTIES LABELS "mistakes;${arg_LABELS}" TIMEOUT 600)
endfunction()

foreach(unit IN LISTS units)
  set(program mistakes_${unit})
  manygpu_sim_program(${program} ${source_of_${unit}} FLAGS ${flags_of_${unit}}
                      COMPILER ${compiler_of_${unit}})
  if(unit IN_LIST job_units)
    add_catalogue_test(mistakes.${unit} ${program} OPTIONS --no-sweep SEEDS 0)
    add_catalogue_test(mistakes.${unit}.seeds ${program} SEEDS 1 LABELS full)
  else()
    add_catalogue_test(mistakes.${unit} ${program} SEEDS 0)
    add_catalogue_test(mistakes.${unit}.seeds ${program} SEEDS 1 2 3 4 5 6 LABELS full)
  endif()
endforeach()

if(NOT MANYGPU_SECOND_COMPILER)
  message(STATUS "There is no second compiler: the catalogue of mistakes runs under one")
  return()
endif()

# Open MPI's and MPICH's wrappers take their compiler from the environment.
set(second_mpicxx "${CMAKE_CURRENT_BINARY_DIR}/second/mpicxx")
file(GENERATE OUTPUT "${second_mpicxx}" CONTENT "#!/bin/sh
export OMPI_CXX='${MANYGPU_SECOND_COMPILER}' MPICH_CXX='${MANYGPU_SECOND_COMPILER}'
exec '${MPI_CXX_COMPILER}' \"$@\"
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

# The second compiler's programs are built by a test, so that only the full run pays for them.
add_custom_target(mistakes_second_compiler)
add_test(NAME mistakes.second_compiler.build
         COMMAND "${CMAKE_COMMAND}" --build "${CMAKE_BINARY_DIR}" --target mistakes_second_compiler)
set_tests_properties(mistakes.second_compiler.build PROPERTIES
                     LABELS "mistakes;full;long" FIXTURES_SETUP second_compiler RUN_SERIAL TRUE)
foreach(unit IN LISTS units)
  set(program mistakes_${unit}_second)
  set(compiler "${MANYGPU_SECOND_COMPILER}")
  set(runs SEEDS 0 1)
  if(compiler_of_${unit})
    set(compiler "${second_mpicxx}")
    set(runs OPTIONS --no-sweep SEEDS 2)
  endif()
  manygpu_sim_program(${program} ${source_of_${unit}} FLAGS ${flags_of_${unit}} COMPILER "${compiler}")
  set_target_properties(${program} PROPERTIES EXCLUDE_FROM_ALL TRUE)
  add_dependencies(${program} mistakes_${unit})  # For the libraries that it needs.
  add_dependencies(mistakes_second_compiler ${program})
  add_catalogue_test(mistakes.${unit}.second_compiler ${program} ${runs} LABELS full long)
  set_tests_properties(mistakes.${unit}.second_compiler PROPERTIES
                       FIXTURES_REQUIRED second_compiler)
endforeach()
