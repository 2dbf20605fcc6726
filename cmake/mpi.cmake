# Looks for MPI. MPICXX names its compiler, where that is not the first on the PATH.

if(NOT "$ENV{MPICXX}" STREQUAL "")
  find_program(MPI_CXX_COMPILER "$ENV{MPICXX}")
endif()
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
