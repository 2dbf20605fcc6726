#include "verdict.hpp"

#include <algorithm>
#include <iomanip>

#include "colour.hpp"

namespace manygpu::runner {
namespace {

std::string label_of(Standing standing) {
  const auto label = [](Colour colour, const char* words) {
    return painted(colour, text(std::left, std::setw(13), words));
  };
  switch (standing) {
    case Standing::wrong:
      return label(Colour::red, "wrong");
    case Standing::suspect:
      return label(Colour::red, "may be wrong");
    case Standing::open:
      return label(Colour::yellow, "open");
    case Standing::unchecked:
      return label(Colour::faint, "not checked");
    case Standing::passed:
      return label(Colour::green, "passed");
  }
  return {};
}

const char* heading_of(const Lesson& lesson) {
  return lesson.kind == Kind::project ? "Stage" : "Exercise";
}

// "Exercise 2", or "Exercise 1, 2 or 3".
std::string name_exercises(const Lesson& lesson, const std::vector<int>& exercises) {
  if (lesson.kind == Kind::hunt) return "Not fixed";
  std::string names = heading_of(lesson);
  for (const int& exercise : exercises) {
    const bool first = &exercise == &exercises.front();
    names += text(first ? " " : &exercise == &exercises.back() ? " or " : ", ", exercise);
  }
  return names;
}

// An endless loop may have printed without end. What matters is at the start or at the finish.
std::string abridged(const std::string& messages) {
  constexpr std::ptrdiff_t kept_lines = 30;
  constexpr std::size_t kept_columns = 1000;
  Words lines = split(messages, '\n');
  if (lines.size() > 2 * kept_lines) {
    lines.insert(lines.erase(lines.begin() + kept_lines, lines.end() - kept_lines), "[...]");
  }
  for (std::string& line : lines) {
    if (line.size() > kept_columns) line.replace(kept_columns, std::string::npos, " [...]");
  }
  return join(lines, "\n");
}

void print_failure(std::ostream& out, const Lesson& lesson, const Failure& failure) {
  out << painted(Colour::bold, "Failed: " + failure.run) << '\n';
  out << (failure.command.empty() ? "" : "  " + failure.command + '\n') << '\n';
  if (!failure.messages.empty()) out << abridged(failure.messages) << "\n\n";
  const Complaint& complaint = failure.complaint;
  out << painted(Colour::red, name_exercises(lesson, complaint.exercises) + ":") << ' '
      << complaint.fact << '\n'
      << wrapped(complaint.explanation, 2) << '\n';
}

bool has(const Verdict& verdict, Standing standing) {
  return std::count(verdict.standings.begin(), verdict.standings.end(), standing) > 0;
}

bool only_short_path_passed(const Lesson& lesson, const Verdict& verdict) {
  const auto passed = [&](int n) { return verdict.standings[n - 1] == Standing::passed; };
  return verdict.outcome == Outcome::not_passed && !lesson.short_path.empty() &&
         has(verdict, Standing::open) &&
         std::all_of(lesson.short_path.begin(), lesson.short_path.end(), passed);
}

std::string conclusion(const Lesson& lesson, Outcome outcome) {
  switch (outcome) {
    case Outcome::not_passed:
      return text(painted(Colour::yellow, "Not passed yet."), " Edit ", lesson.source().string(),
                  ". For help: make hint");
    case Outcome::does_not_compile:
      return text(painted(Colour::red, "Not passed: "), lesson.source().string(),
                  " does not compile. Begin with the first error above.");
    case Outcome::cannot_run:
      return painted(Colour::yellow, "Not checked:") + " this machine cannot run the lesson.";
    case Outcome::answer_only:
      return painted(Colour::green, "Right answer;") +
             " technique not checked, since that needs the simulator. Go on with: make next";
    case Outcome::passed:
      return text(painted(Colour::green, "Passed:"), " answer and technique. ",
                  lesson.kind == Kind::lesson ? "Try the page's experiment, then" : "Go on with",
                  ": make next");
  }
  return {};
}

}  // namespace

void print_verdict(std::ostream& out, const Lesson& lesson, const Verdict& verdict) {
  if (!verdict.compiler_messages.empty()) out << abridged(verdict.compiler_messages) << "\n\n";
  if (verdict.failure) print_failure(out, lesson, *verdict.failure);
  if (verdict.outcome != Outcome::does_not_compile && lesson.kind != Kind::hunt) {
    // Hardware shows neither races nor the modelled speed-up.
    const bool answers_only =
        lesson.kind == Kind::project && verdict.outcome == Outcome::answer_only;
    for (int index = 0; index < lesson.exercise_count(); ++index) {
      out << "  " << heading_of(lesson) << ' ' << index + 1 << "  "
          << (answers_only ? "right answer " : label_of(verdict.standings[index])) << ' '
          << lesson.exercises[index]
          << (lesson.on_short_path(index + 1) ? painted(Colour::faint, "  (short path)") : "")
          << '\n';
    }
    out << '\n';
  }
  if (!verdict.failure && has(verdict, Standing::open) && has(verdict, Standing::unchecked)) {
    out << "The program stops at an open exercise, so some others cannot be checked yet.\n";
  }
  if (verdict.failure && has(verdict, Standing::unchecked)) {
    out << "The check stops at the first mistake, so the exercises that were not checked may be "
           "right.\n";
  }
  if (only_short_path_passed(lesson, verdict)) {
    out << "You have finished the short path. In a workshop, you may go on to the next lesson.\n";
  }
  if (verdict.failure && verdict.failure->simulated) {
    out << "To look at this run in gdb: make debug L=" << lesson.short_name() << '\n';
  }
  for (const std::string& note : verdict.notes) out << note << '\n';
  out << conclusion(lesson, verdict.outcome) << '\n';
}

}  // namespace manygpu::runner
