# All that manygpu_add_executable() offers beyond the example.
cmake_minimum_required(VERSION 3.22)
project(Consumer LANGUAGES CXX)
find_package(ManyGPU REQUIRED)

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE ../../..)
target_compile_definitions(settings INTERFACE "WORDS=\"two words\"")
target_compile_features(settings INTERFACE cxx_std_20)

if(TARGET ManyGPU::manygpu_cufft)
  set(fft LIBRARIES cufft FLAGS -DWITH_FFT)
endif()
manygpu_add_executable(consumer main.cu other/main.cu OPENMP ${fft})
target_link_libraries(consumer PRIVATE settings)

if(TARGET ManyGPU::manygpu_mpi)
  manygpu_add_executable(job job.cu LIBRARIES mpi nccl nvshmem)
  set_target_properties(job PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
