#include "nvshmem/world.hpp"

#include <algorithm>

#include "library/text.hpp"
#include "library/wire.hpp"

namespace manygpu::nvshmem {
namespace {

using sim::give_up;
using sim::text;

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

void barrier() { __manygpu::nvshmem::sync({"nvshmem_barrier_all"}, own_team, /*is_barrier=*/true); }

// What a PE tells the others of its copy.
struct Copy {
  bool exists = false;
  cudaIpcMemHandle_t handle{};
  std::size_t padding = 0;  // Before it, in its allocation.
};

// Gives this PE's copy.
char* map_on_all(std::size_t bytes, std::size_t alignment, bool zeroed) {
  // Padding hides small overruns, so there is none where cudaMalloc's alignment will do.
  constexpr std::size_t usual_alignment = 256;
  const std::size_t slack =
      alignment > usual_alignment && bytes < SIZE_MAX - alignment ? alignment : 0;
  World& own = world();
  char* mine = nullptr;
  Copy copy;
  copy.exists = cudaMalloc(&mine, bytes + slack) == cudaSuccess;
  if (copy.exists) {
    if (zeroed) check(cudaMemsetAsync(mine, 0, bytes + slack, own.stream));
    check(cudaStreamSynchronize(own.stream));
    check(cudaIpcGetMemHandle(&copy.handle, mine));
    copy.padding = slack > 0 ? (slack - address_of(mine) % slack) % slack : 0;
    sim::reserve_free(mine, "nvshmem_free");
  }

  std::vector<Copy> copies;
  for (const std::string& gift : meet_all(text(bytes, " bytes"), sim::Writer().put(copy).bytes))
    copies.push_back(sim::Reader(gift).get<Copy>());
  if (!std::all_of(copies.begin(), copies.end(), [](const Copy& each) { return each.exists; })) {
    cudaGetLastError();
    check(cudaFree(mine));
    return nullptr;
  }

  Symmetric made{bytes, own.allocations++};
  for (int pe = 0; pe < own.size(); ++pe) {
    void* start = mine;
    if (pe != own.pe)
      check(cudaIpcOpenMemHandle(&start, copies[pe].handle, cudaIpcMemLazyEnablePeerAccess));
    made.mappings.push_back(start);
    made.copies.push_back(static_cast<char*>(start) + copies[pe].padding);
  }
  own.heap.emplace(address_of(made.copies[own.pe]), made);
  return made.copies[own.pe];
}

void unmap(const Symmetric& allocation) {
  for (int pe = 0; pe < world().size(); ++pe)
    check((pe == world().pe ? cudaFree : cudaIpcCloseMemHandle)(allocation.mappings[pe]));
}

}  // namespace

// Never destroyed, since a static object's destructor may call NVSHMEM.
World& world() {
  static auto* const only = new World;
  return *only;
}

const Symmetric* World::find(const void* address) const {
  // Allocations lie at least twice as far apart.
  constexpr std::uintptr_t near = std::uintptr_t{1} << 20;
  const auto after = heap.upper_bound(address_of(address) + near);
  if (after == heap.begin()) return nullptr;
  const auto& [base, allocation] = *std::prev(after);
  return address_of(address) < base + allocation.bytes + near ? &allocation : nullptr;
}

void* World::translate(const void* address, int other) const {
  const Symmetric* allocation = find(address);
  if (allocation == nullptr) return nullptr;
  return allocation->copies[other] + (static_cast<const char*>(address) - allocation->copies[pe]);
}

void check(cudaError_t error) {
  if (error != cudaSuccess) give_up(text("CUDA says: ", cudaGetErrorString(error), "."));
}

std::vector<std::string> meet_all(const std::string& terms, const std::string& gift) {
  World& own = world();
  const std::string box = text("nvshmem ", own.meetings++);
  const sim::Moment call = sim::this_moment();
  for (const sim::Process process : own.processes)
    sim::post(process, box, call, sim::Writer().put(own.pe).put_text(terms).put_text(gift).bytes);

  std::vector<std::string> gifts(own.size());
  std::vector<int> absent = own.team(NVSHMEM_TEAM_WORLD)->pes;
  const auto take = [&](const sim::Letter& letter) {
    sim::Reader in(letter.body);
    const int pe = in.get<int>();
    const std::string theirs(in.get_text());
    if (theirs != terms || sim::call_at(letter.sent) != sim::call_at(call)) {
      sim::report_between(
          "collective-mismatch",
          text("PEs ", std::min(pe, own.pe), " and ", std::max(pe, own.pe), " disagree on ",
               sim::call_at(letter.sent) != sim::call_at(call) ? "which call comes next"
                                                               : "a symmetric allocation"),
          "All PEs allocate and free in the same order, with the same sizes: that "
          "is what makes the "
          "heap symmetric. Where their shares differ, allocate the largest on all.",
          {{"calls", call, terms}, {"calls", letter.sent, theirs}});
      give_up("The PEs make different collective calls.");
    }
    gifts[pe] = in.get_text();
    absent.erase(std::find(absent.begin(), absent.end(), pe));
    sim::follow(letter.sent);
    return sim::time_of(letter.sent);
  };
  double last = 0;
  const auto ask = [&] {
    while (!sim::letters_in(box).empty()) last = std::max(last, take(sim::take_letter(box)));
    return absent.empty() ? sim::Outlook::over : sim::Outlook::stuck;
  };
  sim::wait_until(ask, [&] {
    return sim::Waiting{text("for ", sim::list_of("PE", absent)),
                        "All PEs have to make each call that allocates, frees or ends NVSHMEM."};
  });
  sim::spend_until(last);
  return gifts;
}

void prepare_heap() {
  World& own = world();
  if (own.processes.empty())
    give_up("NVSHMEM has not been started, or has been ended. Call nvshmem_init first.");
  if (own.has_heap()) return;
  own.gpu = sim::current_gpu();
  check(cudaStreamCreateWithFlags(&own.stream, cudaStreamNonBlocking));

  const sim::Location here = sim::location_of_gpu(own.gpu);
  std::vector<int>& shared = own.team(NVSHMEM_TEAM_SHARED)->pes;
  shared.clear();
  for (const std::string& gift :
       meet_all("its first use of the GPU", sim::Writer().put(here).bytes)) {
    const auto there = sim::Reader(gift).get<sim::Location>();
    if (sim::can_map(here, there)) shared.push_back(static_cast<int>(own.locations.size()));
    own.locations.push_back(there);
  }
  const std::size_t flags = std::size_t{2} * team_count * own.size();
  own.flags =
      reinterpret_cast<std::uint64_t*>(map_on_all(flags * sizeof *own.flags, 1, /*zeroed=*/true));
  if (!own.has_heap()) give_up("A GPU has no memory left.");
  meet_all("its first use of the GPU", "");
}

void* allocate(std::size_t bytes, std::size_t alignment, bool zeroed) {
  prepare_heap();
  const sim::OnGpu current(world().gpu);
  void* pointer = bytes > 0 ? map_on_all(bytes, alignment, zeroed) : nullptr;
  if (pointer != nullptr) barrier();
  return pointer;
}

void release(void* pointer) {
  if (pointer == nullptr) return;
  prepare_heap();
  const auto found = world().heap.find(address_of(pointer));
  if (found == world().heap.end()) {
    return sim::report_between(
        "invalid-free",
        "nvshmem_free is given a pointer that is not the start of a symmetric allocation",
        "Free each pointer from nvshmem_malloc once, and no other.",
        {{"free", sim::this_moment()}});
  }
  const sim::OnGpu current(world().gpu);
  check(cudaDeviceSynchronize());
  meet_all(text("allocation ", found->second.serial, ", of ", found->second.bytes, " bytes"), "");
  barrier();
  unmap(found->second);
  world().heap.erase(found);
}

void remove_heap() {
  if (!world().has_heap()) return;
  const sim::OnGpu current(world().gpu);
  check(cudaDeviceSynchronize());
  meet_all("", "");
  barrier();
  // The barrier's own flags are in the heap.
  meet_all("", "");
  for (const auto& [base, allocation] : world().heap) unmap(allocation);
  check(cudaStreamDestroy(world().stream));
}

}  // namespace manygpu::nvshmem
