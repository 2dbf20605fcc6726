#include "job.hpp"

#include <nlohmann/json.hpp>

#include "batch.hpp"
#include "json_text.hpp"
#include "programs.hpp"
#include "speed_up.hpp"

namespace manygpu::runner {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Complaint, exercises, fact, explanation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, result, open_exercises, complaint, messages, seconds,
                                   remark)

namespace {

// A cluster may print lines of its own around a job's output.
constexpr std::string_view message_mark = "manygpu-trials ";

std::vector<Trial> none_can_run(const Lesson& lesson, const Backend& backend,
                                const std::string& why) {
  return {backend.runs(lesson).size(), Trial{Trial::Result::cannot_run, {}, {}, why}};
}

}  // namespace

std::vector<Trial> make_trials(const Lesson& lesson, const Backend& backend,
                               std::chrono::seconds limit, int slots) {
  if (const auto reason = why_forbidden(lesson, lesson.source(), backend)) {
    return none_can_run(lesson, backend, "cannot run here: " + *reason);
  }
  std::vector<Trial> trials;
  std::set<int> unfinished;  // The exercises that have not passed a unit test.
  bool program_failed = false;
  const std::vector<Run> runs = backend.runs(lesson);
  std::optional<Batch> batch;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index];
    const bool pointless = run.is_unit_test ? unfinished.count(run.exercises.front()) > 0
                                            : !unfinished.empty() || program_failed;
    Trial& trial = trials.emplace_back();
    trial.result = Trial::Result::not_made;
    if (pointless) continue;
    if (slots > 1 && !(batch && batch->has(index)))
      batch.emplace(lesson, backend, runs, index, slots);
    trial = try_run(lesson, run, backend, limit, batch ? &batch->process_of(index) : nullptr);
    if (backend.simulated() && run.speed_up) judge_speed_up(run, *(trials.end() - 2), trial);
    const bool failed = trial.result == Trial::Result::failed;
    const bool open = trial.result == Trial::Result::open;
    if (!run.is_unit_test) {
      program_failed = failed || (open && lesson.kind == Kind::project);  // Stages go in order.
    } else if (failed || open) {
      unfinished.insert(run.exercises.front());
    }
  }
  return trials;
}

std::vector<Trial> make_trials_in_job(const std::string& job, const Lesson& lesson,
                                      const Backend& backend, std::chrono::seconds limit) {
  // The scheduler says on stderr why we wait, and enforces the job's time limit.
  const std::string output =
      output_of({{job, fs::read_symlink("/proc/self/exe"), backend.flag(), backend.compiler,
                  "--time-limit", text(limit.count()), "trials", lesson.name}});
  for (const std::string& line : split(output, '\n')) {
    const std::size_t mark = line.find(message_mark);
    if (mark == std::string::npos) continue;
    const auto trials = nlohmann::json::parse(line.substr(mark + message_mark.size()), nullptr,
                                              /*allow_exceptions=*/false);
    if (trials.is_array()) return trials.get<std::vector<Trial>>();
  }
  return none_can_run(lesson, backend, "The job did not finish. See above.");
}

std::string as_message(const std::vector<Trial>& trials) {
  return text(message_mark, json_text(trials));
}

}  // namespace manygpu::runner
