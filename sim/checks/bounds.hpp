// Bounds, alignment and lifetime.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "findings/findings.hpp"
#include "memory/allocation.hpp"

namespace manygpu::sim {

void report_out_of_bounds(Findings& findings, const Allocation& allocation, std::uintptr_t address,
                          std::size_t bytes, const Side& side);
void report_outside_local_array(Findings& findings, const MemoryNote& array, std::uintptr_t base,
                                std::uintptr_t address, std::size_t bytes, const Side& side);
void report_dead_local(Findings& findings, const Side& side);
// Where no allocation is near.
void report_wild_access(Findings& findings, std::uintptr_t address, const Side& side);

void report_foreign_local(Findings& findings, const Side& side);

// `allocation` may be null.
void report_misaligned(Findings& findings, const Allocation* allocation, std::uintptr_t address,
                       std::size_t alignment, const Side& side);

// For work that was queued before the free, this reports the missing wait.
void report_use_after_free(Findings& findings, const Allocation& allocation, const Side& side);
void report_double_free(Findings& findings, const Allocation& allocation, const Side& side);
// `allocation` may be null.
void report_invalid_free(Findings& findings, const Allocation* allocation, std::uintptr_t address,
                         const Side& side);

// The one that frees it, such as "cudaFreeHost".
const char* right_call_for(const Allocation& allocation);

}  // namespace manygpu::sim
