# A separate project that tests its CUDA code on ManyGPU's simulator, with no GPU and no toolkit:
#   cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.22)
project(Relay LANGUAGES CXX)
enable_testing()

find_package(ManyGPU 0.1 REQUIRED)

manygpu_add_executable(relay relay.cu)
target_compile_definitions(relay PRIVATE BLOCK_SIZE=128)

# A mistake that the simulator finds ends the program with status 3, and so fails its test.
foreach(gpus 1 2 8)
  add_test(NAME relay.gpus_${gpus} COMMAND relay)
  set_tests_properties(relay.gpus_${gpus} PROPERTIES ENVIRONMENT MANYGPU_SIM=gpus=${gpus})
endforeach()
