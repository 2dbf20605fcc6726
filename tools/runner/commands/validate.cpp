// For authors: tries a lesson as students will meet it. It never touches a student's file.
#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>

#include "colour.hpp"
#include "commands/commands.hpp"
#include "course.hpp"
#include "exercises.hpp"
#include "hints.hpp"
#include "starters.hpp"

namespace manygpu::runner {
namespace {

constexpr const char* validation_folder = "build/validate";

// Prints one line, and returns `holds`.
bool claim(bool holds, const std::string& statement) {
  std::cout << "  " << (holds ? painted(Colour::green, "yes") : painted(Colour::red, "NO ")) << "  "
            << statement << '\n';
  return holds;
}

void require_parts(const Lesson& lesson) {
  if (!fs::exists(lesson.page())) throw Error(lesson.page().string() + " is missing");
  for (int exercise = 1; exercise <= lesson.exercise_count(); ++exercise)
    read_hints(lesson, exercise);
  const Program solution(lesson.solution());
  if (solution.edition() != lesson.edition) {
    throw Error(text(lesson.solution().string(), " is of edition ", solution.edition(), ", and ",
                     lesson.check().string(), " of edition ", lesson.edition));
  }
  const std::size_t marked = solution.exercises().size();
  if (lesson.kind == Kind::lesson && marked != lesson.exercises.size()) {
    throw Error(text(lesson.solution().string(), " marks ", marked, " exercises, and ",
                     lesson.check().string(), " names ", lesson.exercises.size()));
  }
}

Lesson with_source(Lesson lesson, const fs::path& file) {
  lesson.stand_in = file;
  return lesson;
}

// The solution must get as far as all its times, even where those that are stored are far off.
Lesson without_bounds_on_time(Lesson lesson) {
  for (Run& run : lesson.runs) run.speed_up.reset();
  return lesson;
}

bool times_are_the_solutions(const Lesson& lesson, const std::vector<double>& seconds) {
  constexpr double margin = 0.05;
  bool valid = true;
  for (std::size_t index = 0; index < lesson.runs.size(); ++index) {
    const Run& run = lesson.runs[index];
    if (!run.speed_up) continue;
    const double one = seconds.at(index - 1), all = seconds.at(index);
    const bool stored = std::abs(run.speed_up->reference_on_one - one) <= margin * one &&
                        std::abs(run.speed_up->reference_on_all - all) <= margin * all;
    valid &= claim(stored, text(std::setprecision(3), "the reference_seconds of \"", run.name,
                                "\" are the solution's: [", one, ", ", all, "]"));
    valid &= claim(one / all >= run.speed_up->at_least && run.speed_up->slack >= 1 + margin,
                   text(std::setprecision(3), "its speed-up of ", one / all, " is at least ",
                        run.speed_up->at_least, ", and the slack is at least ", 1 + margin));
  }
  return valid;
}

Status validate(const Lesson& lesson, const Bench& bench) {
  std::cout << painted(Colour::bold, "Validating " + lesson.name) << '\n';
  require_parts(lesson);
  update_starter(lesson);

  const Lesson solution = with_source(without_bounds_on_time(lesson), lesson.solution());
  Verdict solved = check(solution, bench);
  if (solved.outcome == Outcome::cannot_run ||
      !claim(is_finished(solved.outcome), "the solution passes")) {
    if (solved.failure) solved.failure->simulated = false;  // make debug takes the student's file.
    std::cout << '\n';
    if (solved.failure && starts_with(solved.failure->run, "the unit test")) {
      solved.notes.push_back(text("The fault may also be in ", lesson.unit_test_source().string(),
                                  ": in a test, or in another exercise's stub."));
    }
    print_verdict(std::cout, solution, solved);
    return solved.outcome == Outcome::cannot_run ? Status::cannot_run : Status::not_passed;
  }
  std::cout << solved.compiler_messages;
  bool valid = times_are_the_solutions(lesson, solved.seconds);

  const Verdict begun = check(with_source(lesson, lesson.starter()), bench);
  const auto& standings = begun.standings;
  if (begun.outcome == Outcome::does_not_compile) {
    claim(false, "the starter compiles");
    std::cout << '\n' << begun.compiler_messages;
    return Status::not_passed;
  }
  valid &= claim(begun.outcome == Outcome::not_passed &&
                     std::count(standings.begin(), standings.end(), Standing::passed) == 0,
                 "the starter fails, and earns no points");
  return valid ? Status::done : Status::not_passed;
}

}  // namespace

Status validate_command(const Options& options) {
  Bench bench = options.bench;
  if (!bench.simulator) throw Error("validating needs the simulator: give --simcc");
  bench.simulator->other_folder = validation_folder;
  bench.hardware.reset();
  bench.job.clear();

  Status worst = Status::done;
  for (const Lesson& lesson :
       options.lesson.empty() ? all_lessons() : std::vector{find_lesson(options.lesson)}) {
    const Status status = validate(lesson, bench);
    if (status != Status::done && worst != Status::not_passed) worst = status;
  }
  if (worst == Status::done) std::cout << painted(Colour::green, "Valid.") << '\n';
  if (worst == Status::not_passed) std::cout << painted(Colour::red, "Not valid.") << '\n';
  return worst;
}

}  // namespace manygpu::runner
