// All that concerns the other processes of a job.
#pragma once

#include <functional>
#include <utility>

#include "execution/executor.hpp"
#include "job/ending.hpp"
#include "job/host_order.hpp"
#include "job/shared_events.hpp"
#include "job/shared_memory.hpp"

namespace manygpu::sim {

struct Partners {
  Partners(Executor& parts, Journal& journal, HostThreads& hosts, std::function<void(bool)> wake)
      : job(parts.topology, parts.cost, journal),
        translator(job, parts.topology, parts.sites, journal),
        post(job, translator, hosts, std::move(wake)),
        ending(job, translator, post, parts.findings),
        host_order(job, translator, post, hosts),
        memory(job, translator, post, host_order, parts.findings, parts.races),
        events(job, translator, post) {}

  Job job;
  Translator translator;
  Post post;
  Ending ending;
  HostOrder host_order;
  SharedMemory memory;
  SharedEvents events;
};

}  // namespace manygpu::sim
