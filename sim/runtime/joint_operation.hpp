// A library's work in a stream that waits for partners, such as a collective.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "library/job.hpp"
#include "runtime/memory_operations.hpp"

namespace manygpu::sim {

class JointOperation final : public MemoryOperation, private Turn {
 public:
  explicit JointOperation(std::unique_ptr<JointWork> work) : work_(std::move(work)) {}

  std::optional<Side> waiting_side() const override;

 private:
  Progress run(Platform& platform) override;

  bool read(const Span& span, const Moment& call) override { return use(span, call, Use::read); }
  bool write(const Span& span, const Moment& call) override { return use(span, call, Use::write); }
  Moment moment(const Moment& call) override;
  void follow(const Moment& moment) override;
  double& time() override { return Operation::time(); }

  bool use(const Span& span, const Moment& call, Use how);

  std::unique_ptr<JointWork> work_;
  Platform* platform_ = nullptr;  // From its first step on.
  bool moved_ = false;
};

}  // namespace manygpu::sim
