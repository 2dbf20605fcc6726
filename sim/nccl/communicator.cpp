#include "nccl/communicator.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <tuple>
#include <utility>

#include "library/text.hpp"
#include "library/wire.hpp"

namespace manygpu::nccl {
namespace {

using sim::text;

struct Registry {
  std::map<ncclComm_t, std::shared_ptr<Communicator>> living;
  std::vector<std::unique_ptr<char>> handles;  // Each is kept, so that none is used twice.
  std::uint64_t ids = 0;
  std::map<int, int> made_on;  // By GPU.
  std::set<std::pair<std::string, int>> ranks_taken;
};

// Never destroyed, since a static object's destructor may call NCCL.
Registry& registry() {
  static auto* const all = new Registry;
  return *all;
}

struct UniqueId {
  sim::Address maker;
  std::uint64_t serial = 0;
};

// NCCL_HOSTID makes a process pass for one of another node.
Member member_on_current_gpu() {
  int bus = 0;
  int kilohertz = 0;
  check(cudaFree(nullptr));
  check(cudaDeviceGetAttribute(&bus, cudaDevAttrPciBusId, sim::current_gpu()));
  check(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, sim::current_gpu()));
  const sim::Location location = sim::location_of_gpu(sim::current_gpu());
  const char* const host = std::getenv("NCCL_HOSTID");
  const std::string card = text(host != nullptr ? host : text("node ", location.node), " ", bus);
  return {sim::own_address().process, location, kilohertz * 1e3, std::hash<std::string>()(card)};
}

void find_rings(Communicator& comm) {
  std::vector<sim::Location> places;
  comm.core_hertz = comm.members.front().core_hertz;
  for (const Member& member : comm.members) {
    places.push_back(member.location);
    comm.core_hertz = std::min(comm.core_hertz, member.core_hertz);
  }
  comm.rings = sim::rings_through(places, places[comm.rank]);
  const char* const use_switch = std::getenv("NCCL_NVLS_ENABLE");
  if (use_switch != nullptr && std::strcmp(use_switch, "0") == 0) comm.rings.switch_reduces = false;
}

bool has_children() {
  siginfo_t child{};
  return waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
}

}  // namespace

std::shared_ptr<Communicator> communicator_of(ncclComm_t handle) {
  const auto found = registry().living.find(handle);
  require(found != registry().living.end(), ncclInvalidArgument,
          "The communicator is null, was never created, or has been destroyed.");
  require(!found->second->members.empty(), ncclInvalidArgument,
          "A communicator that is made in a group can be used only after ncclGroupEnd.");
  return found->second;
}

void remove_communicator(ncclComm_t handle) { registry().living.erase(handle); }

ncclUniqueId new_unique_id() {
  const UniqueId made{sim::own_address(), registry().ids++};
  ncclUniqueId id{};
  std::memcpy(id.internal, &made, sizeof made);
  return id;
}

Founding::Founding(ncclComm_t* handle, int ranks, const ncclUniqueId& id, int rank)
    : handle_(handle) {
  result(handle) = nullptr;
  require(rank >= 0 && rank < ranks, ncclInvalidArgument, "There is no rank ", rank, " among ",
          ranks, ". The number of ranks comes first.");
  const auto [maker, serial] = sim::Reader({id.internal, sizeof id.internal}).get<UniqueId>();
  require(sim::meet(maker), ncclSystemError,
          "The id was not created by a running process. One rank calls ncclGetUniqueId, and sends "
          "all its bytes to the others.");
  maker_of_id_ = maker.process;
  box_ = text("nccl ", maker.process, ".", serial);
  own_ = {rank, ranks, 0, rank, member_on_current_gpu()};
  require(registry().ranks_taken.emplace(box_, rank).second, ncclInvalidUsage, "Rank ", rank,
          " has used this id already. Each communicator takes a new one.");
  add_handle(sim::current_gpu());
}

Founding::Founding(ncclComm_t* handle, Communicator& parent, int color, int key)
    : handle_(handle),
      box_(text(parent.id, " split ", parent.calls["split"]++)),
      own_{parent.rank, parent.size(), color, key, parent.members[parent.rank]} {
  result(handle) = nullptr;
  if (color != NCCL_SPLIT_NOCOLOR) add_handle(parent.gpu);
}

