// Project heat3d: the heat equation in a box, on several GPUs. Write the whole program here.
// README.md is its specification. It is started as: heat3d INPUT OUTPUT RANKS
//
// Each rank owns a slab of whole planes, and keeps a copy of the plane below it and of the plane
// above it: its halos. One stream computes the slab's two edge planes and sends them to the
// neighbors, while another computes the interior. Only events order the GPUs.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp solutions/projects/heat3d/main.cu

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "common/lesson.h"
#include "common/peer.h"
#include "support/output_file.h"
#include "support/project.h"

using namespace manygpu;

constexpr unsigned kBlockSize = 256;
constexpr size_t kPlanesPerThread = 4;
constexpr size_t kMaxGridHeight = 65535;

// The input's header. The temperatures follow it, with x running fastest and z slowest.
struct Problem {
  uint64_t nx, ny, nz, steps;
  double alpha;

  __host__ __device__ size_t plane_size() const { return nx * ny; }
};

// A thread has one point (x, y) of the plane, and follows it through `depth` of the planes, so that
// it loads each value of that column only once.
__global__ void diffuse(const double* __restrict__ old, double* __restrict__ next, Problem problem,
                        Range planes, size_t depth) {
  const size_t nx = problem.nx, plane_size = problem.plane_size();
  const size_t point = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (point >= plane_size) return;
  const size_t x = point % nx;
  const size_t first = planes.begin + blockIdx.y * depth;
  size_t i = first * plane_size + point;
  double below = old[i - plane_size];
  double here = old[i];
  for (size_t z = first; z < first + depth && z < planes.end; ++z, i += plane_size) {
    const double left = x > 0 ? old[i - 1] : 0;
    const double right = x + 1 < nx ? old[i + 1] : 0;
    const double front = point >= nx ? old[i - nx] : 0;
    const double back = point + nx < plane_size ? old[i + nx] : 0;
    const double above = old[i + plane_size];
    next[i] = here + problem.alpha * (left + right + front + back + below + above - 6 * here);
    below = here;
    here = above;
  }
}

// Double buffering: step s reads grid[before] and writes grid[now], where now = s % 2 and
// before = 1 - now. Its events have the index `now` too. Steps count from 1.
// Create it with its GPU current.
struct Rank {
  Rank(int its_device, Range its_slab, size_t its_plane_size)
      : device(its_device), slab(its_slab), plane_size(its_plane_size) {
    for (DeviceArray<double>& array : grid) array = DeviceArray<double>((top() + 2) * plane_size);
  }

  // The slab is the planes 1 to top() of a grid. Planes 0 and top() + 1 are the halos.
  size_t top() const { return slab.size(); }
  double* plane(size_t buffer, size_t z) const { return grid[buffer].data() + z * plane_size; }
  size_t plane_bytes() const { return plane_size * sizeof(double); }

  int device;
  Range slab;
  size_t plane_size;
  const Rank *lower = nullptr, *upper = nullptr;  // the neighbors; null at the ends of the box
  DeviceArray<double> grid[2];
  Stream edge_stream, interior_stream;
  Event edges_done[2], edges_sent[2], interior_done[2];
};

std::vector<Rank> make_ranks(const Problem& problem, const std::vector<int>& devices) {
  // A rank with no plane takes no part.
  const size_t count = std::min<size_t>(devices.size(), problem.nz);
  std::vector<Rank> ranks;
  for (size_t r = 0; r < count; ++r) {
    CHECK(cudaSetDevice(devices[r]));
    ranks.emplace_back(devices[r], split(problem.nz, count, r), problem.plane_size());
  }
  std::set<std::pair<int, int>> links;
  for (size_t r = 1; r < count; ++r) {
    ranks[r].lower = &ranks[r - 1];
    ranks[r - 1].upper = &ranks[r];
    links.emplace(ranks[r].device, ranks[r - 1].device);
    links.emplace(ranks[r - 1].device, ranks[r].device);
  }
  // Where this fails, cudaMemcpyPeerAsync goes through the host, so it works on any topology.
  for (const auto& [from, to] : links) try_peer_access(from, to);
  return ranks;
}

// This is step 0. It fills grid[0] with its halos, and records the events that step 1 waits for.
void upload(const Rank& rank, const double* box) {
  CHECK(cudaSetDevice(rank.device));
  const cudaStream_t stream = rank.edge_stream;
  for (const size_t buffer : {0, 1}) {  // A halo outside the box stays at 0.
    for (const size_t halo : {size_t{0}, rank.top() + 1}) {
      CHECK(cudaMemsetAsync(rank.plane(buffer, halo), 0, rank.plane_bytes(), stream));
    }
  }
  const size_t below = rank.lower != nullptr ? 1 : 0;
  const size_t above = rank.upper != nullptr ? 1 : 0;
  CHECK(cudaMemcpyAsync(rank.plane(0, 1 - below), box + (rank.slab.begin - below) * rank.plane_size,
                        (below + rank.slab.size() + above) * rank.plane_bytes(),
                        cudaMemcpyHostToDevice, stream));
  for (const Event* event : {&rank.edges_done[0], &rank.edges_sent[0], &rank.interior_done[0]}) {
    CHECK(cudaEventRecord(*event, stream));
  }
}

