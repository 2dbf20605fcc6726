#include "job.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "files.hpp"
#include "trace_reader.hpp"

namespace manygpu::timeline {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

// Process 0 writes run.json, process 1 run.1.json, and so on.
fs::path file_of(int process, fs::path first) {
  if (process == 0) return first;
  return first.replace_extension(std::to_string(process) + first.extension().string());
}

// The reverse, which has no answer if the file has been renamed.
std::optional<fs::path> first_file(int process, const fs::path& file) {
  const fs::path bare = fs::path(file).replace_extension();
  for (const fs::path& first : {file, bare, fs::path(bare).replace_extension(file.extension())}) {
    if (file_of(process, first) == file) return first;
  }
  return std::nullopt;
}

Json read_run(const fs::path& file, Job& job) {
  job.files.push_back(file);
  try {
    return run_in_trace(read_file(file));
  } catch (const BadTrace& error) {
    throw BadTrace(file.string() + " " + error.what());
  }
}

// Returns why not, if `file` is not what that process of the job wrote.
std::optional<std::string> add_process(int process, const fs::path& file, const Json& job_id,
                                       Job& job) {
  const std::string name = file.filename();
  if (!fs::exists(file)) return name + " is missing";
  Json run = read_run(file, job);
  if (!run.contains("job") || run["job"]["id"] != job_id) return name + " is from another run";
  if (const Json& writer = run["job"]["process"]; writer != process) {
    return name + " is the trace of process " + writer.dump();
  }
  job.runs.push_back(std::move(run));
  return std::nullopt;
}

}  // namespace

std::string Job::json() const {
  // A gap names a file, and that name need not be UTF-8.
  return Json{{"runs", runs}, {"gaps", gaps}}.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Job read_job(const fs::path& trace) {
  Job job;
  const Json given = read_run(trace, job);
  if (!given.contains("job")) {
    job.runs.push_back(given);
    return job;
  }

  const Json& member = given["job"];
  const std::optional<fs::path> first = first_file(member["process"], trace);
  int processes = member["processes"];
  for (int process = 0; process < processes; ++process) {
    std::optional<std::string> gap;
    if (process == member["process"]) {
      job.runs.push_back(given);
    } else if (first) {
      gap = add_process(process, file_of(process, *first), member["id"], job);
    } else {
      gap = "its file cannot be found, since " + trace.filename().string() + " has been renamed";
    }
    if (gap) {
      job.gaps.push_back("process " + std::to_string(process) + " is left out: " + *gap);
    } else {
      // A process that ended early may not have known of all the others.
      processes = std::max(processes, job.runs.back()["job"]["processes"].get<int>());
    }
  }
  return job;
}

}  // namespace manygpu::timeline