void Founding::add_handle(int gpu) {
  made_->gpu = gpu;
  made_->number = ++registry().made_on[gpu];
  *handle_ = reinterpret_cast<ncclComm_t>(registry().handles.emplace_back(new char).get());
  registry().living[*handle_] = made_;
}

std::vector<Founding::Greeting> Founding::greetings() const {
  std::vector<Greeting> all;
  for (const sim::Letter& letter : sim::letters_in(box_))
    all.push_back(sim::Reader(letter.body).get<Greeting>());
  return all;
}

const char* Founding::check_greetings() const {
  const std::vector<Greeting> all = greetings();
  const auto blame = [&](std::size_t index) {
    return sim::Blame{"calls", sim::letters_in(box_)[index].sent,
                      text("rank ", all[index].rank, " of ", all[index].ranks)};
  };
  for (std::size_t later = 1; later < all.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      const bool same_size = all[earlier].ranks == all[later].ranks;
      if (same_size && all[earlier].rank != all[later].rank) continue;
      const char* fault = same_size ? "two members of a communicator take the same rank"
                                    : "the ranks of a communicator disagree on their number";
      sim::report_between("collective-mismatch", fault,
                          "All give the same number of ranks, and each a rank of its own.",
                          {blame(earlier), blame(later)});
      return fault;
    }
  }
  return nullptr;
}

// Without MPI, the simulator learns of a process only when that calls. So a wait for one is
// no deadlock at first.
bool Founding::may_be_joined_by_strangers() const {
  using namespace std::chrono_literals;
  if (!maker_of_id_ || sim::job_is_complete()) return false;
  const bool seems_alone = sim::processes_of_job().size() == 1 && !has_children();
  return std::chrono::steady_clock::now() - began_ < (seems_alone ? 5s : 60s);
}

void Founding::greet() {
  for (const sim::Process process : sim::processes_of_job()) {
    if (greeted_.insert(process).second)
      sim::post(process, box_, call_, sim::Writer().put(own_).bytes);
  }
}

sim::Outlook Founding::outlook() const {
  if (check_greetings() != nullptr || static_cast<int>(sim::letters_in(box_).size()) == own_.ranks)
    return sim::Outlook::over;
  return may_be_joined_by_strangers() ? sim::Outlook::under_way : sim::Outlook::stuck;
}

sim::Waiting Founding::waiting() const {
  std::set<int> absent;
  for (int rank = 0; rank < own_.ranks; ++rank) absent.insert(rank);
  for (const Greeting& greeting : greetings()) absent.erase(greeting.rank);
  return {text("rank ", own_.rank, ", for ", sim::list_of("rank", {absent.begin(), absent.end()})),
          text("This call waits for all ranks. ",
               maker_of_id_ ? "They need the same id: one makes it, and broadcasts it. " : "",
               "A thread that has several ranks puts its calls between ncclGroupStart and "
               "ncclGroupEnd."),
          call_};
}

void Founding::finish() {
  if (const char* fault = check_greetings()) throw Failure{ncclInvalidUsage, fault};
  for (const sim::Letter& letter : std::deque<sim::Letter>(sim::letters_in(box_))) {
    sim::follow(letter.sent);
    sim::spend_until(sim::time_of(letter.sent));
  }
  std::vector<Greeting> all = greetings();
  std::sort(all.begin(), all.end(), [](const Greeting& one, const Greeting& other) {
    return std::tie(one.key, one.rank) < std::tie(other.key, other.rank);
  });

  std::vector<Member> members;
  std::map<std::size_t, int> ranks_by_card;
  for (const Greeting& greeting : all) {
    if (greeting.color != own_.color) continue;
    if (greeting.rank == own_.rank) made_->rank = static_cast<int>(members.size());
    members.push_back(greeting.member);
    const auto [first, is_first] = ranks_by_card.emplace(greeting.member.card, greeting.rank);
    if (is_first) continue;
    remove_communicator(std::exchange(*handle_, nullptr));
    throw Failure{ncclInvalidUsage,
                  text("Ranks ", first->second, " and ", greeting.rank, " are on the same GPU. ",
                       "Give each its own with cudaSetDevice, before this call.")};
  }
  made_->id = text(box_, ".", own_.color);
  made_->members = members;
  if (!members.empty()) find_rings(*made_);
}

}  // namespace manygpu::nccl
