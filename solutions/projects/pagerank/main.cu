// Project pagerank: the PageRank of a directed graph, on several GPUs. Write the whole program
// here. README.md is its specification. It is started as: pagerank INPUT OUTPUT RANKS
//
// This is power iteration. Each rank owns a range of vertices with the edges that lead into them,
// and all ranks have about equal work. A vertex's share is its score divided by its out-degree. A
// rank keeps copies of just those shares of other ranks that its edges need: its ghosts. Once per
// iteration the host adds up two sums, and that wait is all that orders the GPUs.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp solutions/projects/pagerank/main.cu

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "common/grid.h"
#include "common/lesson.h"
#include "common/peer.h"
#include "support/output_file.h"
#include "support/project.h"

using namespace manygpu;

constexpr int kBlockSize = 256;
constexpr size_t kEdgesPerVertex = 6;   // A vertex moves as many bytes as this many edges do.
constexpr double kFinestChange = 1e-6;  // A smaller one is lost in the rounding of floats.

struct Header {
  uint64_t vertices, edges;
  double damping, tolerance;
};

// In compressed sparse row (CSR) format: the edges into vertex v come from the vertices
// sources[starts[v]] up to sources[starts[v + 1] - 1]. The arrays are pinned, so that all GPUs can
// copy their parts at the same time.
struct Graph : Header {
  PinnedArray<uint32_t> starts, sources, out_degrees;
};

// What all ranks must add up after an iteration.
struct Sums {
  float change;    // of the scores, as absolute values
  float dangling;  // the scores of vertices with no outgoing edge

  __device__ Sums operator+(Sums other) const {
    return {change + other.change, dangling + other.dangling};
  }
};

// One rank's part of the graph, as its kernels see it.
struct View {
  size_t vertices;
  const uint32_t* starts;   // as in the whole graph, so the first need not be 0
  const uint32_t* sources;  // indices into the shares
  const uint32_t* out_degrees;
  float* scores;
};

// Each score becomes `base`, plus `damping` times the shares that flow into its vertex. Without
// `shares` it becomes `base` alone, which starts the iteration.
__global__ void update(View part, float base, float damping, const float* __restrict__ shares,
                       float* __restrict__ next_shares, Sums* block_sums) {
  const uint32_t first_edge = part.starts[0];
  Sums sums{0, 0};
  for (size_t v = thread_index(); v < part.vertices; v += thread_count()) {
    float score = base;
    if (shares != nullptr) {
      float inflow = 0;
      const uint32_t end = part.starts[v + 1] - first_edge;
      for (uint32_t e = part.starts[v] - first_edge; e < end; ++e)
        inflow += shares[part.sources[e]];
      score += damping * inflow;
      sums.change += fabsf(score - part.scores[v]);
    }
    part.scores[v] = score;
    const uint32_t out_degree = part.out_degrees[v];
    next_shares[v] = out_degree > 0 ? score / static_cast<float>(out_degree) : 0;
    if (out_degree == 0) sums.dangling += score;
  }
  sums = block_sum(sums);
  if (threadIdx.x == 0) block_sums[blockIdx.x] = sums;
}

__global__ void pack(const float* shares, const uint32_t* wanted, size_t count, float* outbox) {
  for (size_t i = thread_index(); i < count; i += thread_count()) outbox[i] = shares[wanted[i]];
}

// A stretch of one rank's outbox, and where it belongs in another rank's shares.
struct Message {
  size_t receiver, from, to, count;
};

// What the host works out for a rank before the GPUs start.
struct Plan {
  Range vertices, edges;
  size_t ghosts = 0;
  std::vector<uint32_t> wanted;  // own vertices that are ghosts elsewhere, one receiver's at a time
  std::vector<Message> messages;
};

// A few vertices have most of the edges, so ranges of equal length would be unequal work. A rank
// that would get no vertex is left out.
std::vector<Plan> split_by_work(const Graph& graph, size_t ranks) {
  const auto work_before = [&](size_t v) { return graph.starts[v] + kEdgesPerVertex * v; };
  const size_t all_work = work_before(graph.vertices);
  std::vector<Plan> plans;
  for (size_t r = 1, begin = 0, end = 0; r <= ranks; ++r, begin = end) {
    while (work_before(end) * ranks < all_work * r) ++end;
    if (end == begin) continue;
    plans.emplace_back();
    plans.back().vertices = {begin, end};
    plans.back().edges = {graph.starts[begin], graph.starts[end]};
  }
  return plans;
}

