#!/usr/bin/env bash
# usage: compiler.sh BUILD_FOLDER FUNCTION
# How simcc and the toolkit's hipcc take HIP sources, and what they refuse.
# shellcheck source=tests/install/harness.sh
source "$(dirname "$0")/../install/harness.sh"
unset MANYGPU_SIM {CUDA,HIP,ROCR}_VISIBLE_DEVICES SIMCC_HIPCC
simcc=$build/bin/simcc
hipcc=$build/toolkit/bin/hipcc

# usage: write FILE LINE...
write() { printf '%s\n' '#include <hip/hip_runtime.h>' "${@:2}" >"$1"; }

# usage: write_report FILE KERNEL_BODY
# A program that prints how many devices there are, and what its kernel stores in `*out`.
write_report() {
  write "$1" "__global__ void kernel(int* out) { $2 }" \
    'int main() { int *out, devices; hipHostMalloc(&out, 4); kernel<<<1, 1>>>(out);' \
    '  hipDeviceSynchronize(); hipGetDeviceCount(&devices);' \
    '  printf("%d devices, result %d\n", devices, *out); return hipHostFree(out); }'
}

test_the_default_machine_is_amds() {
  write_report lanes.cu '*out = warpSize;'
  expect 0 "$simcc" -x hip lanes.cu -o lanes
  expect 0 ./lanes
  says "8 devices, result 64"
  MANYGPU_SIM=machine=pcie expect 0 ./lanes
  says "4 devices, result 32"
  expect 1 "$simcc" lanes.cu
  says "is HIP, and is being compiled as CUDA: give -x hip"
}

test_a_constant_warp_size_fixes_the_lanes() {
  write_report constant.hip '__shared__ int sums[1024 / warpSize]; *out = sizeof sums / 4;'
  expect 0 "$simcc" constant.hip -o constant
  expect 0 ./constant
  says "result 16"
  MANYGPU_SIM=machine=nvlink expect 2 ./constant
  says "machine=nvlink has 32 lanes, and the program was compiled for 64"
}

slow_the_other_ways_to_fix_the_lanes() {
  write_report macro.hip '*out = __AMDGCN_WAVEFRONT_SIZE__;'
  expect 0 "$simcc" -run macro.hip
  says "result 64"
  write_report family.hip $'\n#ifdef __GFX9__\n*out = 64;\n#else\n*out = 32;\n#endif\n'
  expect 0 "$simcc" -run family.hip
  says "result 64"
  MANYGPU_SIM=machine=pcie expect 2 ./a.out
  write_report target.hip 'enum { lanes = warpSize }; *out = lanes;'
  expect 0 "$simcc" --offload-arch=gfx90a:xnack+ -run target.hip
  says "result 64"
}

test_refusals() {
  write left.hip 'int main() {' '  return cudaDeviceSynchronize(); }'
  expect 2 "$simcc" left.hip
  says "left.hip:3: error: 'cudaDeviceSynchronize' is CUDA's name, .*: write hipDeviceSynchronize"
  write flag.hip 'int main() { hipStream_t s; hipStreamCreateWithFlags(&s, cudaStreamNonBlocking); }'
  expect 2 "$simcc" flag.hip
  says "write hipStreamNonBlocking"
  write library.hip '#include <hipblas/hipblas.h>'
  expect 2 "$simcc" library.hip
  says "'hipblas/hipblas.h' is outside the simulator's subset of HIP: AMD's libraries"
  write module.hip 'hipModule_t module;'
  expect 2 "$simcc" module.hip
  says "'hipModule_t' is outside the simulator's subset of HIP"
  expect 2 "$hipcc" left.hip -lrccl
  says "has no AMD libraries"
}

test_a_mask_has_64_bits() {
  write_report mask.hip '*out = __shfl_sync(0xffffffff, 1, 0);'
  expect 1 "$simcc" mask.hip
  says "In HIP a mask has 64 bits"
  says "mask.hip:2"
}

slow_a_tile_is_no_wider_than_a_wavefront() {
  local tile='*out = cg::tiled_partition<SIZE>(cg::this_thread_block()).size();'
  write_report tile.hip "namespace cg = cooperative_groups; $tile"
  sed -i '1a #include <hip/hip_cooperative_groups.h>' tile.hip
  expect 1 "$simcc" -DSIZE=128 tile.hip
  says "a tile is no wider than a wavefront"
  expect 0 "$simcc" -DSIZE=64 tile.hip -o tile
  expect 0 ./tile
  says "result 64"
  MANYGPU_SIM=machine=nvlink expect 2 ./tile
  says "tile.hip:3: .*a tile of 64 threads"
}

slow_cudas_masks_need_32_lanes() {
  echo '__global__ void vote() { __syncwarp(); } void launch() { vote<<<1, 64>>>(); }' >cuda.cu
  write main.hip 'void launch();' 'int main() { launch(); return hipDeviceSynchronize(); }'
  expect 0 "$simcc" -c cuda.cu
  expect 0 "$simcc" main.hip cuda.o -o mixed
  MANYGPU_SIM=machine=nvlink expect 0 ./mixed
  expect 2 ./mixed
  says "cuda.cu:1: .*functions for 32 lanes"
}