void launch_diffuse(const Rank& rank, const Problem& problem, size_t now, Range planes,
                    cudaStream_t stream) {
  if (planes.begin >= planes.end) return;  // A thin slab has no interior.
  const size_t depth = std::max(kPlanesPerThread, divide_up(planes.size(), kMaxGridHeight));
  const dim3 blocks(divide_up(rank.plane_size, kBlockSize), divide_up(planes.size(), depth));
  diffuse<<<blocks, kBlockSize, 0, stream>>>(rank.plane(1 - now, 0), rank.plane(now, 0), problem,
                                             planes, depth);
  CHECK(cudaGetLastError());
}

void issue_step(const Rank& rank, const Problem& problem, size_t step) {
  const size_t now = step % 2;
  const size_t before = 1 - now;
  const size_t top = rank.top();
  CHECK(cudaSetDevice(rank.device));

  // Once a neighbor has sent its edges of the step before, this rank's halo is up to date. The
  // neighbor has then also finished reading the halo that this rank is about to overwrite.
  CHECK(cudaStreamWaitEvent(rank.edge_stream, rank.interior_done[before]));
  for (const Rank* neighbor : {rank.lower, rank.upper}) {
    if (neighbor == nullptr) continue;
    CHECK(cudaStreamWaitEvent(rank.edge_stream, neighbor->edges_sent[before]));
  }
  launch_diffuse(rank, problem, now, {1, 2}, rank.edge_stream);
  if (top > 1) launch_diffuse(rank, problem, now, {top, top + 1}, rank.edge_stream);
  CHECK(cudaEventRecord(rank.edges_done[now], rank.edge_stream));

  const auto send = [&](size_t edge, const Rank& neighbor, size_t halo) {
    CHECK(cudaMemcpyPeerAsync(neighbor.plane(now, halo), neighbor.device, rank.plane(now, edge),
                              rank.device, rank.plane_bytes(), rank.edge_stream));
  };
  if (rank.lower != nullptr) send(1, *rank.lower, rank.lower->top() + 1);
  if (rank.upper != nullptr) send(top, *rank.upper, 0);
  CHECK(cudaEventRecord(rank.edges_sent[now], rank.edge_stream));

  // The interior needs the rank's own edges, but no halo, so it never waits for a copy.
  CHECK(cudaStreamWaitEvent(rank.interior_stream, rank.edges_done[before]));
  launch_diffuse(rank, problem, now, {2, top}, rank.interior_stream);
  CHECK(cudaEventRecord(rank.interior_done[now], rank.interior_stream));
}

void download(const Rank& rank, size_t buffer, double* box) {
  CHECK(cudaSetDevice(rank.device));
  CHECK(cudaStreamWaitEvent(rank.edge_stream, rank.interior_done[buffer]));
  CHECK(cudaMemcpyAsync(box + rank.slab.begin * rank.plane_size, rank.plane(buffer, 1),
                        rank.slab.size() * rank.plane_bytes(), cudaMemcpyDeviceToHost,
                        rank.edge_stream));
}

// The result replaces `box`. That is safe after one step or more, since a rank has then waited for
// the uploads of its neighbors, which read its edge planes.
void solve(const Problem& problem, const std::vector<int>& devices, double* box) {
  const std::vector<Rank> ranks = make_ranks(problem, devices);
  for (const Rank& rank : ranks) upload(rank, box);
  for (size_t step = 1; step <= problem.steps; ++step) {
    for (const Rank& rank : ranks) issue_step(rank, problem, step);
  }
  for (const Rank& rank : ranks) download(rank, problem.steps % 2, box);
  for (const Rank& rank : ranks) CHECK(cudaStreamSynchronize(rank.edge_stream));
}

void require_sensible(const Problem& problem, const char* path) {
  if (problem.nx == 0 || problem.ny == 0 || problem.nz == 0) {
    stop(kBadInput, "the box in %s has no points", path);
  }
  if (problem.nz > SIZE_MAX / problem.nx / problem.ny) {
    stop(kBadInput, "the box in %s has more points than 64 bits can count", path);
  }
  if (std::isnan(problem.alpha) || problem.alpha < 0 || problem.alpha > 1.0 / 6) {
    stop(kBadInput, "alpha is %g in %s, but only 0 to 1/6 is stable", problem.alpha, path);
  }
}

int main(int argc, char** argv) {
  const ProjectArguments arguments = parse_project_arguments(argc, argv);
  InputFile input(arguments.input);
  const auto problem = input.read_one<Problem>("the header");
  require_sensible(problem, arguments.input.c_str());
  // The box is pinned, so that all GPUs can copy their slabs at the same time.
  const PinnedArray<double> box =
      input.read_array<double>(problem.plane_size() * problem.nz, "the temperatures");
  input.require_end();
  OutputFile output(arguments.output);

  if (problem.steps > 0) solve(problem, arguments.devices, box.data());

  output.write(box.data(), box.bytes());
  output.commit();
}
