// Counts the ways to place N queens on an N x N board. A thread takes one way to fill the first
// three rows, and searches the other rows by backtracking. These openings are split over the GPUs.
//
//   nvcc -O3 -arch=native solutions/hunts/queens/main.cu
//   ./a.out [N]

#include <cstdio>
#include <cstdlib>

using u64 = unsigned long long;

constexpr int MAX_N = 20;
constexpr int OPENING_ROWS = 3;

struct Tally {
  u64 solutions, positions;
};

// The squares of the next row that are attacked along columns and along the two diagonals.
struct Attacks {
  unsigned down, left, right;

  __device__ unsigned safe(int n) const { return ~(down | left | right) & ((1u << n) - 1); }
  __device__ Attacks with(unsigned queen) const {
    return {down | queen, (left | queen) << 1, (right | queen) >> 1};
  }
};

__device__ Tally backtrack(int n, Attacks opening) {
  Attacks attacks[MAX_N];
  unsigned untried[MAX_N];
  Tally found{0, 0};
  int row = OPENING_ROWS;
  attacks[row] = opening;
  untried[row] = opening.safe(n);
  while (row >= OPENING_ROWS) {
    if (untried[row] == 0) {
      row--;
      continue;
    }
    const unsigned queen = untried[row] & -untried[row];
    untried[row] ^= queen;
    found.positions++;
    if (row == n - 1) {
      found.solutions++;
      continue;
    }
    attacks[row + 1] = attacks[row].with(queen);
    row++;
    untried[row] = attacks[row].safe(n);
  }
  return found;
}

__global__ void search(int n, int gpu, int gpus, Tally* tally) {
  unsigned opening = (blockIdx.x * blockDim.x + threadIdx.x) * gpus + gpu;
  Attacks attacks{0, 0, 0};
  for (int row = 0; row < OPENING_ROWS; row++, opening /= n) {
    const unsigned queen = 1u << opening % n;
    if (!(attacks.safe(n) & queen)) return;
    attacks = attacks.with(queen);
  }
  if (opening > 0) return;  // A spare thread of the last block.
  const Tally found = backtrack(n, attacks);
  // FIX: atomicAdd is atomic among the threads of one GPU only. All GPUs add to this tally, so
  // their updates could overwrite each other. That needs system-scope atomics.
  atomicAdd_system(&tally->solutions, found.solutions);
  atomicAdd_system(&tally->positions, found.positions);
  // IN PLACE OF:
  // atomicAdd(&tally->solutions, found.solutions);
  // atomicAdd(&tally->positions, found.positions);
  // END FIX
}

void need(bool holds, const char* complaint) {
  if (holds) return;
  fprintf(stderr, "%s\n", complaint);
  exit(1);
}

void ok(cudaError_t e) { need(e == cudaSuccess, cudaGetErrorString(e)); }

int main(int argc, char** argv) {
  const long size = argc > 1 ? strtol(argv[1], nullptr, 10) : 11;
  need(size > OPENING_ROWS && size <= MAX_N, "N must be from 4 to 20");
  const int n = static_cast<int>(size);
  int gpus = 0, concurrent = 0;
  ok(cudaGetDeviceCount(&gpus));
  ok(cudaDeviceGetAttribute(&concurrent, cudaDevAttrConcurrentManagedAccess, 0));
  need(gpus == 1 || concurrent, "these GPUs cannot use managed memory at the same time");
  Tally* tally = nullptr;
  ok(cudaMallocManaged(&tally, sizeof(Tally)));
  *tally = {0, 0};

  for (int gpu = 0; gpu < gpus; gpu++) {
    ok(cudaSetDevice(gpu));
    search<<<n * n * n / gpus / 32 + 1, 32>>>(n, gpu, gpus, tally);
    ok(cudaGetLastError());
  }
  for (int gpu = 0; gpu < gpus; gpu++) {
    ok(cudaSetDevice(gpu));
    ok(cudaDeviceSynchronize());
  }
  printf("solutions: %llu\npositions: %llu\n", tally->solutions, tally->positions);
  ok(cudaFree(tally));
}
