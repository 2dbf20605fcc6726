// Waits and tests, on words of this PE.
#include <array>
#include <cstdint>
#include <optional>

#include "library/text.hpp"
#include "nvshmem/thread.hpp"

namespace __manygpu::nvshmem {

using namespace manygpu::nvshmem;

namespace {

// A number that compares, as an unsigned one, like the value in the low bytes.
std::uint64_t in_order(std::uint64_t word, Type type) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  return (word << (64 - 8 * type.bytes)) ^ (type.kind == Type::Kind::integer ? sign : 0);
}

bool compares(std::uint64_t left, int comparison, std::uint64_t right) {
  switch (comparison) {
    case NVSHMEM_CMP_EQ:
      return left == right;
    case NVSHMEM_CMP_NE:
      return left != right;
    case NVSHMEM_CMP_GT:
      return left > right;
    case NVSHMEM_CMP_LE:
      return left <= right;
    case NVSHMEM_CMP_LT:
      return left < right;
    case NVSHMEM_CMP_GE:
      return left >= right;
    default:
      abi::refuse("a comparison that is none of NVSHMEM_CMP_*");
  }
}

class Watch {
 public:
  Watch(const Caller& caller, const Condition& condition) : caller_(caller), condition_(condition) {
    if (condition.count == 0) return;
    on_pe(caller, condition.words, world().pe, "flag");
    if (condition.skipped != nullptr)
      sim::check_thread_access(caller, {condition.skipped, condition.count * sizeof(int)},
                               /*writes=*/false);
  }

  // The first word that is watched, and meets the condition or does not; or SIZE_MAX.
  std::size_t first_that(bool meets) {
    for (std::size_t index = 0; index < condition_.count; ++index) {
      if (is_watched(index) && holds_for(index) == meets) return index;
    }
    return SIZE_MAX;
  }

  bool is_watched(std::size_t index) const {
    return condition_.skipped == nullptr || condition_.skipped[index] == 0;
  }

  bool holds_for(std::size_t index) {
    const Type type = condition_.type;
    last_seen = sim::acquire_word(
        caller_, static_cast<const char*>(condition_.words) + index * type.bytes, type.bytes);
    return compares(in_order(last_seen, type), condition_.comparison,
                    in_order(condition_.value, type));
  }

  void describe_wait() {
    if (described_ == last_seen) return;
    described_ = last_seen;
    constexpr std::array signs{"==", "!=", ">", "<=", "<", ">="};
    const auto value = static_cast<std::int64_t>(condition_.value);
    sim::describe_wait(
        caller_, {sim::text("PE ", world().pe, ", for a value ", signs.at(condition_.comparison),
                            " ", value, "; it is ", last_seen),
                  "No PE will send that signal. Check its PE and its value, and that it is "
                  "sent before its sender waits."});
  }

  std::uint64_t last_seen = 0;

 private:
  const Caller& caller_;
  const Condition& condition_;
  std::optional<std::uint64_t> described_;
};

}  // namespace

std::uint64_t wait_for_all(Call call, Condition condition) {
  const auto wait = [=](const Caller& caller) {
    Watch watch(caller, condition);
    for (std::size_t index = 0; index < condition.count; ++index) {
      while (watch.is_watched(index) && !watch.holds_for(index)) watch.describe_wait();
    }
    return watch.last_seen;
  };
  if (!call.has_stream) return evaluate(call, MANYGPU_CALLER, wait);
  perform(call, MANYGPU_CALLER, wait);
  return 0;
}

int test_all(Call call, Condition condition) {
  return static_cast<int>(evaluate(call, MANYGPU_CALLER, [=](const Caller& caller) {
    return Watch(caller, condition).first_that(/*meets=*/false) == SIZE_MAX ? 1U : 0U;
  }));
}

std::size_t wait_for_any(Call call, Condition condition) {
  return evaluate(call, MANYGPU_CALLER, [=](const Caller& caller) {
    Watch watch(caller, condition);
    bool watches_any = false;
    for (std::size_t index = 0; index < condition.count; ++index)
      watches_any = watches_any || watch.is_watched(index);
    for (;; watch.describe_wait()) {
      const std::size_t found = watch.first_that(/*meets=*/true);
      if (found != SIZE_MAX || !watches_any) return found;
    }
  });
}

std::size_t test_any(Call call, Condition condition) {
  return evaluate(call, MANYGPU_CALLER, [=](const Caller& caller) {
    return Watch(caller, condition).first_that(/*meets=*/true);
  });
}

}  // namespace __manygpu::nvshmem
