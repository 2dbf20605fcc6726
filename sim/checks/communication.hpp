// Mistakes in which a message, a one-sided copy, a collective or another process has a part.
#pragma once

#include <optional>

#include "findings/findings.hpp"
#include "memory/allocation.hpp"

namespace manygpu::sim {

// Nothing for any other race.
std::optional<Finding> race_with_library(const Diagnosis& words, const Allocation& allocation,
                                         const Side& earlier, const Side& later);

// `message` has yet to be waited for.
Finding race_with_open_message(const Diagnosis& words, const Side& message, const Side& use);

void report_use_after_owners_free(Findings& findings, const Allocation& allocation,
                                  const Side& use);

// A null allocation is pageable memory.
void check_buffer_of_rank(Findings& findings, const Allocation* allocation, int gpu,
                          const Side& call);

void report_wait_inside_group(Findings& findings, const Side& held, const Side& wait);

void report_unended_group(Findings& findings, const Side& held);

void report_device_memory_in_plain_mpi(Findings& findings, const Allocation& allocation,
                                       const Side& call);

}  // namespace manygpu::sim
