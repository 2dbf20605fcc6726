# Stands between a program and the system's MPI, through MPI's profiling interface.

include("${PROJECT_SOURCE_DIR}/cmake/mpi.cmake")
if(NOT MPI_CXX_FOUND)
  message(STATUS "MPI is missing: the simulator's MPI and NVSHMEM are left out")
  return()
endif()

add_simulated_library(mpi)
target_link_libraries(manygpu_mpi PRIVATE MPI::MPI_CXX)
