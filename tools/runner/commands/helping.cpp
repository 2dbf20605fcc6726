#include <algorithm>
#include <iostream>

#include "colour.hpp"
#include "commands/commands.hpp"
#include "hints.hpp"
#include "process.hpp"
#include "student.hpp"

namespace manygpu::runner {
namespace {

// The exercise that most needs work in the file as it is now, if any does.
std::optional<int> pressing_exercise(const Lesson& lesson, const Bench& bench) {
  if (lesson.untouched()) return 1;
  if (load_progress().record_of(lesson).fingerprint != fingerprint_of(lesson.source())) {
    std::cout << "Checking " << lesson.name << " first, to see where you are.\n\n";
    check_and_record(lesson, bench);
  }
  const Record record = load_progress().record_of(lesson);
  if (is_finished(record.outcome)) return std::nullopt;
  if (record.outcome == Outcome::does_not_compile) {
    std::cout << "Your file does not compile. To see why: " << lesson.check_command() << "\n\n";
  }
  const auto& standings = record.standings;
  const auto worst = std::min_element(standings.begin(), standings.end());
  return 1 + static_cast<int>(worst - standings.begin());
}

// Counts one more hint as shown. Returns how many had been shown before.
int take_hint(const Lesson& lesson, int exercise, int steps) {
  int shown = 0;
  update_record(lesson, [&](Record& record) {
    std::vector<int>& hints = record.hints;
    hints.resize(lesson.exercises.size());
    shown = std::clamp(hints[exercise - 1], 0, steps);
    hints[exercise - 1] = std::min(shown + 1, steps);
  });
  return shown;
}

void show_hint(const Lesson& lesson, int exercise) {
  lesson.require_exercise(exercise);
  const std::vector<Hint> hints = read_hints(lesson, exercise);
  const int steps = static_cast<int>(hints.size());
  const int shown = take_hint(lesson, exercise, steps);

  const std::string subject =
      lesson.kind == Kind::hunt
          ? text(": ", lesson.title)
          : text(", ", lesson.exercise_word(), " ", exercise, ": ", lesson.exercises[exercise - 1]);
  std::cout << painted(Colour::bold, lesson.name + subject) << "\n\n";
  // Past the last step, all come again.
  for (int step = shown % steps; step < std::min(shown + 1, steps); ++step) {
    std::cout << painted(Colour::yellow,
                         text("Hint ", step + 1, " of ", steps, ": ", hints[step].title))
              << '\n'
              << hints[step].body << "\n\n";
  }
  std::cout << (shown + 1 < steps ? "Ask again for the next hint." : "That is the last hint.");
  if (lesson.exercise_count() > 1) {
    std::cout << " For another " << lesson.exercise_word()
              << ": make hint L=" << lesson.short_name()
              << " E=" << exercise % lesson.exercise_count() + 1;
  }
  std::cout << '\n';
}

}  // namespace

Status hint_command(const Options& options) {
  const Lesson lesson = as_written(current_lesson(options));
  announce_newer_edition(lesson);
  const std::optional<int> exercise =
      options.exercise ? options.exercise : pressing_exercise(lesson, options.bench);
  if (exercise) {
    show_hint(lesson, *exercise);
  } else {
    std::cout << lesson.name
              << " is finished. To read a hint anyway: make hint L=" << lesson.short_name()
              << " E=1\n";
  }
  return Status::done;
}

Status solution_command(const Options& options) {
  const Lesson lesson = as_written(named_lesson(options));
  require_solution(lesson, "Try: make hint L=" + lesson.short_name());
  // How an editor ends lines, or marks the encoding, is no difference; nor is the build line.
  const fs::path plain_copy = fs::path("build/differences") / (lesson.name + ".cu");
  write_atomically(plain_copy, read_text(lesson.source()));
  const char* const colour = colour_is_wanted() ? "--color=always" : "--color=never";
  const Exit diff =
      execute({{"diff", "--unified", "--strip-trailing-cr",
                "--ignore-matching-lines=^// *\\(nv\\|hip\\)cc ", colour, "--label",
                lesson.source(), "--label", lesson.solution(), plain_copy, lesson.solution()}},
              options.bench.time_limit);
  if (!diff.returned(0) && !diff.returned(1)) throw Error(trimmed(diff.errors));
  std::cout << (diff.returned(0) ? "Your file is the same as the solution.\n" : diff.output);
  return Status::done;
}

}  // namespace manygpu::runner
