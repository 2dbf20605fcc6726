// A GPU's counters for one kernel, read inside the program. docs/counters.md describes the sources.
#pragma once

#include <omp.h>

#include <atomic>
#include <cstdlib>
#include <memory>
#include <string>

#include "support/counters/names.h"
#include "support/counters/open.h"
#include "support/counters/table.h"

namespace manygpu {

// What to count, and through what.
struct CounterChoice {
  std::string source = kUsualSource;
  Words metrics;  // empty for the source's usual ones
  bool list = false;

  void add_flags(Flags* flags) {
    flags->add_choice("--source", "what reads the counters", &source, source_names());
    flags->add("--metrics", "LIST", "measure these instead of the default metrics",
               "names separated by commas", [this](const std::string& names) {
                 metrics = split_names(names);
                 return !metrics.empty();
               });
    flags->add_switch("--list-metrics", "list the first rank's metrics", &list);
  }
};

// Counts one kernel on the current GPU, which must stay current. A GPU can watch only a few things
// at once, so the same kernel runs once for each pass, until no more are needed.
class Counters {
 public:
  explicit Counters(const CounterChoice& choice) {
    // Ranks may share a GPU, and then would count each other's kernels.
    if (omp_in_parallel() || in_use.exchange(true)) {
      stop(kFailed,
           "counters measure one rank at a time: measure the ranks one after another, on one "
           "thread");
    }
    source_ = open_source(choice.source);
    if (!source_) return;
    metrics_ = resolve_metrics(*source_, choice.metrics);
    source_->select(metrics_);
    needs_pass_ = true;
  }
  ~Counters() {
    source_.reset();
    in_use = false;
  }
  Counters(const Counters&) = delete;
  Counters& operator=(const Counters&) = delete;

  bool needs_pass() const { return needs_pass_; }

  // Both wait for the GPU, so a pass holds just what was launched between them.
  void begin_pass() {
    require(!in_pass_, "begin_pass was called twice, with no end_pass in between");
    require(needs_pass_, "begin_pass was called after the last pass: check needs_pass first");
    require(++passes_ <= kMostPasses, "the passes do not end: each must launch the same kernel");
    wait_for_gpu();
    source_->begin_pass();
    in_pass_ = true;
  }
  void end_pass() {
    require(in_pass_, "end_pass was called with no begin_pass before it");
    wait_for_gpu();
    needs_pass_ = !source_->end_pass();
    in_pass_ = false;
  }

  Readings read() {
    require(!needs_pass_, "the counters were read too early: they need another pass");
    if (source_ && readings_.empty()) {
      for (const double value : source_->read())
        readings_.push_back({metrics_[readings_.size()], value});
    }
    return readings_;
  }

 private:
  static constexpr int kMostPasses = 10'000;
  static inline std::atomic<bool> in_use{false};

  static void require(bool condition, const char* otherwise) {
    if (!condition) stop(kFailed, "%s", otherwise);
  }

  void wait_for_gpu() const {
    require(current_device() == device_, "the GPU of these counters is no longer the current one");
    CHECK(cudaDeviceSynchronize());
  }

  int device_ = current_device();
  std::unique_ptr<CounterSource> source_;
  Words metrics_;
  Readings readings_;
  int passes_ = 0;
  bool needs_pass_ = false;
  bool in_pass_ = false;
};

// Ends the program, with the reason, unless the current GPU has the chosen counters. If the list
// of metrics was asked for, it prints that and ends.
inline void require_counters(const CounterChoice& choice = {}) {
  const std::unique_ptr<CounterSource> source = open_source(choice.source);
  if (!source) {
    if (!choice.list && choice.metrics.empty()) return;
    stop(kBadInput, "--source none has no metrics to list or to pick");
  }
  if (choice.list) {
    print_catalogue(source->catalogue());
    std::exit(kPassed);
  }
  resolve_metrics(*source, choice.metrics);
}

}  // namespace manygpu
