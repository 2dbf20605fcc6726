#include <cstdlib>
#include <iostream>

#include "build.hpp"
#include "commands/commands.hpp"
#include "job.hpp"
#include "programs.hpp"
#include "student.hpp"

namespace manygpu::runner {
namespace {

// The run that the check would show, or else the first that stops at an open exercise.
std::optional<Run> failing_run(const Lesson& lesson, const Backend& backend,
                               std::chrono::seconds limit) {
  const std::vector<Run> runs = backend.runs(lesson);
  const std::vector<Trial> trials = make_trials(lesson, backend, limit);
  for (const Trial::Result result : {Trial::Result::failed, Trial::Result::open}) {
    for (std::size_t index = 0; index < trials.size(); ++index) {
      if (trials[index].result == result) return runs[index];
    }
  }
  return std::nullopt;
}

}  // namespace

Status debug_command(const Options& options) {
  const Lesson lesson = as_written(current_lesson(options));
  if (!options.bench.simulator) throw Error("debugging needs the simulator: give --simcc");
  if (const std::optional<std::string> lack = missing_for(lesson)) throw Error(*lack);
  Backend backend = *options.bench.simulator;
  backend.for_debugger = true;
  const Build built = build(lesson, backend, options.bench.compile_limit);
  std::cout << built.messages;
  if (built.result == Build::Result::machine_failed) return Status::cannot_run;
  if (built.result != Build::Result::built) return Status::not_passed;

  std::optional<Run> run;
  if (options.arguments.empty() && std::getenv("MANYGPU_SIM") == nullptr) {
    run = failing_run(lesson, backend, options.bench.time_limit);
    std::cout << (run ? "Debugging the run that fails: " + run->name
                      : "No run of the check fails, so this is the program's default run.")
              << '\n';
  }
  if (!run && options.arguments.empty()) run = prepare_example(lesson, backend);
  if (run && lesson.kind == Kind::project) run->remove_setting("warn=");  // So gdb stops there.
  replace_process(backend.under_debugger(lesson, run, options.arguments));
}

}  // namespace manygpu::runner