// Renumbers a rank's sources to index its shares: first its own vertices, and then its ghosts.
// Those are sorted, so the ghosts of one owner lie together, and arrive in one copy.
void plan_ghosts(Graph& graph, std::vector<Plan>& plans, size_t receiver) {
  const Range own = plans[receiver].vertices;
  uint32_t* const first = graph.sources.data() + plans[receiver].edges.begin;
  uint32_t* const last = graph.sources.data() + plans[receiver].edges.end;
  std::vector<uint32_t> ghosts;
  for (const uint32_t* source = first; source != last; ++source) {
    if (!own.contains(*source)) ghosts.push_back(*source);
  }
  std::sort(ghosts.begin(), ghosts.end());
  ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());
  plans[receiver].ghosts = ghosts.size();

  const auto ghosts_before = [&](size_t vertex) -> size_t {
    return std::lower_bound(ghosts.begin(), ghosts.end(), vertex) - ghosts.begin();
  };
  for (uint32_t* source = first; source != last; ++source) {
    *source = own.contains(*source) ? *source - own.begin : own.size() + ghosts_before(*source);
  }
  for (Plan& owner : plans) {
    const Range theirs{ghosts_before(owner.vertices.begin), ghosts_before(owner.vertices.end)};
    if (theirs.empty()) continue;
    owner.messages.push_back(
        {receiver, owner.wanted.size(), own.size() + theirs.begin, theirs.size()});
    for (size_t g = theirs.begin; g < theirs.end; ++g) {
      owner.wanted.push_back(ghosts[g] - owner.vertices.begin);
    }
  }
}

// Create it with its GPU current. That queues the upload of its part.
struct Rank {
  Rank(int its_device, const Graph& graph, const Plan& its_plan)
      : device(its_device),
        plan(its_plan),
        blocks(resident_blocks(update, kBlockSize, plan.vertices.size())),
        wanted(upload(plan.wanted.data(), {0, plan.wanted.size()})),
        starts(upload(graph.starts.data(), {plan.vertices.begin, plan.vertices.end + 1})),
        out_degrees(upload(graph.out_degrees.data(), plan.vertices)),
        sources(upload(graph.sources.data(), plan.edges)),
        scores(plan.vertices.size()),
        outbox(wanted.size()),
        block_sums(blocks) {
    for (DeviceArray<float>& array : shares)
      array = DeviceArray<float>(scores.size() + plan.ghosts);
  }

  DeviceArray<uint32_t> upload(const uint32_t* values, Range range) const {
    DeviceArray<uint32_t> copy(range.size());
    if (range.empty()) return copy;
    CHECK(cudaMemcpyAsync(copy.data(), values + range.begin, copy.bytes(), cudaMemcpyHostToDevice,
                          stream));
    return copy;
  }

  int device;
  const Plan& plan;
  int blocks;
  Stream stream;
  DeviceArray<uint32_t> wanted, starts, out_degrees, sources;
  DeviceArray<float> scores, outbox;
  DeviceArray<float> shares[2];  // iteration k writes shares[k % 2], and reads the other
  PinnedArray<Sums> block_sums;
};

// Iteration 0 only sets the scores to `base`. On return, all ghosts have arrived. They go into the
// buffer that no kernel reads in this iteration, so a sender need not wait for its receiver.
Sums iterate(const std::vector<Rank>& ranks, size_t iteration, float base, float damping) {
  const size_t now = iteration % 2;
  for (const Rank& rank : ranks) {
    CHECK(cudaSetDevice(rank.device));
    const View part{rank.scores.size(), rank.starts.data(), rank.sources.data(),
                    rank.out_degrees.data(), rank.scores.data()};
    const float* const old_shares = iteration > 0 ? rank.shares[1 - now].data() : nullptr;
    update<<<rank.blocks, kBlockSize, 0, rank.stream>>>(
        part, base, damping, old_shares, rank.shares[now].data(), rank.block_sums.data());
    CHECK(cudaGetLastError());
    if (rank.outbox.size() == 0) continue;
    pack<<<divide_up(rank.outbox.size(), kBlockSize), kBlockSize, 0, rank.stream>>>(
        rank.shares[now].data(), rank.wanted.data(), rank.outbox.size(), rank.outbox.data());
    CHECK(cudaGetLastError());
    for (const Message& message : rank.plan.messages) {
      const Rank& receiver = ranks[message.receiver];
      CHECK(cudaMemcpyPeerAsync(receiver.shares[now].data() + message.to, receiver.device,
                                rank.outbox.data() + message.from, rank.device,
                                message.count * sizeof(float), rank.stream));
    }
  }
  double change = 0, dangling = 0;  // A large GPU has a thousand blocks, too many for a float sum.
  for (const Rank& rank : ranks) {
    CHECK(cudaStreamSynchronize(rank.stream));
    for (const Sums& sums : rank.block_sums) {
      change += sums.change;
      dangling += sums.dangling;
    }
  }
  return {static_cast<float>(change), static_cast<float>(dangling)};
}

