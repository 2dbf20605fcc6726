// Finds the edit distance of each sequencing read from a reference amplicon. Each GPU takes a share
// of the reads, with one thread per read.
//
//   nvcc -O3 -arch=native solutions/hunts/align/main.cu
//   ./a.out [READS]

#include <cstdio>
#include <cstdlib>
#include <vector>

#define LEN 48L

typedef struct {
  long first, n_reads;
  char* reads;
  int* dist;
  cudaStream_t stream;
} shard_t;

static void gpu_assert(cudaError_t rc) {
  if (rc == cudaSuccess) return;
  fprintf(stderr, "[E::align] %s\n", cudaGetErrorString(rc));
  exit(1);
}

__host__ __device__ static char ref_base(long i) { return "ACGT"[(i * i / 3 + i / 5) % 4]; }

// One row of the dynamic program per read. The rows are interleaved, so that accesses coalesce.
__global__ void edit_distance(const char* reads, long n_reads, int* rows, int* dist) {
  const long r = long{blockIdx.x} * blockDim.x + threadIdx.x;
  if (r >= n_reads) return;
  for (int j = 0; j < LEN; ++j) rows[j * n_reads + r] = j + 1;
  int left = 0;
  for (int i = 0; i < LEN; ++i) {
    const char base = ref_base(i);
    int diag = i;
    left = i + 1;
    for (int j = 0; j < LEN; ++j) {
      const int up = rows[j * n_reads + r];
      left = min(min(left, up) + 1, diag + (reads[r * LEN + j] != base));
      rows[j * n_reads + r] = left;
      diag = up;
    }
  }
  dist[r] = left;
}

static void align_async(const shard_t* s) {
  int* rows = nullptr;
  // FIX: cudaFree waits for the GPU's queued work, so the host reached the next GPU only when this
  // one had finished. The stream-ordered allocator frees the rows after the kernel, with no wait.
  gpu_assert(cudaMallocAsync(&rows, s->n_reads * LEN * sizeof(int), s->stream));
  edit_distance<<<s->n_reads / 64 + 1, 64, 0, s->stream>>>(s->reads, s->n_reads, rows, s->dist);
  gpu_assert(cudaGetLastError());
  gpu_assert(cudaFreeAsync(rows, s->stream));
  // IN PLACE OF:
  // gpu_assert(cudaMalloc(&rows, s->n_reads * LEN * sizeof(int)));
  // edit_distance<<<s->n_reads / 64 + 1, 64, 0, s->stream>>>(s->reads, s->n_reads, rows, s->dist);
  // gpu_assert(cudaGetLastError());
  // gpu_assert(cudaFree(rows));
  // END FIX
}

int main(int argc, char** argv) {
  const long n_reads = argc > 1 ? strtol(argv[1], nullptr, 10) : 400;
  int n_gpus = 0;
  gpu_assert(cudaGetDeviceCount(&n_gpus));
  if (n_reads < n_gpus) {
    fprintf(stderr, "[E::align] there must be at least one read per GPU\n");
    return 2;
  }
  char* reads = nullptr;
  int* dist = nullptr;
  gpu_assert(cudaMallocHost(&reads, n_reads * LEN));
  gpu_assert(cudaMallocHost(&dist, n_reads * sizeof(int)));
  for (long i = 0; i < n_reads * LEN; ++i) {  // Simulated reads, with shifts and uncalled bases.
    reads[i] = i * i % 101 < 6 ? 'N' : ref_base(i % LEN + i / LEN % 3);
  }

  std::vector<shard_t> shards(n_gpus);
  for (int g = 0; g < n_gpus; ++g) {
    shard_t* s = &shards[g];
    s->first = n_reads * g / n_gpus;
    s->n_reads = n_reads * (g + 1) / n_gpus - s->first;
    const size_t in_bytes = s->n_reads * LEN, out_bytes = s->n_reads * sizeof(int);
    gpu_assert(cudaSetDevice(g));
    gpu_assert(cudaStreamCreate(&s->stream));
    gpu_assert(cudaMalloc(&s->reads, in_bytes));
    gpu_assert(cudaMalloc(&s->dist, out_bytes));
    const char* in = reads + s->first * LEN;
    gpu_assert(cudaMemcpyAsync(s->reads, in, in_bytes, cudaMemcpyDefault, s->stream));
    align_async(s);
    gpu_assert(cudaMemcpyAsync(dist + s->first, s->dist, out_bytes, cudaMemcpyDefault, s->stream));
  }
  for (const shard_t& s : shards) {
    gpu_assert(cudaStreamSynchronize(s.stream));
    gpu_assert(cudaStreamDestroy(s.stream));
    gpu_assert(cudaFree(s.reads));
    gpu_assert(cudaFree(s.dist));
  }

  long edits = 0;
  for (long r = 0; r < n_reads; ++r) edits += dist[r];
  printf("edits: %ld\n", edits);
  gpu_assert(cudaFreeHost(reads));
  gpu_assert(cudaFreeHost(dist));
}
