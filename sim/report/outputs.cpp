#include "report/outputs.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <optional>

#include "report/json_report.hpp"
#include "report/trace.hpp"
#include "support/exit.hpp"
#include "support/text.hpp"

namespace manygpu::sim {
namespace {

namespace fs = std::filesystem;

std::atomic<const char*> unfinished = nullptr;

std::string complaint(const char* setting, const std::string& path) {
  return text("MANYGPU_SIM: cannot write ", setting, "=", path, ": ", std::strerror(errno));
}

// Such as /dev/stdout, a pipe or a link, which a rename would replace.
bool written_in_place(const std::string& path) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  return fs::exists(status) && !fs::is_regular_file(status);
}

std::string numbered(const std::string& path, long process) {
  if (path.empty() || process <= 0 || written_in_place(path)) return path;
  return fs::path(path).replace_extension(text(process, fs::path(path).extension().string()));
}

void prepare(const char* setting, std::string& path) {
  if (path.empty()) return;
  path = numbered(fs::absolute(path), launchers_rank().value_or(0));
  const std::string needed =
      written_in_place(path) ? path : (fs::path(path).parent_path() / "").string();
  std::error_code ignored;
  const bool is_directory = fs::is_directory(path, ignored);
  if (is_directory) errno = EISDIR;
  if (is_directory || access(needed.c_str(), W_OK) != 0) {
    exit_with(ExitStatus::bad_input, complaint(setting, path));
  }
}

bool write(const char* setting, const std::string& path, std::string (*contents)(const Run&),
           const Run& run) {
  if (path.empty()) return true;
  const std::string draft = written_in_place(path) ? path : text(path, ".", getpid(), ".part");
  if (draft != path) unfinished = draft.c_str();
  std::ofstream file(draft);
  file << contents(run) << '\n';
  file.close();
  const bool written = file && (draft == path || std::rename(draft.c_str(), path.c_str()) == 0);
  unfinished = nullptr;
  if (written) return true;
  print_error(text("error: ", complaint(setting, path), "\n"));
  if (draft != path) std::remove(draft.c_str());
  return false;
}

}  // namespace

void prepare_outputs(Settings& settings) {
  prepare("report", settings.report);
  prepare("trace", settings.trace);
}

bool write_outputs(const Run& run) {
  std::fflush(stdout);
  // Without a launcher, a process learns its number only when it meets others.
  const auto& job = run.journal().job;
  const int process = job && !launchers_rank() ? job->process : 0;
  const bool reported = write("report", numbered(run.settings.report, process), json_report, run);
  if (run.journal().trace_is_cut()) print_error(run.words().of("note", note_on_cut_trace()));
  return write("trace", numbered(run.settings.trace, process), json_trace, run) && reported;
}

void remove_unfinished_output() {
  if (const char* draft = unfinished) unlink(draft);
}

}  // namespace manygpu::sim
