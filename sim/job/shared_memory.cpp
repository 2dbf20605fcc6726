#include "job/shared_memory.hpp"

#include <algorithm>
#include <limits>

#include "checks/communication.hpp"
#include "checks/unwritten_reads.hpp"
#include "support/text.hpp"

namespace manygpu::sim {
namespace {

// An access comes after whatever has changed since the one before it.
enum class Record : std::uint8_t { activity, clock, access };

struct AccessInTransit {
  std::size_t offset = 0;
  std::size_t bytes = 0;
  std::uint32_t number = 0;
  Tick tick = 0;
  std::uint32_t thread = 0;
  Style style = Style::plain;
  bool writes = false;
};

// Pages that were never written take no memory, and should take none in the file.
void copy_into(const SharedFile& file, const Allocation& allocation) {
  const std::string_view all(reinterpret_cast<const char*>(pointer_to(allocation.base)),
                             allocation.bytes);
  const std::string blank(page_bytes, '\0');
  for (std::size_t offset = 0; offset < all.size(); offset += page_bytes) {
    const std::string_view page = all.substr(offset, page_bytes);
    if (!blank.starts_with(page)) file.write(offset, page);
  }
}

}  // namespace

SharedMemory::SharedMemory(Job& job, Translator& translator, Post& post,
                           const HostOrder& host_order, Findings& findings, RaceCheck& races)
    : job_(job),
      translator_(translator),
      post_(post),
      host_order_(host_order),
      findings_(findings),
      races_(races) {
  races.tell_owners_through([this](auto&&... access) { log_access(access...); });
  post.on(Topic::accesses, [this](Process from, Reader& in) { check_accesses(from, in); });
  post.on(Topic::signals, [this](Process from, Reader& in) { get_signals(from, in); });
  post.on(Topic::memory_request, [this](Process from, Reader& in) {
    const auto number = in.get<std::uint32_t>();
    answer(from, number, std::string(in.get_text()));
  });
}

void SharedMemory::forget() {
  mapped_.clear();
  ever_offered_.clear();
  files_.clear();
  unjudged_.clear();
}

// ---- Sharing ----

void SharedMemory::offer(Allocation& allocation) {
  if (allocation.sharing != nullptr) return;
  const SharedFile& file = *(files_[allocation.number] = SharedFile::create(allocation.bytes));
  copy_into(file, allocation);
  file.map(pointer_to(allocation.base), allocation.bytes);
  allocation.sharing = std::make_unique<Sharing>(Sharing{job_.self(), allocation.number});
  mapped_[{job_.self(), allocation.number}] = ever_offered_[allocation.number] = &allocation;
}

std::string SharedMemory::request(Process owner, std::uint32_t number) {
  std::string box = text("memory ", requests_++);
  post_.send(owner, Topic::memory_request, Writer().put(number).put_text(box));
  return box;
}

void SharedMemory::answer(Process to, std::uint32_t number, const std::string& box) {
  MomentOfRun allocated{};
  Offer offer;
  if (const auto file = files_.find(number); file != files_.end()) {
    const Allocation& allocation = *ever_offered_.at(number);
    allocated.witness.side.site = allocation.site;
    offer = {file->second->number(), allocation.bytes, job_.location_of(allocation.gpu)};
  }
  host_order_.publish();
  post_.post(to, box, std::make_shared<const MomentOfRun>(allocated), Writer().put(offer).bytes);
}

bool SharedMemory::map(Allocation& mirror, Process owner, std::uint32_t number,
                       const Offer& offer) {
  const std::unique_ptr<SharedFile> file = SharedFile::open(owner, offer.file);
  if (file == nullptr || file->size() != mirror.bytes) return false;
  file->map(pointer_to(mirror.base), mirror.bytes);
  mirror.sharing = std::make_unique<Sharing>(Sharing{owner, number, job_.number_of(owner)});
  mirror.shadow.forbid_short_ways();
  mapped_[{owner, number}] = &mirror;
  return true;
}

Allocation* SharedMemory::mirror_of(Process owner, std::uint32_t number) const {
  const auto found = mapped_.find({owner, number});
  return found == mapped_.end() ? nullptr : found->second;
}

void SharedMemory::release(Allocation& allocation) {
  mapped_.erase({allocation.sharing->owner, allocation.sharing->number});
  if (!allocation.is_mirror()) files_.erase(allocation.number);
}

// ---- Taking turns ----

SharedMemory::Turn::Turn(SharedMemory& memory, bool has_work) {
  if (!has_work || !memory.is_in_use()) return;
  const auto takes_all = [&] {
    locks_.clear();
    return std::ranges::all_of(memory.job_.members(), [this](const auto& member) {
      SharedMutex& turn = member.second->profile().turn;
      return turn.try_lock_briefly() && locks_.emplace_back(turn, std::adopt_lock).owns_lock();
    });
  };
  // Whoever has the turn may have found a mistake, and then never gives it back.
  while (!takes_all()) memory.post_.collect();
}

void SharedMemory::publish(bool is_news) {
  for (const auto& [owner, log] : std::exchange(logs_, {})) {
    post_.send(owner, Topic::accesses, log.letter, is_news);
    unjudged_[owner].clear();
  }
  if (!is_in_use()) return;

  Writer signals;
  put_signals(signals);
  if (signals.bytes.empty()) return;
  post_.send_to_others(
      Topic::signals, [&](Writer& out, Process) { out = signals; }, is_news);
}

// An owner reads its letters in order, so the answer to any request will do.
bool SharedMemory::is_all_judged() {
  for (auto& [owner, box] : unjudged_) {
    if (box.empty()) box = request(owner, 0);
  }
  std::erase_if(unjudged_, [this](const auto& asked) {
    const auto& [owner, box] = asked;
    if (post_.letters_in(box).empty()) return !job_.find(owner)->is_alive();
    post_.take(box, 0);
    return true;
  });
  return unjudged_.empty();
}

// ---- Accesses ----

void SharedMemory::log_access(const Allocation& mirror, const Access& access, Stamp stamp,
                              const Viewpoint& view) {
  const Process owner = mirror.sharing->owner;
  Log& log = logs_[owner];
  const bool repeats = stamp == log.last_stamp && access.address == log.last_address;
  if (repeats && access.style != Style::plain) return;
  log.last_stamp = stamp;
  log.last_address = access.address;

  Writer& out = log.letter;
  if (std::exchange(log.activity, view.actor.activity) != view.actor.activity) {
    translator_.put_witness(out.put(Record::activity), owner,
                            translator_.witness_of({"", 0, view.actor.activity}));
  }
  for (std::size_t level = 0; level < view.clocks.size(); ++level) {
    const Clock* known = view.clocks.at(level);
    Writer clock;
    translator_.put_clock(clock, known != nullptr ? *known : Clock());
    if (clock.bytes == log.clocks.at(level)) continue;
    out.put(Record::clock).put(level).bytes += clock.bytes;
    log.clocks.at(level) = std::move(clock.bytes);
  }
  out.put(Record::access);
  out.put(AccessInTransit{access.address - mirror.base, access.bytes, mirror.sharing->number,
                          stamp.tick(), stamp.thread(), stamp.style(), access.writes});
  translator_.put_actor(out, view.actor);
  translator_.put_site(out, owner, stamp.site());
}

void SharedMemory::check_accesses(Process from, Reader& in) {
  ActivityId activity = 0;
  std::array<Clock, 3> clocks;
  std::map<Tick, Tick> ticks;  // From the sender's to this process's.
  while (!in.at_end()) {
    const auto record = in.get<Record>();
    if (record == Record::activity) {
      activity = translator_.side_of(translator_.get_witness(in, from)).activity;
    } else if (record == Record::clock) {
      Clock& clock = clocks.at(in.get<std::size_t>());
      clock = translator_.get_clock(in);
    } else {
      const auto access = in.get<AccessInTransit>();
      Actor actor = translator_.get_actor(in, from);
      actor.activity = activity;
      actor.tick_at_home = access.tick;
      Allocation& allocation = *ever_offered_.at(access.number);
      check_access(allocation,
                   {allocation.base + access.offset, access.bytes, access.writes, access.style, 0},
                   translator_.get_site(in, from),
                   {.actor = actor,
                    .tick = &ticks[access.tick],
                    .thread = access.thread,
                    .clocks = {clocks.data(), &clocks[1], &clocks[2]}});
    }
  }
}

void SharedMemory::check_access(Allocation& allocation, const Access& access, Site site,
                                const Viewpoint& view) {
  if (!findings_.checking()) return;
  const auto side = [&] { return races_.side_in(view, verb(access), site); };
  if (allocation.freed) return report_use_after_owners_free(findings_, allocation, side());
  if (!races_.check(allocation, access, site, view) && !access.writes)
    suspect_unwritten_read(findings_, allocation, access.address, side());
}

// ---- Signals ----

void SharedMemory::put_signals(Writer& out) const {
  for (const auto& [key, allocation] : mapped_) {
    for (const std::size_t offset : std::exchange(allocation->sharing->signalled, {})) {
      const Channel& channel = allocation->channels.at(offset);
      const auto is_own = [](const Channel::Release& each) { return !is_strangers(each.by.agent); };
      out.put(key.first).put(key.second).put(offset).put(channel.signal.time);
      out.put(std::ranges::count_if(channel.releases(), is_own));
      for (const Channel::Release& release : channel.releases()) {
        if (!is_own(release)) continue;
        translator_.put_actor(out.put(release.reach), release.by);
        translator_.put_clock(out, release.clock ? *release.clock.get() : Clock());
      }
    }
  }
}

void SharedMemory::get_signals(Process from, Reader& in) {
  constexpr ActivityId nobody_here = std::numeric_limits<ActivityId>::max();
  while (!in.at_end()) {
    const auto owner = in.get<Process>();
    Allocation* allocation = mirror_of(owner, in.get<std::uint32_t>());
    const auto offset = in.get<std::size_t>();
    Channel unmapped;
    Channel& channel = allocation != nullptr ? allocation->channels[offset] : unmapped;
    channel.signal = {nobody_here, std::max(channel.signal.time, in.get<double>())};
    for (auto releases = in.get<std::ptrdiff_t>(); releases > 0; --releases) {
      const auto reach = in.get<Reach>();
      Actor by = translator_.get_actor(in, from);
      by.activity = nobody_here;
      SharedClock clock;
      clock.edit() = translator_.get_clock(in);
      channel.release(by, reach, clock);
    }
  }
}

}  // namespace manygpu::sim
