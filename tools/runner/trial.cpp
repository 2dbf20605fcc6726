#include "trial.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <nlohmann/json.hpp>
#include <numeric>
#include <sstream>

#include "checker.hpp"
#include "error.hpp"
#include "exercises.hpp"
#include "requirement.hpp"

namespace manygpu::runner {
namespace {

using nlohmann::json;

constexpr int report_version = 1;

// The exit statuses of a lesson.
constexpr int right_answer = 0;
constexpr int bad_input = 2;
constexpr int mistake_found = 3;
constexpr int machine_unfit = 77;

// What a program printed, sorted by meaning.
struct Transcript {
  json answer;           // The object that --json prints; null if it never came to that.
  std::set<int> todos;   // Those that it reached, or lists as still in it.
  bool stopped = false;  // By a todo.
  bool unit_test_passed = false;
  std::string unit_test_fact, unit_test_advice;  // Of the first failure.
  std::string rest;
};

// The number in a line that reads <before>N<after>…
std::optional<int> number_between(const std::string& line, std::string_view before,
                                  std::string_view after) {
  if (!starts_with(line, before)) return std::nullopt;
  const std::size_t end = line.find(after, before.size());
  if (end == std::string::npos) return std::nullopt;
  return parse_number(line.substr(before.size(), end - before.size()));
}

// Sets an empty `field` to what follows the mark, and returns whether the line has the mark.
bool take_after(const std::string& line, std::string_view mark, std::string& field) {
  if (!starts_with(line, mark)) return false;
  if (field.empty()) field = line.substr(mark.size());
  return true;
}

Transcript read_transcript(const Exit& exit) {
  Transcript transcript;
  // The note goes last, where it is shown however much the program has printed around it.
  const std::string note = interruption_note(exit.errors);
  std::string errors = exit.errors;
  if (const std::size_t at = errors.find(note); at != std::string::npos)
    errors.erase(at, note.size());
  for (const std::string& line : split(text(exit.output, '\n', errors, '\n', note), '\n')) {
    // A student's own printf may have left its line unfinished.
    const std::size_t object = line.find("{\"lesson\":");
    if (object != std::string::npos) {
      transcript.answer = json::parse(line.substr(object), nullptr, /*allow_exceptions=*/false);
    } else if (const auto reached = number_between(line, "exercise ", " is open")) {
      transcript.todos.insert(*reached);
      transcript.stopped = true;
    } else if (const auto listed = number_between(line, "todo(", ") is in the program")) {
      transcript.todos.insert(*listed);
    } else if (line == "unit test passed") {
      transcript.unit_test_passed = true;
    } else if (!take_after(line, "unit test failed: ", transcript.unit_test_fact) &&
               !take_after(line, "unit test advice: ", transcript.unit_test_advice) &&
               !line.empty()) {
      transcript.rest += line + '\n';
    }
  }
  return transcript;
}

json read_report(const fs::path& path) {
  json report = json::parse(read_text(path), nullptr, /*allow_exceptions=*/false);
  if (!report.is_object() || report["version"] != report_version) {
    throw Error(text(path.string(), " is not a simulator's report of version ", report_version));
  }
  return report;
}

// As it does with warn=all. A leak makes no answer wrong.
bool only_warned_of_a_mistake(const fs::path& report) {
  const json warnings = fs::exists(report) ? read_report(report).at("warnings") : json::array();
  return std::any_of(warnings.begin(), warnings.end(),
                     [](const json& warning) { return warning.at("kind") != "leak"; });
}

// A launcher tells of a signal that ended one of its processes as a shell does, by 128 more.
Exit behind_launcher(Exit exit) {
  constexpr int signals_from = 128;
  if (exit.cause == Exit::Cause::returned && exit.code > signals_from &&
      exit.code < signals_from + NSIG) {
    exit.cause = Exit::Cause::signal;
    exit.code -= signals_from;
  }
  return exit;
}

// Why the run has no answer to judge, if it has none.
std::optional<Complaint> breakdown(const Exit& exit, const Transcript& transcript,
                                   const Lesson& lesson, const Run& run,
                                   std::chrono::seconds limit) {
  const auto because = [&](const std::string& fact, const std::string& explanation) {
    return Complaint{run.exercises, fact, explanation};
  };
  if (!exit.excess.empty()) {
    return because(text("The program was stopped, because it ", exit.excess, "."),
                   "Look for a loop that never ends, or a size that is wrong.");
  }
  if (exit.cause == Exit::Cause::time_limit) {
    return because(text("The program was stopped after ", limit.count(), " s."),
                   "Look for a loop that never ends, or a wait for something that never comes. If "
                   "the machine is merely slow, allow more, as in TIME_LIMIT=120.");
  }
  if (exit.cause == Exit::Cause::signal) {
    return because(text("The program crashed: ", strsignal(exit.code), "."), run.if_wrong);
  }
  if (exit.returned(mistake_found)) return because("The simulator found a mistake.", run.if_wrong);
  // The simulator only warns of this, since the program works as long as its messages are small.
  if (contains(transcript.rest, "[buffered-send]")) {
    return because("The program would hang unless MPI buffered its messages.",
                   "MPI_Send may wait until its message is received. If all processes send first, "
                   "none receives. Start all sends and receives, and then wait for them together.");
  }
  if (!transcript.unit_test_fact.empty()) {
    const std::string& advice = transcript.unit_test_advice;
    return because(transcript.unit_test_fact, advice.empty() ? run.if_wrong : advice);
  }
  if (lesson.kind != Kind::lesson) {
    if (exit.returned(right_answer)) return std::nullopt;
    return because(text("The program ended with status ", exit.code, "."), run.if_wrong);
  }
  if (run.is_unit_test ? !transcript.unit_test_passed || !exit.returned(right_answer)
                       : !transcript.answer.is_object()) {
    return because(text("The program ended with status ", exit.code, ", before it had an answer."),
                   run.if_wrong);
  }
  return std::nullopt;
}

// The exercises that hold the lines of the simulator's diagnosis.
std::vector<int> exercises_in_diagnosis(const json& report, const Lesson& lesson) {
  const Program program(lesson.source());
  std::set<int> exercises;
  for (const json& side : report.value("/mistakes/0/sides"_json_pointer, json::array())) {
    const json place = side.value("called_from", side);
    if (place.value("file", json()) != lesson.source().string()) continue;
    if (const auto exercise = program.exercise_at(place.at("line"))) exercises.insert(*exercise);
  }
  return {exercises.begin(), exercises.end()};
}

// The lines of a diagnosis can be innocent, as where a wait is missing elsewhere. They are the best
// evidence once each exercise has passed by itself, or if MPI was given memory of the wrong kind.
bool diagnosis_shows_cause(const json& report, const Lesson& lesson) {
  return !lesson.unit_tests.empty() ||
         (lesson.uses_mpi() && report.value("/mistakes/0/kind"_json_pointer, "") == "host-access");
}

// A hunt, or a project's checker, prints its figures in lines such as "total energy: 12.5 J" or
// "sum = 7". Of two with one name, the last counts.
json printed_figures(const std::string& output) {
  json figures = json::object();
  for (const std::string& line : split(output, '\n')) {
    const std::size_t sign = line.find_last_of(":=");
    if (sign == std::string::npos) continue;
    double value = 0;
    const bool is_number = static_cast<bool>(std::istringstream(line.substr(sign + 1)) >> value);
    figures[trimmed(line.substr(0, sign))] = is_number ? json(value) : json();
  }
  return figures;
}

// What goes before the explanation of a requirement that is not met.
std::string remark_on(const Requirement& requirement, const Lesson& lesson, const json& figures,
                      bool says_pass) {
  const std::string name = requirement.figure.substr(requirement.figure.find('/') + 1);
  if (lesson.kind != Kind::lesson && starts_with(requirement.figure, "answer/") &&
      !figures.at("answer").contains(name)) {
    return text("No line was printed that begins with \"", name, ":\". ");
  }
  if (lesson.kind == Kind::hunt) return "";
  if (lesson.kind == Kind::project) return "The answer is right, but that is not enough. ";
  return !says_pass ? "The answer is wrong. "
         : requirement.simulator_only
             ? "The program says PASS, but that is not enough. "
             : "The program prints PASS for a wrong answer: restore its check. ";
}

// The first thing that is wrong with a finished run. Later ones usually follow from it.
std::optional<Complaint> fault(const Lesson& lesson, const Run& run, const json& figures,
                               bool says_pass) {
  for (const Requirement& requirement : run.requirements) {
    if (requirement.simulator_only && !figures.contains("report")) continue;
    const std::optional<std::string> fact = shortfall(requirement, figures);
    if (!fact) continue;
    return Complaint{requirement.exercises, *fact,
                     remark_on(requirement, lesson, figures, says_pass) + requirement.why};
  }
  if (says_pass) return std::nullopt;
  return Complaint{run.exercises, "The answer is wrong.", run.if_wrong};
}

}  // namespace

Trial try_run(const Lesson& lesson, const Run& run, const Backend& backend,
              std::chrono::seconds limit, Process* started) {
  const ScratchFolder scratch(backend.scratch(lesson));
  const fs::path report = backend.report(lesson);
  fs::remove(report);
  prepare_files(lesson, run, backend);
  Exit exit =
      started != nullptr ? started->wait(limit) : execute(backend.for_check(lesson, run), limit);
  if (lesson.uses_mpi()) exit = behind_launcher(exit);
  // A HIP program that suits only one width of wavefront is itself the reason for a refusal.
  if (exit.returned(bad_input) && starts_with(exit.errors, "error: MANYGPU_SIM: ") &&
      !contains(exit.errors, "the program was compiled for")) {
    throw Error(text("the simulator refuses the settings of the run \"", run.name,
                     "\", which is not the program's fault:\n", trimmed(exit.errors)));
  }
  Transcript transcript = read_transcript(exit);

  const auto trial = [&](Trial::Result result, const Complaint& complaint = {}) {
    return Trial{result, transcript.todos, complaint, transcript.rest};
  };
  if (transcript.stopped) return trial(Trial::Result::open);
  // A simulated machine has all that its run needs, so there the fault is the program's. A job may
  // lack a launcher, or be forbidden to share a GPU.
  if (exit.returned(machine_unfit) && (!backend.simulated() || lesson.uses_mpi())) {
    return trial(Trial::Result::cannot_run);
  }
  if (auto complaint = breakdown(exit, transcript, lesson, run, limit)) {
    // An endless loop may be in any exercise, also in one that this run's answer does not show.
    if (exit.cause == Exit::Cause::time_limit && lesson.kind == Kind::lesson && !run.is_unit_test) {
      complaint->exercises.resize(lesson.exercises.size());
      std::iota(complaint->exercises.begin(), complaint->exercises.end(), 1);
    }
    if (!run.is_unit_test && exit.returned(mistake_found) && fs::exists(report)) {
      const json findings = read_report(report);
      const std::vector<int> named = exercises_in_diagnosis(findings, lesson);
      if (!named.empty() && diagnosis_shows_cause(findings, lesson)) complaint->exercises = named;
    }
    return trial(Trial::Result::failed, *complaint);
  }
  if (run.is_unit_test) return trial(Trial::Result::passed);

  json figures{{"answer", transcript.answer}};
  if (lesson.kind == Kind::hunt) figures["answer"] = printed_figures(exit.output);
  if (lesson.kind == Kind::project) {
    const Judgement judgement = judge_output(lesson, run, backend);
    if (!judgement.is_right) {
      const char* const hint = only_warned_of_a_mistake(report)
                                   ? "Begin with the simulator's first warning above. "
                                   : "";
      return trial(Trial::Result::failed,
                   {run.exercises, trimmed(judgement.words), hint + run.if_wrong});
    }
    transcript.rest.clear();  // Warnings of leaks would look like the cause of what follows.
    figures["answer"] = printed_figures(judgement.words);
  }
  if (backend.simulated()) figures["report"] = fs::exists(report) ? read_report(report) : json();
  const bool says_pass = lesson.kind != Kind::lesson ||
                         (exit.returned(right_answer) && figures["answer"]["pass"] == true);
  if (const auto complaint = fault(lesson, run, figures, says_pass)) {
    return trial(Trial::Result::failed, *complaint);
  }
  Trial passed = trial(Trial::Result::passed);
  passed.seconds = figures.value("/report/total/span_seconds"_json_pointer, 0.0);
  return passed;
}

}  // namespace manygpu::runner
