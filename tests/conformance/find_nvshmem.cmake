# Makes the target manygpu_nvshmem, if NVIDIA's NVSHMEM is installed. NVSHMEM_HOME names its folder.

set(hints ${NVSHMEM_HOME} ENV NVSHMEM_HOME ENV CONDA_PREFIX)
find_path(NVSHMEM_INCLUDE_DIR nvshmem.h HINTS ${hints} PATH_SUFFIXES include)
# Its Python wheel has only the versioned library.
find_library(NVSHMEM_HOST_LIBRARY NAMES nvshmem_host libnvshmem_host.so.3 HINTS ${hints}
             PATH_SUFFIXES lib)
find_library(NVSHMEM_DEVICE_LIBRARY nvshmem_device HINTS ${hints} PATH_SUFFIXES lib)

if(NVSHMEM_INCLUDE_DIR AND NVSHMEM_HOST_LIBRARY AND NVSHMEM_DEVICE_LIBRARY)
  add_library(manygpu_nvshmem STATIC IMPORTED)
  set_target_properties(manygpu_nvshmem PROPERTIES IMPORTED_LOCATION "${NVSHMEM_DEVICE_LIBRARY}"
                        INTERFACE_INCLUDE_DIRECTORIES "${NVSHMEM_INCLUDE_DIR}"
                        INTERFACE_LINK_LIBRARIES "${NVSHMEM_HOST_LIBRARY}")
endif()
