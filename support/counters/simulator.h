// The simulator's own counts. They are not a GPU's, and their names say so.
#pragma once

#include <manygpu/counters.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "common/check.h"
#include "support/counters/names.h"
#include "support/counters/source.h"

namespace manygpu {

class SimulatorSource : public CounterSource {
 public:
  Words usual_metrics() const override {
    return {"sim__loads",        "sim__loads_per_warp", "sim__modelled_cycles",
            "sim__loaded_bytes", "sim__warps",          "sim__stores"};
  }

  std::vector<Metric> catalogue() const override {
    std::vector<Metric> metrics;
    for (const Formula& formula : kFormulas) metrics.push_back({formula.name, formula.meaning});
    return metrics;
  }

  // A GPU's names have the form unit__quantity too, but never the unit "sim".
  std::string advice_on(const std::string& name) const override {
    const size_t unit_end = name.find("__");
    if (unit_end == std::string::npos || find_metric({{"sim", ""}}, name.substr(0, unit_end))) {
      return {};
    }
    const std::string advice = "the simulator has no hardware metrics, only its own, named sim__*";
    const std::string base = name.substr(0, name.find('.'));
    for (const auto& [of_gpu, own] : kCounterparts) {
      if (find_metric({{of_gpu, ""}}, base)) return advice + ". The closest in meaning is " + own;
    }
    return advice;
  }

  void select(const Words& metrics) override { metrics_ = metrics; }

  void begin_pass() override { CHECK(sim::read_kernel_counts(&before_)); }

  bool end_pass() override {
    Counts after;
    CHECK(sim::read_kernel_counts(&after));
    kernels_.push_back(after.kernels - before_.kernels);
    const auto change = [&](Field field) {
      return static_cast<double>(after.*field - before_.*field);
    };
    for (size_t taken = 0; taken < kMetricsPerPass && values_.size() < metrics_.size(); ++taken) {
      const Formula& formula = formula_of(metrics_[values_.size()]);
      values_.push_back(change(formula.count) / (formula.per ? change(formula.per) : 1));
    }
    return values_.size() == metrics_.size();
  }

  std::vector<double> read() override {
    for (const size_t kernels : kernels_) require_one_kernel(kernels);
    return values_;
  }

 private:
  using Counts = sim::KernelCounts;
  using Field = std::uint64_t Counts::*;

  struct Formula {
    const char* name;
    const char* meaning;
    Field count;
    Field per;  // or null
  };

  // A limit like a GPU's, so that a program which makes too few passes fails here too.
  static constexpr size_t kMetricsPerPass = 4;

  static constexpr Formula kFormulas[] = {
      {"sim__blocks", "blocks launched", &Counts::blocks, nullptr},
      {"sim__warps", "warps launched", &Counts::warps, nullptr},
      {"sim__loads", "threads' loads from global memory", &Counts::loads, nullptr},
      {"sim__loads_per_warp", "those loads, divided by the warps", &Counts::loads, &Counts::warps},
      {"sim__loaded_bytes", "bytes in those loads", &Counts::loaded_bytes, nullptr},
      {"sim__stores", "threads' stores to global memory", &Counts::stores, nullptr},
      {"sim__stored_bytes", "bytes in those stores", &Counts::stored_bytes, nullptr},
      {"sim__shared_accesses", "threads' accesses to shared memory", &Counts::shared_accesses,
       nullptr},
      {"sim__modelled_cycles", "the cost model's cycles, summed over all multiprocessors",
       &Counts::modelled_cycles, nullptr}};

  static constexpr std::pair<const char*, const char*> kCounterparts[] = {
      {"dram__bytes_read", "sim__loaded_bytes"},
      {"dram__bytes_write", "sim__stored_bytes"},
      {"sm__ctas_launched", "sim__blocks"},
      {"sm__cycles_elapsed", "sim__modelled_cycles"},
      {"smsp__average_inst_executed_per_warp", "sim__loads_per_warp"},
      {"smsp__inst_executed", "sim__loads"},
      {"smsp__warps_launched", "sim__warps"}};

  static const Formula& formula_of(const std::string& name) {
    return *std::find_if(std::begin(kFormulas), std::end(kFormulas),
                         [&](const Formula& formula) { return name == formula.name; });
  }

  Words metrics_;
  Counts before_;
  std::vector<size_t> kernels_;  // of each pass
  std::vector<double> values_;
};

}  // namespace manygpu
