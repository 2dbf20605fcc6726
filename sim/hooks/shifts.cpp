// Shifts by a type's width or more. C++ leaves them undefined, and processors differ from a GPU.
#include "hooks/dispatch.hpp"

// The compiler calls this under -fsanitize=shift-exponent.
MANYGPU_EXPORT void __ubsan_handle_shift_out_of_bounds(const void* /*description*/,
                                                       std::uintptr_t value,
                                                       std::uintptr_t /*count*/) {
  using namespace manygpu::sim;
  if (!in_kernel() || value == 0) return;
  Executor& executor = machine().executor;
  executor.findings.warn_once(
      {"wide-shift",
       "a kernel shifts an integer by its width or more, or by a negative count",
       "C++ leaves the result undefined. A GPU shifts all bits out, but this processor may not, so "
       "the answers can differ. Handle that count separately, as in `n == 32 ? ~0u : (1u << n) - "
       "1`.",
       {executor.side("shifts", executor.site_of(MANYGPU_CALLER))}});
}
