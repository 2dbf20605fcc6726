#include "job/job.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "support/exit.hpp"
#include "support/text.hpp"

namespace manygpu::sim {

// ---- Members ----

void Job::open() {
  if (is_open()) return;
  std::unique_ptr<Mailbox> box = Mailbox::create();
  own_ = box.get();
  own_->profile().number = launchers_rank().value_or(-1);
  members_[self()] = std::move(box);
  publish_use();
}

void Job::forget() {
  cost_.keep_own_bookings();
  journal_.job.reset();
  members_.clear();
  own_ = nullptr;
  roster_read_ = 0;
  is_complete_ = false;
}

// Always in the same order, so that two who want them all cannot hold each other up.
std::vector<std::unique_lock<SharedMutex>> Job::lock_doors() const {
  std::vector<std::unique_lock<SharedMutex>> locks;
  locks.reserve(members_.size());
  for (const auto& [process, box] : members_) locks.emplace_back(box->profile().door);
  return locks;
}

bool Job::add(const Address& address) {
  if (members_.contains(address.process)) return false;
  std::unique_ptr<Mailbox> box = Mailbox::open(address);
  if (box == nullptr) return false;
  if (members_.size() == max_processes) {
    exit_with(ExitStatus::bad_input, text("the simulator does not support a job of more than ",
                                          max_processes, " processes"));
  }
  members_[address.process] = std::move(box);
  return true;
}

// A roster only grows, so it can be read without its lock.
bool Job::add_roster_of(const Mailbox& box) {
  const Profile& profile = box.profile();
  bool grew = false;
  for (std::size_t i = 0; i < profile.members; ++i) grew = add(profile.roster.at(i)) || grew;
  return grew;
}

bool Job::meet(const Address& address) {
  refresh();
  const auto is_member = [&] {
    const Mailbox* box = find(address.process);
    return box != nullptr && box->address().token == address.token;
  };
  if (!add(address)) return is_member();

  // The rosters may grow until all doors are locked.
  std::vector<std::unique_lock<SharedMutex>> locks;
  const auto adds_more = [this](const auto& member) { return add_roster_of(*member.second); };
  do {
    locks.clear();
    locks = lock_doors();
  } while (std::ranges::any_of(members_, adds_more));

  for (const auto& [process, box] : members_) {
    Profile& profile = box->profile();
    for (const auto& [other, other_box] : members_) {
      const auto listed = std::span(profile.roster).first(profile.members);
      if (listed.size() == max_processes ||
          std::ranges::count(listed, other, &Address::process) > 0)
        continue;
      profile.roster.at(listed.size()) = other_box->address();
      ++profile.members;
    }
    box->ring();
  }
  locks.clear();
  adapt_to_members();
  return true;
}

void Job::refresh() {
  const std::size_t listed = own_->profile().members;
  if (std::exchange(roster_read_, listed) == listed) return;
  add_roster_of(*own_);
  adapt_to_members();
}

const Mailbox* Job::find(Process process) const {
  const auto found = members_.find(process);
  return found == members_.end() ? nullptr : found->second.get();
}

void Job::place(int number, int node) {
  own_->profile().number = number;
  own_->profile().node = node;
  is_complete_ = true;
  adapt_to_members();
}

int Job::number_of(Process process) const {
  const Mailbox* box = find(process);
  const int number = box != nullptr ? box->profile().number.load() : -1;
  // The children of a launcher's process all have its number.
  const auto has_it = [number](const auto& member) {
    return member.second->profile().number == number;
  };
  if (number >= 0 && std::ranges::count_if(members_, has_it) == 1) return number;
  return static_cast<int>(std::distance(members_.begin(), members_.lower_bound(process)));
}

bool Job::is_neighbor(const Mailbox& box) const { return box.profile().node == node(); }

void Job::adapt_to_members() {
  note_move();
  if (members_.size() == 1) return;
  journal_.job = {.id = text(members_.begin()->second->address().token),
                  .process = number_of(self()),
                  .processes = static_cast<int>(members_.size())};
  Profile& keeper = std::ranges::find_if(members_, [this](const auto& member) {
                      return is_neighbor(*member.second);
                    })->second->profile();
  cost_.share_bookings(keeper.bookings, keeper.door);
}

// ---- The GPUs ----

void Job::publish_use() const {
  if (!is_open()) return;
  const std::scoped_lock lock(own_->profile().door);
  own_->profile().use = use_;
}

bool Job::open_gpu(int gpu) {
  const Places it = just(topology_.physical_number(gpu));
  const bool had_it = (use_.opened & it) != 0;
  if (!is_open() || !topology_.is_exclusive()) {
    use_.opened |= it;
    if (!had_it) publish_use();
    return true;
  }

  // Two may have opened it before they met. Then the older process keeps it.
  const auto locks = lock_doors();
  const bool is_taken = std::ranges::any_of(members_, [&](const auto& member) {
    const auto& [process, box] = member;
    return (process < self() || !had_it) && is_neighbor(*box) &&
           (box->profile().use.opened & it) != 0 && box->is_alive();
  });
  use_.opened = is_taken ? use_.opened & ~it : use_.opened | it;
  own_->profile().use = use_;
  return !is_taken;
}

void Job::close_gpu(int gpu) {
  use_.opened &= ~just(topology_.physical_number(gpu));
  publish_use();
}

void Job::note_memory_use(int gpu, std::size_t bytes) {
  use_.bytes.at(topology_.physical_number(gpu)) = bytes;
  publish_use();
}

std::size_t Job::memory_used_by_others(int gpu) const {
  std::size_t bytes = 0;
  for (const auto& [process, box] : members_) {
    if (box.get() == own_ || !is_neighbor(*box) || box->profile().ended) continue;
    const std::scoped_lock lock(box->profile().door);
    bytes += box->profile().use.bytes.at(topology_.physical_number(gpu));
  }
  return bytes;
}

// ---- Standstill ----

std::uint64_t Job::moves() const {
  std::uint64_t sum = 1;
  for (const auto& [process, box] : members_) sum += box->profile().moves;
  return sum;
}

// Time alone would not do: a process may have had no core, and so no look at what it waits for.
void Job::note_stall() {
  using namespace std::chrono_literals;
  constexpr std::uint32_t enough_looks = 24;
  const auto now = std::chrono::steady_clock::now();
  if (const std::uint64_t sum = moves(); std::exchange(stalled_at_, sum) != sum) {
    stalled_looks_ = 0;
    stalled_since_ = now;
  }
  if (++stalled_looks_ >= enough_looks && now - stalled_since_ > 300ms)
    own_->profile().stuck_at = stalled_at_;
}

bool Job::is_stuck() const {
  const std::uint64_t sum = moves();
  return is_open() && own_->profile().stuck_at == sum &&
         std::ranges::all_of(active_members(), [&](Process process) {
           return find(process)->profile().stuck_at == sum;
         });
}

bool Job::claim_standstill() const {
  if (!is_stuck()) return false;
  const auto locks = lock_doors();
  if (!is_stuck()) return false;
  note_move();
  return true;
}

std::vector<Process> Job::active_members() const {
  std::vector<Process> living;
  for (const auto& [process, box] : members_) {
    if (box->is_alive()) living.push_back(process);
  }
  std::vector<Process> active = living;
  for (const Process child : living) {
    const Mailbox* parent = find(find(child)->profile().parent);
    if (parent != nullptr && parent->profile().awaits_children)
      std::erase(active, parent->address().process);
  }
  return active;
}

// ---- Failure ----

bool Job::claim_failure() {
  refresh();
  const auto locks = lock_doors();
  const auto failed = [](const auto& member) { return member.second->profile().failed.load(); };
  if (std::ranges::any_of(members_, failed)) return false;
  for (const auto& [process, box] : members_) box->profile().failed = true;
  return true;
}

}  // namespace manygpu::sim
