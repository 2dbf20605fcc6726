// Scans seismometer records for the onsets of earthquakes, where the short-term average of the
// energy jumps above the long-term average. Each GPU uploads a record while it scans another.
//
//   nvcc -O3 -arch=native solutions/hunts/seismic/main.cu
//   ./a.out [RECORDS]

#include <cstdio>
#include <cstdlib>
#include <vector>

const long NSAMPLES = 1024, NSHORT = 8, NLONG = 64;
const size_t NBYTES = NSAMPLES * sizeof(double);

struct Slot {
  double *h_record, *d_record;
  cudaEvent_t uploaded, scanned;
};

struct Card {
  cudaStream_t upload, compute;
  Slot slots[2];
  unsigned* d_triggers;
};

static void chk(cudaError_t ierr) {
  if (ierr == cudaSuccess) return;
  fprintf(stderr, "*** CUDA error %d: %s\n", ierr, cudaGetErrorString(ierr));
  exit(1);
}

/* Stands in for the decoder of the archive's format. It gives noise with a few bursts. */
static void decode(long record, double* samples) {
  for (long i = 0, t = record * NSAMPLES; i < NSAMPLES; i++, t++) {
    samples[i] = static_cast<double>((t * t % 1009 - 504) * (t % 389 < 20 ? 6 : 1));
  }
}

__global__ void sta_lta(const double* samples, unsigned* triggers) {
  const long i = long{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < NLONG) return;
  double sta = 0, lta = 0;
  for (long k = 0; k < NSHORT; k++) sta += samples[i - k] * samples[i - k];
  for (long k = 0; k < NLONG; k++) lta += samples[i - k] * samples[i - k];
  if (sta / NSHORT > 3 * lta / NLONG) atomicAdd(triggers, 1);
}

int main(int argc, char** argv) {
  const long nrecords = argc > 1 ? strtol(argv[1], nullptr, 10) : 48;
  if (nrecords < 1) return fputs("*** RECORDS must be at least 1\n", stderr), 2;
  int ngpus = 0;
  chk(cudaGetDeviceCount(&ngpus));
  std::vector<Card> cards(ngpus);
  for (int g = 0; g < ngpus; g++) {
    chk(cudaSetDevice(g));
    chk(cudaStreamCreate(&cards[g].upload));
    chk(cudaStreamCreate(&cards[g].compute));
    chk(cudaMalloc(&cards[g].d_triggers, sizeof(unsigned)));
    chk(cudaMemsetAsync(cards[g].d_triggers, 0, sizeof(unsigned), cards[g].compute));
    for (Slot& slot : cards[g].slots) {
      chk(cudaMallocHost(&slot.h_record, NBYTES));
      chk(cudaMalloc(&slot.d_record, NBYTES));
      chk(cudaEventCreate(&slot.uploaded));
      chk(cudaEventCreate(&slot.scanned));
    }
  }

  for (long record = 0; record < nrecords; record++) {
    const int g = static_cast<int>(record % ngpus);
    const Card& card = cards[g];
    const Slot& slot = card.slots[record / ngpus % 2];
    chk(cudaSetDevice(g));
    chk(cudaStreamWaitEvent(card.upload, slot.scanned));
    // FIX: cudaStreamWaitEvent blocks a stream, but never the host. The host ran ahead, and
    // overwrote the pinned buffer before the slot's previous upload had read it.
    chk(cudaEventSynchronize(slot.uploaded));
    // IN PLACE OF:
    // END FIX
    decode(record, slot.h_record);
    chk(cudaMemcpyAsync(slot.d_record, slot.h_record, NBYTES, cudaMemcpyHostToDevice, card.upload));
    chk(cudaEventRecord(slot.uploaded, card.upload));
    chk(cudaStreamWaitEvent(card.compute, slot.uploaded));
    sta_lta<<<NSAMPLES / 256, 256, 0, card.compute>>>(slot.d_record, card.d_triggers);
    chk(cudaGetLastError());
    chk(cudaEventRecord(slot.scanned, card.compute));
  }

  long total = 0;
  for (int g = 0; g < ngpus; g++) {
    unsigned triggers = 0;
    chk(cudaSetDevice(g));
    chk(cudaMemcpy(&triggers, cards[g].d_triggers, sizeof triggers, cudaMemcpyDeviceToHost));
    total += triggers;
    chk(cudaFree(cards[g].d_triggers));
    for (const Slot& slot : cards[g].slots) {
      chk(cudaFreeHost(slot.h_record));
      chk(cudaFree(slot.d_record));
    }
  }
  printf("triggers = %ld\n", total);
}
