// Checks a trace, and keeps what the page needs of it.
#pragma once

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

namespace manygpu::timeline {

struct BadTrace : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Returns the `Run` of page/run.d.ts. The message of a BadTrace goes on from the file's name:
// "is damaged: …".
nlohmann::json run_in_trace(const std::string& trace_json);

}  // namespace manygpu::timeline
