# What kind of course this is; see docs/installing.md.
#   MANYGPU_INSTALLED     the prefix of the installed simulator and runner that it uses, or empty
#   MANYGPU_STUDENT_COPY  true in such a course, and in a handout: only the lessons are tested

execute_process(COMMAND "${PROJECT_SOURCE_DIR}/tools/installed.sh" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                OUTPUT_VARIABLE MANYGPU_INSTALLED OUTPUT_STRIP_TRAILING_WHITESPACE
                RESULT_VARIABLE status)
if(NOT status MATCHES "^[01]$")
  message(FATAL_ERROR "The installed simulator cannot be used")
endif()

if(MANYGPU_INSTALLED OR NOT EXISTS "${PROJECT_SOURCE_DIR}/solutions")
  set(MANYGPU_STUDENT_COPY ON)
  set(BUILD_TESTING OFF)
endif()
if(NOT MANYGPU_INSTALLED)
  return()
endif()

# The installed targets go by the names that they have where they are built.
message(STATUS "Using the simulator in ${MANYGPU_INSTALLED}")
include("${MANYGPU_INSTALLED}/lib/cmake/ManyGPU/ManyGPUTargets.cmake")
include("${MANYGPU_INSTALLED}/lib/cmake/ManyGPU/ManyGPUNccl.cmake")
add_executable(manygpu ALIAS ManyGPU::manygpu)
if(MANYGPU_BACKEND STREQUAL "sim")
  add_executable(simcc ALIAS ManyGPU::simcc)
  get_directory_property(libraries IMPORTED_TARGETS)
  list(FILTER libraries INCLUDE REGEX "^ManyGPU::manygpu_")
  foreach(library IN LISTS libraries)
    string(REPLACE "ManyGPU::" "" name ${library})
    add_library(${name} ALIAS ${library})
  endforeach()
  add_custom_target(manygpu-timeline)
  include("${PROJECT_SOURCE_DIR}/sim/program.cmake")
endif()
