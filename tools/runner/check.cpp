#include "check.hpp"

#include <algorithm>

#include "batch.hpp"
#include "build.hpp"
#include "error.hpp"
#include "exercises.hpp"
#include "job.hpp"
#include "programs.hpp"

namespace manygpu::runner {
namespace {

// What the runs so far say about each exercise.
class Evidence {
 public:
  explicit Evidence(const Lesson& lesson) : exercises_(lesson.exercises.size()) {}

  void add(const Run& run, const Trial& trial) {
    if (trial.result == Trial::Result::cannot_run) return;
    hold(run, trial.result == Trial::Result::passed ? Standing::passed : Standing::unchecked);
    add_blame(trial);
  }

  void add_blame(const Trial& trial) {
    for (const int exercise : trial.open_exercises) hold(exercise, Standing::open);
    const std::vector<int>& blamed = trial.complaint.exercises;
    for (const int exercise : blamed) {
      hold(exercise, blamed.size() == 1 ? Standing::wrong : Standing::suspect);
    }
  }

  void add_no_verdict(const Run& run) { hold(run, Standing::unchecked); }

  std::vector<Standing> standings() const {
    std::vector<Standing> standings;
    standings.reserve(exercises_.size());
    for (const auto& exercise : exercises_) {
      standings.push_back(exercise.value_or(Standing::unchecked));
    }
    return standings;
  }

 private:
  void hold(const Run& run, Standing standing) {
    for (const int exercise : run.exercises) hold(exercise, standing);
    for (const Requirement& requirement : run.requirements) {
      for (const int exercise : requirement.exercises) hold(exercise, standing);
    }
  }

  // The most pressing standing stays, but an exercise that is not written yet cannot be wrong.
  void hold(int exercise, Standing standing) {
    if (exercise < 1 || exercise > static_cast<int>(exercises_.size())) return;
    std::optional<Standing>& held = exercises_[exercise - 1];
    if (held == Standing::open) return;
    held = standing == Standing::open ? standing : std::min(held.value_or(standing), standing);
  }

