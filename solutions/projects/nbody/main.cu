// Project nbody: move bodies under each other's gravity, on several GPUs. Write the whole program
// here. README.md is its specification. It is started as: nbody INPUT OUTPUT RANKS
//
// Each rank owns one block of the bodies. In each time step, the blocks travel around a ring of the
// ranks. While a rank computes the pull of one block on its own bodies, it copies that block to the
// next rank. So it needs room for three blocks only, and talks only to its two neighbors.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp solutions/projects/nbody/main.cu

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "common/peer.h"
#include "common/stream.h"
#include "support/output_file.h"
#include "support/project.h"

using namespace manygpu;

// A thread has much work, and a rank may have few bodies. Small thread blocks spread them over all
// multiprocessors.
constexpr unsigned kBlockSize = 64;

struct Header {
  uint64_t n;
  uint64_t steps;
  double dt;
  double softening;
};

struct Body {
  double x, y, z, mass;
};

struct Velocity {
  double x, y, z;
};

// Adds what the pull of the sources does in one step to the velocities of n bodies. A body may be
// among the sources: its distance from itself is 0, and so is its pull.
__global__ void accelerate(const Body* __restrict__ bodies, Velocity* __restrict__ velocities,
                           size_t n, const Body* __restrict__ sources, size_t source_count,
                           double softening, double dt) {
  // All threads need all sources, so they load a tile of them together.
  __shared__ Body tile[kBlockSize];
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const Body body = i < n ? bodies[i] : Body{};  // A thread with no body still helps to load.
  const double softening_squared = softening * softening;
  double ax = 0, ay = 0, az = 0;
  for (size_t first = 0; first < source_count; first += kBlockSize) {
    const unsigned count = source_count - first < kBlockSize ? source_count - first : kBlockSize;
    if (threadIdx.x < count) tile[threadIdx.x] = sources[first + threadIdx.x];
    __syncthreads();
    for (unsigned j = 0; j < count; ++j) {
      const Body source = tile[j];
      const double dx = source.x - body.x, dy = source.y - body.y, dz = source.z - body.z;
      const double inverse_distance = rsqrt(softening_squared + dx * dx + dy * dy + dz * dz);
      const double pull = source.mass * inverse_distance * inverse_distance * inverse_distance;
      ax += pull * dx;
      ay += pull * dy;
      az += pull * dz;
    }
    __syncthreads();  // The next tile overwrites this one.
  }
  if (i >= n) return;
  velocities[i].x += ax * dt;
  velocities[i].y += ay * dt;
  velocities[i].z += az * dt;
}

__global__ void advance(Body* __restrict__ bodies, const Velocity* __restrict__ velocities,
                        size_t n, double dt) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n) return;
  bodies[i].x += velocities[i].x * dt;
  bodies[i].y += velocities[i].y * dt;
  bodies[i].z += velocities[i].z * dt;
}

// Made with its GPU current.
struct Rank {
  Rank(Range its_slice, size_t largest_block)
      : slice(its_slice),
        bodies(slice.size()),
        velocities(slice.size()),
        visitors{DeviceArray<Body>(largest_block), DeviceArray<Body>(largest_block)} {}

  // Where this rank keeps the block that has made `hops` hops since it left its owner.
  Body* block_after(size_t hops) const { return (hops == 0 ? bodies : visitors[hops % 2]).data(); }
  unsigned grid_size() const { return divide_up(slice.size(), kBlockSize); }

  Range slice;
  DeviceArray<Body> bodies;
  DeviceArray<Velocity> velocities;
  DeviceArray<Body> visitors[2];  // Double buffering: one is read while the other is filled.
  Stream compute_stream, copy_stream;
  Event copied, round_done;
};

// The ranks work in rounds. The host only queues them, and waits once, in download().
class Ring {
 public:
  // There must be a body for every rank.
  Ring(std::vector<int> devices, const Header& header)
      : devices_(std::move(devices)), header_(header) {
    std::set<std::pair<int, int>> links;
    for (size_t r = 0; r < size(); ++r) {
      CHECK(cudaSetDevice(devices_[r]));
      ranks_.emplace_back(split(header.n, size(), r), divide_up(header.n, size()));
      links.insert({devices_[r], devices_[next(r)]});
      links.insert({devices_[next(r)], devices_[r]});
    }
    // Where this fails, the same copies still work: the driver stages them through the host.
    for (const auto& [from, to] : links) try_peer_access(from, to);
  }

  void upload(const Body* bodies, const Velocity* velocities) const {
    queue_round([&](const Rank& rank, size_t) {
      CHECK(cudaMemcpyAsync(rank.bodies.data(), bodies + rank.slice.begin, rank.bodies.bytes(),
                            cudaMemcpyHostToDevice, rank.copy_stream));
      CHECK(cudaMemcpyAsync(rank.velocities.data(), velocities + rank.slice.begin,
                            rank.velocities.bytes(), cudaMemcpyHostToDevice, rank.copy_stream));
    });
  }

