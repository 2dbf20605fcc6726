// Gathers the traces that the processes of a job wrote beside each other.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace manygpu::timeline {

// A program that ran by itself is a job of one process.
struct Job {
  std::vector<nlohmann::json> runs;          // In the order of their processes.
  std::vector<std::filesystem::path> files;  // All that were read, whichever run they are of.
  std::vector<std::string> gaps;             // For each process that is left out, why.

  // The `Job` of page/run.d.ts.
  std::string json() const;
};

// `trace` is the file of any one process. Another that is missing, or of another run, becomes a
// gap. Throws BadTrace or std::system_error, which name the file, if one cannot be used.
Job read_job(const std::filesystem::path& trace);

}  // namespace manygpu::timeline
