#include "program.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <system_error>

namespace catalogue {
namespace {

// Runs a command, and stops it if it hangs.
Outcome execute(std::vector<std::string> command) {
  command.insert(command.begin(), {"timeout", "30"});
  std::vector<char*> arguments(command.size() + 1);
  std::transform(command.begin(), command.end(), arguments.begin(),
                 [](std::string& word) { return word.data(); });

  int ends[2] = {};
  const pid_t child = pipe(ends) == 0 ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a case");
  if (child == 0) {
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    execvp(arguments.front(), arguments.data());
    _exit(EXIT_FAILURE);
  }
  close(ends[1]);

  std::string output;
  char chunk[4096];
  for (ssize_t size = 0; (size = read(ends[0], chunk, sizeof chunk)) > 0;)
    output.append(chunk, size);
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, output, {}, {}};
}

bool ends_with(const std::string& text, const std::string& end) {
  return text.size() >= end.size() && text.compare(text.size() - end.size(), end.size(), end) == 0;
}

std::map<int, std::string> lines_of(const Listing& listing) {
  const std::string& name = listing.name;
  std::ifstream source(listing.file);
  std::map<int, std::string> lines;
  bool inside = false;
  std::string line;
  for (int number = 1; std::getline(source, line); ++number) {
    if (line == "namespace " + name + " {") inside = true;
    if (line == "}  // namespace " + name) return lines;
    if (inside) lines[number] = line;
  }
  throw std::runtime_error(listing.file + " has no namespace " + name);
}

}  // namespace

std::set<int> Listing::lines_marked(const std::string& mark) const {
  std::set<int> numbers;
  for (const auto& [number, line] : lines_of(*this)) {
    if (ends_with(line, "// " + mark)) numbers.insert(number);
  }
  return numbers;
}

std::vector<std::string> Listing::words_marked(const std::string& mark) const {
  const std::string opening = "// " + mark + " ";
  std::vector<std::string> words;
  for (const auto& [number, line] : lines_of(*this)) {
    const std::size_t at = line.find(opening);
    if (at != std::string::npos) words.push_back(line.substr(at + opening.size()));
  }
  return words;
}

nlohmann::json Outcome::findings(const char* list) const {
  nlohmann::json all = nlohmann::json::array();
  for (const nlohmann::json& each : reports) {
    for (const nlohmann::json& finding : each.at(list)) {
      if (std::find(all.begin(), all.end(), finding) == all.end()) all.push_back(finding);
    }
  }
  return all;
}

std::vector<Listing> list_cases(const std::string& program) {
  const Outcome outcome = execute({program});
  if (outcome.status != 0 || outcome.output.empty()) {
    throw std::runtime_error(program + " lists no cases: " + outcome.output);
  }
  std::vector<Listing> listings;
  std::istringstream lines(outcome.output);
  for (Listing next; std::getline(lines, next.name, '\t');) {
    std::getline(lines, next.kind, '\t');
    std::getline(lines, next.settings, '\t');
    lines >> next.processes >> std::ws;
    std::getline(lines, next.file);
    const std::string warning = "warning ";
    next.is_warning = next.kind.rfind(warning, 0) == 0;
    if (next.is_warning) next.kind.erase(0, warning.size());
    listings.push_back(next);
  }
  return listings;
}

Outcome run_with_report(const std::vector<std::string>& command, const std::string& settings) {
  const std::filesystem::path folder = "reports-" + std::to_string(getpid());
  const std::filesystem::path first = folder / "report.json";
  std::filesystem::create_directory(folder);
  setenv("MANYGPU_SIM", (settings + ",report=" + first.string()).c_str(), 1);
  Outcome outcome = execute(command);
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    auto report = nlohmann::json::parse(std::ifstream(file.path()), nullptr, false);
    if (file.path() == first) outcome.report = report;
    if (report.is_object()) outcome.reports.push_back(std::move(report));
  }
  std::filesystem::remove_all(folder);
  return outcome;
}

Outcome run_case(const std::string& program, const Listing& listing, bool mended,
                 const std::string& settings) {
  std::vector<std::string> command{program, listing.name};
  if (mended) command.emplace_back("mended");
  if (listing.processes > 1) {
    command.insert(command.begin(), {LAUNCHER, std::to_string(listing.processes)});
  }
  return run_with_report(command, settings + "," + listing.settings);
}

}  // namespace catalogue