  void step() const {
    for (size_t hops = 0; hops < size(); ++hops) {
      queue_round([&](const Rank& rank, size_t r) {
        const size_t count = ranks_[before(r, hops)].slice.size();
        accelerate<<<rank.grid_size(), kBlockSize, 0, rank.compute_stream>>>(
            rank.bodies.data(), rank.velocities.data(), rank.slice.size(), rank.block_after(hops),
            count, header_.softening, header_.dt);
        CHECK(cudaGetLastError());
        if (hops + 1 == size()) return;  // The next rank is this block's owner.
        CHECK(cudaMemcpyPeerAsync(ranks_[next(r)].block_after(hops + 1), devices_[next(r)],
                                  rank.block_after(hops), devices_[r], count * sizeof(Body),
                                  rank.copy_stream));
      });
    }
    queue_round([&](const Rank& rank, size_t) {
      advance<<<rank.grid_size(), kBlockSize, 0, rank.compute_stream>>>(
          rank.bodies.data(), rank.velocities.data(), rank.slice.size(), header_.dt);
      CHECK(cudaGetLastError());
    });
  }

  void download(Body* bodies, Velocity* velocities) const {
    queue_round([&](const Rank& rank, size_t) {
      CHECK(cudaMemcpyAsync(bodies + rank.slice.begin, rank.bodies.data(), rank.bodies.bytes(),
                            cudaMemcpyDeviceToHost, rank.copy_stream));
      CHECK(cudaMemcpyAsync(velocities + rank.slice.begin, rank.velocities.data(),
                            rank.velocities.bytes(), cudaMemcpyDeviceToHost, rank.copy_stream));
    });
    synchronize(devices_);
  }

 private:
  size_t size() const { return devices_.size(); }
  size_t next(size_t r) const { return (r + 1) % size(); }
  size_t before(size_t r, size_t hops) const { return (r + size() - hops) % size(); }

  // Calls work(rank, r) for each rank, which queues work in its two streams. In the round after
  // it, both streams wait for this rank, and for the previous one, which has then delivered a
  // block. The copy also waits for the next rank, which then no longer reads the buffer that it
  // will fill.
  template <typename Work>
  void queue_round(const Work& work) const {
    for_each_rank(devices_, [&](size_t r) {
      const Rank& rank = ranks_[r];
      work(rank, r);
      CHECK(cudaEventRecord(rank.copied, rank.copy_stream));
      CHECK(cudaStreamWaitEvent(rank.compute_stream, rank.copied));
      CHECK(cudaEventRecord(rank.round_done, rank.compute_stream));
    });
    // A wait refers to the event's latest record, so all records must come before any wait.
    for_each_rank(devices_, [&](size_t r) {
      const Rank& rank = ranks_[r];
      CHECK(cudaStreamWaitEvent(rank.compute_stream, ranks_[before(r, 1)].round_done));
      for (const size_t other : {before(r, 1), r, next(r)}) {
        CHECK(cudaStreamWaitEvent(rank.copy_stream, ranks_[other].round_done));
      }
    });
  }

  std::vector<int> devices_;
  Header header_;
  std::vector<Rank> ranks_;
};

int main(int argc, char** argv) {
  ProjectArguments arguments = parse_project_arguments(argc, argv);
  InputFile input(arguments.input);
  const Header header = input.read_one<Header>("the header");
  const char* const path = arguments.input.c_str();
  if (header.n == 0) stop(kBadInput, "%s has no bodies", path);
  if (header.steps > INT32_MAX) stop(kBadInput, "%s asks for 2^31 steps or more", path);
  if (!std::isfinite(header.dt)) stop(kBadInput, "%s has a time step of %g", path, header.dt);
  if (!std::isfinite(header.softening) || header.softening <= 0) {
    stop(kBadInput, "%s has a softening of %g, which must be above 0", path, header.softening);
  }
  const PinnedArray<Body> bodies = input.read_array<Body>(header.n, "the bodies");
  const PinnedArray<Velocity> velocities = input.read_array<Velocity>(header.n, "the velocities");
  input.require_end();
  OutputFile output(arguments.output, bodies.bytes() + velocities.bytes());

  // A rank with no body takes no part.
  arguments.devices.resize(std::min<size_t>(arguments.devices.size(), header.n));
  const Ring ring(arguments.devices, header);
  ring.upload(bodies.data(), velocities.data());
  for (uint64_t step = 0; step < header.steps; ++step) ring.step();
  ring.download(bodies.data(), velocities.data());

  output.write(bodies.data(), bodies.bytes());
  output.write(velocities.data(), velocities.bytes());
  output.commit();
}