  std::vector<std::optional<Standing>> exercises_;
};

Failure failure_of(const Lesson& lesson, const Run& run, const Backend& backend,
                   const Trial& trial) {
  const std::string name = text(run.name, ", ", backend.place());
  // The program may have printed its input.
  if (run.is_hidden) return {"the instructor's run: " + name, "", "", trial.complaint, false};
  Command command = backend.by_hand(lesson, run);
  command.words.insert(command.words.begin(), command.environment.begin(),
                       command.environment.end());
  return {name, as_typed(command.words), trial.messages, trial.complaint, backend.simulated()};
}

struct Attempt {
  Build built;
  std::vector<Trial> trials;  // They count only if the program is built.
};

Attempt build_and_try(const Backend& backend, const Lesson& lesson, const Bench& bench,
                      RunningBuild* begun) {
  StrictCheck strict(lesson, backend);
  std::optional<RunningBuild> own;
  if (begun == nullptr) begun = &own.emplace(lesson, backend);
  const int slots = bench.job.empty() ? slots_for(lesson, backend, bench.cores) : 1;
  Build built = begun->finish(bench.compile_limit);
  if (built.result != Build::Result::built) return {built, {}};

  const bool last = !backend.simulated() || !bench.hardware;
  if (bench.job.empty() || !last) {
    const std::vector<Trial> trials = make_trials(lesson, backend, bench.time_limit, slots);
    return {strict.judge(built, bench.compile_limit), trials};
  }
  // A job can wait in its queue for long, so only a valid file gets one.
  built = strict.judge(built, bench.compile_limit);
  if (built.result != Build::Result::built) return {built, {}};
  return {built, make_trials_in_job(bench.job, lesson, backend, bench.time_limit)};
}

// Without an exercise's comment, the unit tests of the others cannot go round it.
bool isolates_exercises(const Lesson& lesson) {
  const Program program(lesson.source());
  for (int exercise = 1; exercise <= lesson.exercise_count(); ++exercise) {
    if (!program.find(exercise)) return false;
  }
  return true;
}

Verdict not_checked(const Lesson& lesson, const Words& reasons) {
  return {Outcome::cannot_run, Evidence(lesson).standings(), "", std::nullopt, reasons};
}

struct Skip {
  std::string run, reason;
};

// The program may have printed notes before it said why it cannot run, and the launcher after that.
std::string reason_in(const std::string& messages) {
  for (const std::string& line : split(messages, '\n')) {
    if (starts_with(line, "cannot run here: ")) return line;
  }
  return trimmed(messages);
}

// How many runs passed, and which could not be made.
Words tally(const Backend& backend, std::size_t passed, const std::vector<Skip>& skips) {
  const std::string count =
      text(passed, " of ", passed + skips.size(), " runs passed ", backend.place());
  if (skips.empty()) return {count + '.'};
  const std::string none = text("No run was completed ", backend.place(), '.');
  const auto like_first = [&](const Skip& skip) { return skip.reason == skips.front().reason; };
  if (passed == 0 && std::all_of(skips.begin(), skips.end(), like_first)) {
    return {trimmed(text(none, '\n', wrapped(skips.front().reason, 2)))};
  }
  const char* verb = skips.size() == 1 ? " was" : " were";
  Words notes{passed == 0 ? none : text(count, "; ", skips.size(), verb, " skipped.")};
  for (const Skip& skip : skips) {
    notes.push_back(trimmed(text("Skipped: ", skip.run, '\n', wrapped(skip.reason, 2))));
  }
  return notes;
}

// nvcc's message on a missing library would look like a fault of the student's file.
std::optional<std::string> lacking_library(const Backend& backend, const Lesson& lesson) {
  if (backend.simulated() || lesson.libraries.empty()) return std::nullopt;
  if (auto reason = why_left_out(lesson, backend)) return reason;
  const bool was_sought = fs::exists(backend.folder() / "flags" / (lesson.name + ".txt"));
  if (was_sought || !lesson.links("nvshmem")) return std::nullopt;
  return "NVSHMEM has not been looked for (NVSHMEM_HOME names its folder)";
}

// Whether nvcc can build for the GPUs during the simulator's check, without slowing that down.
bool can_build_meanwhile(const Lesson& lesson, const Backend& simulator, const Backend& hardware,
                         int cores) {
  constexpr int compilers = 3;  // simcc, the strict check, and nvcc
  return cores >= compilers && hardware.folder() != simulator.folder() &&
         !lacking_library(hardware, lesson);
}

// `begun` is the build for this back end, if that is under way.
Verdict check_on(const Backend& backend, const Lesson& lesson, const Bench& bench,
                 RunningBuild* begun = nullptr) {
  if (const auto reason = lacking_library(backend, lesson)) {
    return not_checked(lesson,
                       {trimmed(wrapped(text("Not run on GPUs, since ", *reason,
                                             ". To look again: make configure BACKEND=cuda"),
                                        0))});
  }
  Verdict verdict;
  Evidence evidence(lesson);
  const auto [built, trials] = build_and_try(backend, lesson, bench, begun);
  if (built.result == Build::Result::machine_failed) {
    return not_checked(
        lesson, {trimmed(built.messages), text("The program could not be built ", backend.place(),
                                               ". Your file is not the cause.")});
  }
  verdict.compiler_messages = built.messages;
  if (built.result != Build::Result::built) {
    verdict.outcome = Outcome::does_not_compile;
    verdict.standings = evidence.standings();
    return verdict;
  }

  const bool has_unit_tests = backend.simulated() && !lesson.unit_tests.empty();
  const bool isolated = isolates_exercises(lesson);
  const std::vector<Run> runs = backend.runs(lesson);
  std::size_t passed = 0;
  std::vector<Skip> skips;
  bool anything_open = false;
  std::string failed_run;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index];
    const Trial& trial = trials.at(index);
    const bool failed = trial.result == Trial::Result::failed;
    if (trial.result == Trial::Result::not_made) {
      if (!has_unit_tests) evidence.add_no_verdict(run);
    } else if (failed && verdict.failure && !isolated) {
      evidence.add_no_verdict(run);  // The first fault may be the cause of this one.
    } else if (failed && has_unit_tests) {
      evidence.add_blame(trial);
    } else {
      evidence.add(run, trial);
    }
    verdict.seconds.push_back(trial.seconds);
    if (!trial.remark.empty()) verdict.notes.push_back(trial.remark);
    anything_open |= !trial.open_exercises.empty();
    if (trial.result == Trial::Result::passed) ++passed;
    if (trial.result == Trial::Result::cannot_run) {
      skips.push_back({run.name, reason_in(trial.messages)});
    }
    if (!failed || verdict.failure) continue;
    verdict.failure = failure_of(lesson, run, backend, trial);
    failed_run = run.name;
  }
  note_failed_run(lesson, backend, failed_run);

