# find_package(ManyGPU): run a project's CUDA code on the simulator. See docs/find-package.md.

if(CMAKE_VERSION VERSION_LESS 3.22)
  set(ManyGPU_FOUND FALSE)
  set(ManyGPU_NOT_FOUND_MESSAGE "ManyGPU needs CMake 3.22 or later")
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/ManyGPUTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ManyGPUNccl.cmake")

cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

# simcc's flags for what <target> has of include directories, definitions and C++ standard.
function(_manygpu_flags_of target variable)
  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(standard "$<TARGET_PROPERTY:${target},CXX_STANDARD>")
  set(wants_20 "$<IN_LIST:cxx_std_20,$<TARGET_PROPERTY:${target},COMPILE_FEATURES>>")
  set(${variable}
      "$<$<NOT:$<STREQUAL:${includes},>>:-I$<JOIN:${includes},$<SEMICOLON>-I>>"
      "$<$<NOT:$<STREQUAL:${definitions},>>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>"
      "-std=c++$<IF:${wants_20},20,$<IF:$<BOOL:${standard}>,${standard},17>>"
      PARENT_SCOPE)
endfunction()

# Links <target> as simcc would. The simulator's libraries are given as options, which come before
# all other libraries: it stands in front of OpenMP's and the C library's functions.
function(_manygpu_link target)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_FILE:ManyGPU::manygpu_\\0>" OUTPUT_VARIABLE libraries)
  # Unlike -Wl, --for-linker keeps a path with a comma whole.
  target_link_options(${target} PRIVATE -Wl,--push-state,--no-as-needed ${libraries} -Wl,--pop-state
                      "--for-linker=-rpath=$<TARGET_FILE_DIR:ManyGPU::manygpu_sim>"
                      "--for-linker=--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/program.map")
endfunction()

# manygpu_add_executable(<name> <source>... [OPENMP] [LIBRARIES cublas cufft mpi nccl nvshmem ...] [FLAGS ...])
# Makes the executable target <name>, whose sources simcc compiles, with FLAGS.
function(manygpu_add_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 arg OPENMP "" "LIBRARIES;FLAGS")
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "manygpu_add_executable(${name}) names no source")
  endif()
  foreach(library IN LISTS arg_LIBRARIES)
    if(NOT TARGET ManyGPU::manygpu_${library})
      message(FATAL_ERROR "This installation of ManyGPU has no library \"${library}\"")
    endif()
  endforeach()
  if("nvshmem" IN_LIST arg_LIBRARIES)
    list(APPEND arg_LIBRARIES mpi)
  endif()
  set(compiler "${CMAKE_CXX_COMPILER}")
  set(system_libraries "")
  if("mpi" IN_LIST arg_LIBRARIES)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI REQUIRED COMPONENTS CXX)
    set(compiler "${MPI_CXX_COMPILER}")
    set(system_libraries MPI::MPI_CXX)
  endif()
  set(threading -pthread)
  if(arg_OPENMP)
    list(APPEND threading -fopenmp)
    list(APPEND arg_FLAGS -Xcompiler=-fopenmp)
  endif()

  _manygpu_flags_of(${name} flags)
  set(objects "")
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    # Numbered, since sources in different folders may have one name.
    list(LENGTH objects number)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.${number}.o")
    add_custom_command(OUTPUT "${object}" DEPENDS ManyGPU::simcc "${source}" DEPFILE "${object}.d"
                       COMMAND ManyGPU::simcc -ccbin "${compiler}" ${flags} ${arg_FLAGS}
                               -MD -MF "${object}.d" -c -o "${object}" "${source}"
                       COMMENT "Compiling ${source} for the simulator"
                       COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects "${object}")
  endforeach()

  add_executable(${name} ${objects})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_options(${name} PRIVATE ${threading})
  # As a property, which leaves the caller free to use either form of target_link_libraries.
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES ${system_libraries})
  _manygpu_link(${name} sim ${arg_LIBRARIES})
endfunction()

cmake_policy(POP)
