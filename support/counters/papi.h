// Counters through PAPI, whose "cuda" component reads them from CUPTI in its turn.
#pragma once

#include <papi.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/text.h"
#include "support/counters/source.h"

#define PAPI_CALL(...) ::manygpu::papi::check((__VA_ARGS__), #__VA_ARGS__)

namespace manygpu::papi {

inline void check(int result, const char* call) {
  if (result != PAPI_OK) stop(kFailed, "%s\n  from %s", PAPI_strerror(result), call);
}

// The number of a component that is there and works.
inline int open_component(const char* name) {
  if (PAPI_is_initialized() == PAPI_NOT_INITED &&
      PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) {
    stop(kCannotRun, "PAPI does not start. This program was built for version %d.%d",
         PAPI_VERSION_MAJOR(PAPI_VERSION), PAPI_VERSION_MINOR(PAPI_VERSION));
  }
  const int component = PAPI_get_component_index(name);
  if (component < 0) {
    stop(kCannotRun,
         "this PAPI has no %s component. Build PAPI 7.2 or later with --with-components=%s, and "
         "give its folder to CMake as PAPI_ROOT; or use --source cupti",
         name, name);
  }
  // A component may put off its start until it is asked for an event.
  int first = PAPI_NATIVE_MASK;
  PAPI_enum_cmp_event(&first, PAPI_ENUM_FIRST, component);
  const PAPI_component_info_t* info = PAPI_get_component_info(component);
  if (info->disabled != PAPI_OK) {
    stop(kCannotRun,
         "PAPI's %s component is disabled (%s). PAPI_CUDA_ROOT must name the toolkit; or use "
         "--source cupti",
         name, info->disabled_reason);
  }
  return component;
}

// From 7.2 on, PAPI wants "a.sum.per_second" as "a.per_second:stat=sum".
inline std::string with_stat_qualifier(const std::string& name) {
  for (const char* stat : {"sum", "avg", "min", "max", "ratio", "pct", "max_rate"}) {
    const std::string part = text(".%s", stat);
    const size_t at = (name + ".").find(part + ".");
    if (at != std::string::npos) return std::string(name).erase(at, part.size()) + ":stat=" + stat;
  }
  return name;
}

// PAPI refuses a set of events that one pass cannot collect, so each metric gets a pass of its own.
// Its values are whole numbers.
class Source : public CounterSource {
 public:
  // `qualifier` follows each event's name, as ":device=0" does.
  Source(const std::string& component, std::string qualifier)
      : component_(open_component(component.c_str())),
        prefix_(component + ":::"),
        qualifier_(std::move(qualifier)) {}

  Words usual_metrics() const override { return usual_gpu_metrics(); }

  // Names only: the cuda component takes many minutes to describe all its events.
  std::vector<Metric> catalogue() const override {
    std::vector<Metric> metrics;
    int code = PAPI_NATIVE_MASK;
    for (int step = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, step, component_) == PAPI_OK;
         step = PAPI_ENUM_EVENTS) {
      char event[PAPI_HUGE_STR_LEN];
      if (PAPI_event_code_to_name(code, event) != PAPI_OK) continue;
      metrics.push_back({event + (starts_with(event, prefix_) ? prefix_.size() : 0), ""});
    }
    return metrics;
  }

  bool takes(const std::string& name) const override { return code_of(name).has_value(); }

  void select(const Words& metrics) override { metrics_ = metrics; }

  void begin_pass() override {
    const std::string& metric = metrics_[values_.size()];
    PAPI_CALL(PAPI_create_eventset(&events_));
    const std::optional<int> code = code_of(metric);
    const int added = code ? PAPI_add_event(events_, *code) : PAPI_ENOEVNT;
    require_permission(added, "PAPI_add_event", added == PAPI_EPERM);
    if (added != PAPI_OK) {
      stop(kBadInput, "PAPI cannot count %s: %s", metric.c_str(), PAPI_strerror(added));
    }
    // The cuda component turns every error of CUPTI's into PAPI_EMISC.
    const int started = PAPI_start(events_);
    require_permission(started, "PAPI_start", started == PAPI_EPERM || started == PAPI_EMISC);
    check(started, "PAPI_start");
  }

  bool end_pass() override {
    long long value = 0;
    PAPI_CALL(PAPI_stop(events_, &value));
    PAPI_CALL(PAPI_cleanup_eventset(events_));
    PAPI_CALL(PAPI_destroy_eventset(&events_));
    values_.push_back(static_cast<double>(value));
    return values_.size() == metrics_.size();
  }

  std::vector<double> read() override { return values_; }

 private:
  static void require_permission(int result, const char* call, bool refused) {
    if (!refused) return;
    stop(kCannotRun,
         "PAPI cannot start the counters, most likely because permission is missing. %s (%s gave: "
         "%s)",
         kPermissionRemedy, call, PAPI_strerror(result));
  }

  std::optional<int> code_of(const std::string& name) const {
    for (const std::string& spelling : {with_stat_qualifier(name), name}) {
      const std::string event = prefix_ + spelling + qualifier_;
      int code = 0;
      // PAPI copies names into buffers of this size.
      if (event.size() < PAPI_MAX_STR_LEN &&
          PAPI_event_name_to_code(event.c_str(), &code) == PAPI_OK) {
        return code;
      }
    }
    return {};
  }

  int component_;
  std::string prefix_, qualifier_;
  Words metrics_;
  int events_ = PAPI_NULL;
  std::vector<double> values_;
};

}  // namespace manygpu::papi
