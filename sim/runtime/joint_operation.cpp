#include "runtime/joint_operation.hpp"

namespace manygpu::sim {

Progress JointOperation::run(Platform& platform) {
  moved_ = std::exchange(platform_, &platform) == nullptr;
  if (moved_) {
    const Latencies& latencies = platform.topology.preset().latencies;
    time() += activity().in_graph() ? latencies.kernel_node : latencies.kernel;
  }
  if (work_->step(*this)) return Progress::finished;
  return moved_ ? Progress::moved : Progress::blocked;
}

bool JointOperation::use(const Span& span, const Moment& call, Use how) {
  if (span.bytes == 0) return true;
  (how == Use::read ? activity().loaded_bytes : activity().stored_bytes) += span.bytes;
  const std::uintptr_t address = address_of(span.start);
  const Region region{address, span.bytes, span.bytes, 1, platform_->memory.find(address)};
  return touch(*platform_, region, how, call->witness.side.site).has_value();
}

Moment JointOperation::moment(const Moment& call) {
  moved_ = true;
  const Side& made = call->witness.side;
  return std::make_shared<const MomentOfRun>(
      MomentOfRun{clock(), time(),
                  platform_->partners.translator.witness_of(
                      {made.action, made.site, actor().activity, made.call})});
}

void JointOperation::follow(const Moment& moment) {
  moved_ = true;
  clock().join(moment->clock);
}

std::optional<Side> JointOperation::waiting_side() const {
  const Waiting waiting = work_->waiting();
  const Side& call = waiting.at->witness.side;
  return Side{"waits", call.site, actor().activity, call.call, {}, waiting.awaits, waiting.advice};
}

}  // namespace manygpu::sim
