// Follows clang's OpenMP library through OMPT, the standard's interface for tools.
//
// Its few types are spelt out here, since the header comes only with that library and the simulator
// may be built without it. The numbers are those of OpenMP 5.0.
#include <cstdint>
#include <memory>
#include <vector>

#include "host/team.hpp"
#include "interpose/interpose.hpp"

using namespace manygpu::sim;

namespace {

enum Callback : int {
  on_parallel_begin = 3,
  on_parallel_end = 4,
  on_task_create = 5,
  on_task_schedule = 6,
  on_implicit_task = 7,
  on_sync_region_wait = 16,
  on_mutex_released = 17,
  on_sync_region = 23,
  on_mutex_acquire = 26,
  on_mutex_acquired = 27,
};

constexpr int scope_begins = 1;
constexpr int initial_task = 0x1;
constexpr int explicit_task = 0x4;
constexpr int task_completes = 1;
constexpr int waits_for_tasks = 5;
constexpr int waits_for_task_group = 6;
constexpr int reduces = 7;

// What a tool may attach to a region or a task.
struct Data {
  void* pointer;
};

// A worker hears of a region's end only when the next one starts, so all members share the team.
using SharedTeam = std::shared_ptr<Team>;

struct Membership {
  SharedTeam team;
  int generation = 0;
};

struct ExplicitTask {
  SharedTeam team;  // Keeps alive what `task` refers to.
  Task task;
  bool begun = false;
};

// Innermost last. Never destroyed, since the library reports a worker's last events very late.
std::vector<Membership>& memberships() {
  static thread_local auto* mine = new std::vector<Membership>;
  return *mine;
}

void parallel_begin(Data*, const void*, Data* region, unsigned, int, const void*) {
  region->pointer = new SharedTeam(std::make_shared<Team>(machine().hosts));
}

void parallel_end(Data* region, Data*, int, const void*) {
  const std::unique_ptr<SharedTeam> team(static_cast<SharedTeam*>(region->pointer));
  (*team)->join();
}

void implicit_task(int endpoint, Data* region, Data*, unsigned size, unsigned, int flags) {
  if ((flags & initial_task) != 0) return;
  if (endpoint == scope_begins) {
    memberships().push_back({*static_cast<SharedTeam*>(region->pointer)});
    memberships().back().team->enter(static_cast<int>(size));
  } else if (!memberships().empty()) {
    memberships().pop_back();
  }
}

void sync_region(int kind, int endpoint, Data* region, Data*, const void*) {
  if (memberships().empty() || kind == reduces) return;
  Membership& member = memberships().back();
  if (kind == waits_for_tasks || kind == waits_for_task_group) {
    if (endpoint != scope_begins) member.team->take();
  } else if (endpoint == scope_begins) {
    member.generation = member.team->arrive();
  } else if (region != nullptr) {  // The region's closing barrier has none, and `join` ends it.
    member.team->pass(member.generation);
  }
}

void sync_region_wait(int /*kind*/, int endpoint, Data*, Data*, const void*) {
  if (memberships().empty()) return;
  if (endpoint == scope_begins) {
    memberships().back().team->begin_idling();
  } else {
    memberships().back().team->end_idling();
  }
}

void task_create(Data*, const void*, Data* task, int flags, int has_dependences, const void*) {
  if ((flags & explicit_task) == 0 || memberships().empty()) return;
  const SharedTeam& team = memberships().back().team;
  task->pointer = new ExplicitTask{team, {*team, has_dependences != 0}};
}

void task_schedule(Data* prior, int status, Data* next) {
  if (status == task_completes && prior->pointer != nullptr) {
    const std::unique_ptr<ExplicitTask> ended(static_cast<ExplicitTask*>(prior->pointer));
    ended->task.end();
  }
  auto* starting = next != nullptr ? static_cast<ExplicitTask*>(next->pointer) : nullptr;
  if (starting != nullptr && !std::exchange(starting->begun, true)) starting->task.begin();
}

// The library spins while a lock is taken, and the GPUs must not wait for that.
void mutex_acquire(int, unsigned, unsigned, std::uint64_t, const void*) {
  const Entry entry(machine().hosts);
  entry.thread().spins_in_openmp = true;
}

// The library reports a release only after it, when the next holder may already be inside. So a
// thread that takes a lock inherits from the last holder as it is now, which is no less.
void mutex_acquired(int, std::uint64_t lock, const void*) {
  const Entry entry(machine().hosts);
  HostThread*& holder = machine().hosts.lock_holders[lock];
  Meeting& meeting = machine().hosts.meetings[lock];
  if (holder != nullptr) meeting.clock.join(holder->release());
  entry.thread().clock.join(meeting.clock);
  holder = &entry.thread();
  ++holder->locks_held;
}

void mutex_released(int, std::uint64_t lock, const void*) {
  const Entry entry(machine().hosts);
  entry.thread().note_unlock();
  HostThread*& holder = machine().hosts.lock_holders[lock];
  if (holder != &entry.thread()) return;
  holder->release(machine().hosts.meetings[lock]);
  holder = nullptr;
}

using Function = void (*)();

int initialize(Function (*look_up)(const char*), int, Data*) {
  const auto set = reinterpret_cast<int (*)(int, Function)>(look_up("ompt_set_callback"));
  const auto follow = [set](Callback event, auto* function) {
    set(event, reinterpret_cast<Function>(function));
  };
  follow(on_parallel_begin, parallel_begin);
  follow(on_parallel_end, parallel_end);
  follow(on_implicit_task, implicit_task);
  follow(on_sync_region, sync_region);
  follow(on_sync_region_wait, sync_region_wait);
  follow(on_task_create, task_create);
  follow(on_task_schedule, task_schedule);
  follow(on_mutex_acquire, mutex_acquire);
  follow(on_mutex_acquired, mutex_acquired);
  follow(on_mutex_released, mutex_released);
  return 1;
}

struct Tool {
  decltype(&initialize) start;
  void (*finish)(Data*);
  Data data;
};

}  // namespace

MANYGPU_EXPORT void* ompt_start_tool(unsigned /*version*/, const char* /*library*/) {
  static Tool tool{initialize, [](Data*) {}, {}};
  return &tool;
}
