#include "scene.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <map>
#include <stdexcept>

namespace timeline_test {
namespace {

struct ScratchFolder {
  ScratchFolder() {
    if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("cannot make " + path);
  }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::string path = testing::TempDir() + "timeline-XXXXXX";
};

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "' ";
}

Outcome run(const std::string& command) {
  const Path output = scratch("output");
  // NOLINTNEXTLINE(bugprone-command-processor): every word is quoted.
  const int status = std::system((command + " >" + shell_word(output) + "2>&1").c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, contents_of(output)};
}

}  // namespace

Path scratch(const std::string& name) {
  static const ScratchFolder folder;
  return Path(folder.path) / name;
}

std::string contents_of(const Path& file) {
  std::ifstream stream(file);
  return {std::istreambuf_iterator<char>(stream), {}};
}

const Json& trace_of(const std::string& scene, int status) {
  static std::map<std::string, Json> traces;
  Json& trace = traces[scene];
  if (!trace.is_null()) return trace;
  const Path file = scratch(scene + ".json");
  const Outcome outcome = run("MANYGPU_SIM=" + shell_word("gpus=3,trace=" + file.string()) +
                              shell_word(SCENES) + scene);
  EXPECT_EQ(outcome.status, status) << outcome.output;
  return trace = Json::parse(contents_of(file));
}

Path run_job(const std::string& scene, int status) {
  Path file = scratch(scene + ".json");
  const Outcome outcome = run("MANYGPU_SIM=" + shell_word("gpus=3,trace=" + file.string()) +
                              shell_word(LAUNCHER) + "3 " + shell_word(JOB_SCENES) + scene);
  EXPECT_EQ(outcome.status, status) << outcome.output;
  return file;
}

std::vector<Json> job_of(const std::string& scene, int processes) {
  std::vector<Json> traces(processes, trace_of(scene));
  for (int process = 0; process < processes; ++process) {
    traces[process]["otherData"]["job"] = {
        {"id", scene}, {"process", process}, {"processes", processes}};
  }
  return traces;
}

void write_job(const std::vector<Json>& traces, const Path& first) {
  std::ofstream(first) << traces.at(0);
  for (std::size_t process = 1; process < traces.size(); ++process) {
    const std::string extension = std::to_string(process) + first.extension().string();
    std::ofstream(Path(first).replace_extension(extension)) << traces[process];
  }
}

Outcome convert_file(const Path& trace, const Path& page) {
  return run(shell_word(CONVERTER) + shell_word(trace) + shell_word(page));
}

Outcome convert(const std::string& trace_text, const Path& page) {
  std::ofstream(scratch("trace.json")) << trace_text;
  return convert_file(scratch("trace.json"), page);
}

}  // namespace timeline_test