  verdict.standings = evidence.standings();
  if (verdict.failure || anything_open) {
    if (has_unit_tests && !isolated) {
      verdict.notes = {
          "Keep the // EXERCISE comments: with them, each exercise is judged by itself."};
    }
    return verdict;
  }
  verdict.outcome = passed == 0           ? Outcome::cannot_run
                    : backend.simulated() ? Outcome::passed
                                          : Outcome::answer_only;
  verdict.notes.insert(verdict.notes.end(), built.unchecked.begin(), built.unchecked.end());
  for (const std::string& note : tally(backend, passed, skips)) verdict.notes.push_back(note);
  return verdict;
}

}  // namespace

Verdict check(const Lesson& lesson, Bench bench) {
  if (const auto reason = bench.hardware ? bench.hardware->wrong_language(lesson) : std::nullopt) {
    bench.hardware.reset();
    Verdict verdict = bench.simulator ? check(lesson, bench) : not_checked(lesson, {});
    verdict.notes.push_back(trimmed(wrapped(*reason, 0)));
    return verdict;
  }
  if (const std::optional<std::string> missing = missing_for(lesson)) {
    return not_checked(lesson, {*missing});
  }
  if (lesson.kind == Kind::project && lesson.untouched()) {
    const std::string note =
        text("There is no program yet. ", lesson.page().string(), " says what to write.");
    return {Outcome::not_passed,
            std::vector(lesson.exercises.size(), Standing::open),
            "",
            std::nullopt,
            {note}};
  }
  // `make watch` and `make 04` may be at the same program.
  const FileLock lock(fs::path("build/locks") / lesson.name);
  if (!bench.simulator && !bench.hardware) {
    throw Error("a check needs a compiler: give --simcc, --nvcc or both");
  }
  if (lesson.kind == Kind::hunt) {
    if (!bench.simulator) return not_checked(lesson, {"A bug hunt is checked on the simulator."});
    bench.hardware.reset();
  }
  if (!bench.simulator) return check_on(bench.hardware.value(), lesson, bench);

  std::optional<RunningBuild> for_gpus;
  if (bench.hardware &&
      can_build_meanwhile(lesson, *bench.simulator, *bench.hardware, bench.cores)) {
    for_gpus.emplace(lesson, *bench.hardware);
  }
  Verdict simulated = check_on(*bench.simulator, lesson, bench);
  if (simulated.outcome != Outcome::passed || !bench.hardware) return simulated;
  Verdict real = check_on(*bench.hardware, lesson, bench, for_gpus ? &*for_gpus : nullptr);
  simulated.notes.insert(simulated.notes.end(), real.notes.begin(), real.notes.end());
  const bool agrees = real.outcome == Outcome::answer_only || real.outcome == Outcome::cannot_run;
  return agrees ? simulated : real;
}

}  // namespace manygpu::runner
