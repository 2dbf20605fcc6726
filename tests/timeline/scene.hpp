// Runs the scenes of scenes.cu and manygpu-timeline, in a folder that goes at exit.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace timeline_test {

using Json = nlohmann::json;
using Path = std::filesystem::path;

struct Outcome {
  int status;
  std::string output;  // Both stdout and stderr.
};

Path scratch(const std::string& name);

std::string contents_of(const Path& file);

// On three GPUs. Each scene runs once, and must end with `status`.
const Json& trace_of(const std::string& scene, int status = 0);

// Runs a scene of job_scenes.cu as three processes, and returns the file of the first one's trace.
Path run_job(const std::string& scene, int status = 0);

// The traces of a made-up job, in which each process ran `scene`. They need no MPI.
std::vector<Json> job_of(const std::string& scene, int processes);

// Writes `first`, and beside it the other processes' files, as the simulator names them.
void write_job(const std::vector<Json>& traces, const Path& first);

Outcome convert_file(const Path& trace, const Path& page);

Outcome convert(const std::string& trace_text, const Path& page);

}  // namespace timeline_test