test_the_compilers_errors_have_hips_names() {
  write wrong.hip 'int main() { return hipMemset(nullptr); }'
  expect 1 "$simcc" wrong.hip
  says "wrong.hip:2:[0-9]+: error: [^|]*hipMemset"
}

# As the Makefiles of ROCm's users do it, with host code that a plain compiler builds.
test_hipcc_builds_with_other_compilers() {
  # shellcheck source=sim/toolkit/activate
  source "$build/toolkit/activate"
  expect 0 hipcc --version
  says "HIP version: 7"
  write kernel.cpp '__global__ void store(int* out) { *out = warpSize - 22; }' \
    'void launch(int* out, hipStream_t stream) { hipLaunchKernelGGL(store, 1, 1, 0, stream, out); }'
  write main.cpp '#include <cstdio>' 'void launch(int* out, hipStream_t stream);' \
    'int main() { int* out; hipHostMalloc(&out, 4); launch(out, nullptr); hipDeviceSynchronize();' \
    '  std::printf("result %d, %s\n", *out, hipGetErrorName(hipGetLastError())); return hipHostFree(out); }'
  expect 0 hipcc -O3 -std=gnu++17 -fPIC -fgpu-rdc -munsafe-fp-atomics -mllvm -some-option -c kernel.cpp
  expect 0 g++ -D__HIP_PLATFORM_AMD__ -I"$(hipconfig --path)/include" -c main.cpp
  expect 0 g++ main.o kernel.o -L"$ROCM_PATH/lib" -lamdhip64 -o by_gcc
  expect 0 hipcc --hip-link main.o kernel.o -o by_hipcc
  for program in by_gcc by_hipcc; do
    expect 0 "./$program"
    says "result 42, hipSuccess"
    says "not compiled by the simulator's hipcc"
  done
}

slow_the_runtimes_header_is_c() {
  printf '%s\n' '#include <hip/hip_runtime_api.h>' \
    'int main(void) { hipDeviceProp_t p; return hipGetDeviceProperties(&p, 7) || p.warpSize != 64; }' >main.c
  expect 0 gcc -std=c99 -Wall -Werror -I"$build/toolkit/include" main.c -L"$build/toolkit/lib" -lamdhip64
  expect 0 ./a.out
}

slow_a_per_thread_default_stream() {
  write main.hip 'int main() { int* p; hipMalloc(&p, 4); hipStreamBeginCapture(0, hipStreamCaptureModeGlobal);' \
    '  hipMemsetAsync(p, 0, 4); hipGraph_t graph; return hipStreamEndCapture(0, &graph); }'
  expect 0 "$hipcc" -fgpu-default-stream=per-thread main.hip -o own
  expect 0 ./own
  never_says "fails with"
}

slow_mpi_with_hipcc_behind_its_wrapper() {
  require_mpi
  write main.cpp '#include <mpi.h>' '__global__ void store(int* out) { *out = 21; }' \
    'int main() { MPI_Init(nullptr, nullptr); int *own, sum; hipMalloc(&own, 4); store<<<1, 1>>>(own);' \
    '  if (getenv("WAIT")) hipDeviceSynchronize();' \
    '  MPI_Allreduce(own, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);' \
    '  printf("result %d\n", sum); hipFree(own); return MPI_Finalize(); }'
  OMPI_CXX=$hipcc MPICH_CXX=$hipcc expect 0 "$MPICXX" main.cpp -o main
  WAIT=1 expect 0 timeout 60 "$project/tools/launch.sh" 2 ./main
  says "result 42"
  expect 3 timeout 60 "$project/tools/launch.sh" 2 ./main
  says "main.cpp:6 +MPI_Allreduce"
  never_says "cuda[A-Z]"
}

slow_strict_asks_the_real_hipcc() {
  write host.hip 'int twice(int x) { return 2 * x; }' '__global__ void kernel(int* p) { *p = twice(1); }'
  SIMCC_HIPCC=none expect 0 "$simcc" --strict -c host.hip
  says "SIMCC_HIPCC is none, so simcc could not check"
  command -v hipcc >/dev/null || skip "hipcc is missing"
  expect 1 "$simcc" --strict -c host.hip
  says "hipcc rejects host.hip"
  sed -i 's/^int twice/__device__ &/' host.hip
  expect 0 "$simcc" --strict -c host.hip
  [[ -z $output ]] || fail "expected no output"
}

# Debian's headers lie where every compiler finds them.
slow_amds_own_headers_stay_out() {
  write main.hip '#include <hip/hip_ext.h>'
  expect 2 "$simcc" main.hip
  says "'hip/hip_ext.h' is outside the simulator's subset"
}

"$2"
