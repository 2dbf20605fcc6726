# NVSHMEM for the simulator. It starts through MPI, and maps its heap through CUDA IPC.

if(NOT TARGET manygpu_mpi)
  return()
endif()

include("${PROJECT_SOURCE_DIR}/cmake/mpi.cmake")
add_simulated_library(nvshmem)
target_link_libraries(manygpu_nvshmem PRIVATE manygpu_mpi MPI::MPI_CXX)
# A program's own search path does not serve the libraries of its libraries.
set_target_properties(manygpu_nvshmem PROPERTIES INSTALL_RPATH "$ORIGIN")