PinnedArray<float> solve(const Graph& graph, const std::vector<Plan>& plans,
                         const std::vector<int>& devices) {
  std::vector<Rank> ranks;
  for (size_t r = 0; r < plans.size(); ++r) {
    CHECK(cudaSetDevice(devices[r]));
    ranks.emplace_back(devices[r], graph, plans[r]);
  }
  // Where this fails, cudaMemcpyPeerAsync goes through the host, so it works on any topology.
  try_peer_access(devices);

  // `error` bounds the distance to the fixed point, which is at most 2 at the start. An iteration
  // shrinks that by the factor d or more, so the loop ends even if rounding keeps the change up.
  const double d = graph.damping;
  const auto n = static_cast<double>(graph.vertices);
  Sums sums = iterate(ranks, 0, static_cast<float>(1 / n), 0);
  double error = 2;
  for (size_t iteration = 1; error > graph.tolerance; ++iteration) {
    const double base = (1 - d + d * sums.dangling) / n;
    sums = iterate(ranks, iteration, static_cast<float>(base), static_cast<float>(d));
    error = std::min(d * error, d / (1 - d) * sums.change);
  }

  PinnedArray<float> scores(graph.vertices);
  for (const Rank& rank : ranks) {
    CHECK(cudaMemcpyAsync(scores.data() + rank.plan.vertices.begin, rank.scores.data(),
                          rank.scores.bytes(), cudaMemcpyDeviceToHost, rank.stream));
  }
  for (const Rank& rank : ranks) CHECK(cudaStreamSynchronize(rank.stream));
  return scores;
}

Graph read_graph(const std::string& file) {
  const char* const path = file.c_str();
  InputFile input(file);
  const auto header = input.read_one<Header>("the header");
  const size_t n = header.vertices, m = header.edges;
  if (n == 0 || n > UINT32_MAX || m > UINT32_MAX) {
    stop(kBadInput, "%s must have at least one vertex, and under 2^32 vertices and edges", path);
  }
  // A NaN fails these comparisons too.
  const bool reachable = header.damping >= 0 && header.damping < 1 &&
                         header.tolerance * (1 - header.damping) >= kFinestChange;
  if (!reachable) {
    stop(kBadInput, "%s must have 0 <= damping < 1, and tolerance * (1 - damping) >= %g", path,
         kFinestChange);
  }
  Graph graph{header, input.read_array<uint32_t>(n + 1, "the starts"),
              input.read_array<uint32_t>(m, "the sources"), PinnedArray<uint32_t>(n)};
  input.require_end();
  if (graph.starts[0] != 0 || graph.starts[n] != m ||
      !std::is_sorted(graph.starts.begin(), graph.starts.end())) {
    stop(kBadInput, "the starts in %s do not rise from 0 to the number of edges", path);
  }
  std::fill(graph.out_degrees.begin(), graph.out_degrees.end(), 0);
  for (const uint32_t source : graph.sources) {
    if (source >= n) stop(kBadInput, "%s has an edge from vertex %u, of only %zu", path, source, n);
    ++graph.out_degrees[source];
  }
  return graph;
}

int main(int argc, char** argv) {
  const ProjectArguments arguments = parse_project_arguments(argc, argv);
  Graph graph = read_graph(arguments.input);
  OutputFile output(arguments.output);

  std::vector<Plan> plans = split_by_work(graph, arguments.devices.size());
  for (size_t r = 0; r < plans.size(); ++r) plan_ghosts(graph, plans, r);
  const PinnedArray<float> scores = solve(graph, plans, arguments.devices);

  output.write(scores.data(), scores.bytes());
  output.commit();
}
