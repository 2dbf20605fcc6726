#include "execution/transfers.hpp"

#include <cstring>

#include "checks/unwritten_reads.hpp"
#include "execution/atomics.hpp"
#include "execution/grid.hpp"
#include "execution/kernel_access.hpp"

namespace manygpu::sim {
namespace {

// A courier's copies take turns at being one of so many "blocks", so that a fact can be about one
// copy and yet clocks stay small.
constexpr std::uint32_t courier_slots = 16;

}  // namespace

Transfers::Courier& Transfers::courier_for(int route) {
  const auto [entry, is_new] = couriers_.try_emplace({route, executor_.view.actor.agent});
  if (is_new) entry->second.agent = executor_.history.new_agent({});
  return entry->second;
}

ActivityId Transfers::activity_for(const char* call) {
  const ActivityId kernel = executor_.view.actor.activity;
  if (!activities_.empty() && activities_.begin()->first.first != kernel) activities_.clear();
  ActivityId& id = activities_[{kernel, call}];
  if (id != 0 && journal_.activities().contains(id)) return id;
  const Activity& from = journal_[kernel];
  return id = journal_.add_uncounted({.kind = Activity::Kind::transfer,
                                      .name = call,
                                      .site = from.site,
                                      .host_thread = from.host_thread,
                                      .gpu = from.gpu,
                                      .stream = from.stream,
                                      .done = true});
}

std::optional<Receipt> Transfers::start(const Caller& caller, const OneSidedCopy& copy) {
  const std::uintptr_t code = address_of(caller.code);
  const Style style = copy.may_be_a_flag ? Style::word_copy : Style::plain;
  Access read{address_of(copy.from), copy.bytes, /*writes=*/false, Style::plain, code};
  Access write{address_of(copy.to), copy.bytes, /*writes=*/true, style, code};
  const auto reach_and_count = [this](Access& access) {
    const Target target = reach(executor_, access);
    if (target.allocation == nullptr) return target.allocation;
    target.window->count(access.bytes);
    access.address = target.address;
    return target.allocation;
  };
  Allocation* source = reach_and_count(read);
  Allocation* target = reach_and_count(write);
  std::memmove(copy.to, copy.from, copy.bytes);
  if (!executor_.checking) {
    if (copy.may_be_a_flag) vouch(write.address, {});
    return std::nullopt;
  }

  // Shared memory goes with its block, and its checks know only that block's threads.
  const auto outlasts_block = [](const Allocation* allocation) {
    return allocation != nullptr && allocation->kind != MemoryKind::shared;
  };
  const bool courier_reads = copy.holds_source && outlasts_block(source);
  if (source != nullptr && !courier_reads) record(executor_, *source, read);
  const bool courier_writes = !copy.is_immediate && outlasts_block(target);
  if (target != nullptr && !courier_writes) record(executor_, *target, write);
  if (!courier_reads && !courier_writes) {
    if (copy.may_be_a_flag) vouch(write.address, {copy.route});
    return std::nullopt;
  }

  Courier& courier = courier_for(copy.route);
  SharedClock before = executor_.block->release();
  add_fenced(before.edit(), copy.route);
  Tick tick = 0;
  const Viewpoint view{.actor = {courier.agent, activity_for(caller.call),
                                 courier.copies++ % courier_slots, executor_.view.actor.gpu},
                       .tick = &tick,
                       .clocks = {before.get()}};
  const Site site = executor_.site_of(code);
  if (courier_reads && !executor_.races.check(*source, read, site, view)) {
    suspect_unwritten_read(executor_.findings, *source, read.address,
                           executor_.races.side_in(view, "read", site));
  }
  if (courier_writes) executor_.races.check(*target, write, site, view);
  executor_.windows.shortcuts().close_all();

  const Receipt receipt{courier.agent, view.actor.block, executor_.history.now()};
  if (copy.may_be_a_flag) vouch(write.address, {copy.route, receipt});
  return receipt;
}

Tick Transfers::started_before(Agent stream) const {
  if (stream == executor_.view.actor.agent) return executor_.history.now();
  return executor_.view.clocks[0]->until(Party(stream));
}

void Transfers::add_fenced(Clock& clock, int route) const {
  for (auto each = couriers_.lower_bound({route, 0});
       each != couriers_.end() && each->first.first == route; ++each) {
    clock.learn(Party(each->second.agent), each->second.fenced_until);
  }
}

void Transfers::fence() {
  for (auto& [key, courier] : couriers_)
    courier.fenced_until = std::max(courier.fenced_until, started_before(key.second));
  kernel_fence(executor_, Reach::system, abi::Order::seq_cst);
}

void Transfers::complete() {
  for (const auto& [key, courier] : couriers_) {
    executor_.block->own_knowledge().acquired.edit().learn(Party(courier.agent),
                                                           started_before(key.second));
  }
  fence();
}

void Transfers::vouch(std::uintptr_t address, const Vouched& vouched) {
  Allocation* allocation = executor_.memory.find(address);
  if (allocation == nullptr) return;
  Channel& channel = allocation->channel_at(address);
  channel.signal = {executor_.view.actor.activity, executor_.grid->cost().settle()};
  if (!executor_.checking) return;

  SharedClock released = executor_.block->release();
  if (vouched.fenced_route) add_fenced(released.edit(), *vouched.fenced_route);
  if (const auto& receipt = vouched.receipt)
    released.edit().learn(Party(receipt->agent, receipt->slot), receipt->until);
  channel.release(executor_.view.actor, Reach::system, released);
}

}  // namespace manygpu::sim
