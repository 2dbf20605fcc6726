// Conversions of floating-point values to integers, which a GPU clamps.
// sim/simcc/driver/conversions.hpp says how a program comes to call these.
#include "manygpu/conversions.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>

#include "hooks/dispatch.hpp"
#include "support/text.hpp"

namespace manygpu::sim {

struct Conversion {
  double value;
  unsigned real_bits;
  unsigned integer_bits;
  bool is_signed;

  // A GPU converts to 32 or 64 bits, and a narrower type takes the low ones.
  template <typename Real>
  std::uint64_t clamped() const {
    using __manygpu::dialect::saturate;
    if (integer_bits == 64) {
      return is_signed ? saturate<std::int64_t, Real>(value) : saturate<std::uint64_t, Real>(value);
    }
    if (is_signed) return saturate<std::int32_t, Real>(value);
    return saturate<std::uint32_t, Real>(value);
  }

  std::uint64_t on_gpu() const { return real_bits == 32 ? clamped<float>() : clamped<double>(); }

  std::uint64_t on_this_processor() const {
    const volatile double unknown = value;
    if (integer_bits == 64) {
      return is_signed ? static_cast<std::int64_t>(unknown) : static_cast<std::uint64_t>(unknown);
    }
    if (is_signed) return static_cast<std::int32_t>(unknown);
    return static_cast<std::uint32_t>(unknown);
  }
};

// What the undefined-behaviour sanitizer says about a conversion.
struct SanitizedConversion {
  struct Type {
    std::uint16_t kind;
    std::uint16_t size;  // In bits; for an integer, twice their logarithm, plus 1 if it is signed.
  };

  const char* file;
  std::uint32_t line;
  std::uint32_t column;
  const Type* from;
  const Type* to;

  bool is_a_gpus() const { return (from->size == 32 || from->size == 64) && to->size / 2 <= 6; }

  Conversion of(std::uint64_t bits) const {
    const double value = from->size == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                          : std::bit_cast<double>(bits);
    return {value, from->size, 1u << to->size / 2, to->size % 2 == 1};
  }
};

// An instruction that has just converted, as the code that simcc adds describes it.
struct Truncation {
  std::uint64_t result_bits;
  std::uint64_t operand_bits;
  std::uint64_t result;
  std::uint64_t operand;
};

// The GPU's results of conversions that are out of range, until their instructions have run. The
// compiler may put other conversions, and even a barrier, between the hook and the instruction.
class PendingResults {
 public:
  void add(const void* frame, Truncation truncation) {
    // The compiler drops the instruction if it knows the result, or has no use for it.
    constexpr std::size_t most = std::size_t{1} << 16;
    if (results_.size() == most) results_.clear();
    results_.emplace(key_of(frame, truncation),
                     low_bits(truncation.result, truncation.result_bits));
  }

  void apply(const void* frame, Truncation& truncation) {
    const auto [first, end] = results_.equal_range(key_of(frame, truncation));
    if (first == end) return;
    truncation.result = first->second;
    results_.erase(first);
  }

  std::size_t size() const { return results_.size(); }

 private:
  using Key = std::array<std::uint64_t, 4>;

  static std::uint64_t low_bits(std::uint64_t word, std::uint64_t count) {
    return word & ~std::uint64_t{0} >> (64 - count);
  }

  static Key key_of(const void* frame, const Truncation& truncation) {
    return {address_of(frame), truncation.result_bits, truncation.operand_bits,
            low_bits(truncation.operand, truncation.operand_bits)};
  }

  std::multimap<Key, std::uint64_t> results_;
};

// Never destroyed, since kernels may still run while the program ends.
static PendingResults& pending_results() {
  static auto* const results = new PendingResults;
  return *results;
}

// x86-64 has only signed conversions. An `unsigned` comes from one to 64 bits, and a large
// `unsigned long` from one of the value less 2^63, whose top bit is then flipped.
static Truncation instruction_for(const Conversion& conversion) {
  constexpr std::uint64_t top_bit = std::uint64_t{1} << 63;
  const bool is_wide = conversion.integer_bits + !conversion.is_signed > 32;
  const bool is_shifted =
      conversion.integer_bits == 64 && !conversion.is_signed && conversion.value >= 0x1p63;
  const double operand = is_shifted ? conversion.value - 0x1p63 : conversion.value;
  return {is_wide ? 64u : 32u, conversion.real_bits,
          conversion.on_gpu() ^ (is_shifted ? top_bit : 0),
          conversion.real_bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(operand))
                                     : std::bit_cast<std::uint64_t>(operand)};
}

#pragma GCC visibility push(default)
extern "C" {

std::uint64_t manygpu_sim_convert(double value, unsigned real_bits, unsigned integer_bits,
                                  unsigned is_signed, std::uint64_t hosts_result) {
  if (!in_kernel()) return hosts_result;
  return Conversion{value, real_bits, integer_bits, is_signed != 0}.on_gpu();
}

#define ROUNDING(name, Integer, Real, to_whole)                                       \
  Integer manygpu_sim_##name(Real value) {                                            \
    return in_kernel() ? __manygpu::dialect::saturate<Integer, Real>(to_whole(value)) \
                       : ::name(value);                                               \
  }
#define ROUNDINGS(name)                            \
  ROUNDING(l##name, long, double, std::name)       \
  ROUNDING(l##name##f, long, float, std::name)     \
  ROUNDING(ll##name, long long, double, std::name) \
  ROUNDING(ll##name##f, long long, float, std::name)

ROUNDINGS(rint)
ROUNDINGS(round)

#undef ROUNDINGS
#undef ROUNDING

// While this is 0, the program's conversions call nothing.
std::uint64_t manygpu_sim_pending_results = 0;

void manygpu_sim_prepare_result(const SanitizedConversion* conversion, std::uint64_t bits) {
  if (!in_kernel() || !conversion->is_a_gpus()) return;
  Truncation truncation = instruction_for(conversion->of(bits));
  if (std::isnan(conversion->of(bits).value)) truncation.operand = bits;  // With its exact payload.
  pending_results().add(MANYGPU_CALLERS_FRAME, truncation);
  manygpu_sim_pending_results = pending_results().size();
}

void manygpu_sim_adjust_result(const void* frame, Truncation* truncation) {
  if (!in_kernel()) return;
  pending_results().apply(frame, *truncation);
  manygpu_sim_pending_results = pending_results().size();
}

// Where simcc cannot change the result, the program at least hears that it differs.
void __ubsan_handle_float_cast_overflow(const SanitizedConversion* description,
                                        std::uint64_t bits) {
  if (!in_kernel() || !description->is_a_gpus()) return;
  const Conversion conversion = description->of(bits);
  if (conversion.on_gpu() == conversion.on_this_processor()) return;
  Executor& executor = machine().executor;
  executor.findings.warn_once(
      {"conversion",
       text("a GPU converts ", conversion.value,
            " to a different integer than this processor does"),
       "Clamp the value first, or compile with -ccbin clang++, which gives the GPU's result.",
       {{.action = "converts",
         .site = executor.site_of(MANYGPU_CALLER),
         .activity = executor.view.actor.activity}}});
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace manygpu::sim
