#include "description.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <type_traits>

#include "error.hpp"

namespace manygpu::runner {
namespace {

using nlohmann::json;
using List = json::array_t;

constexpr int check_version = 5;  // The earlier versions are this one without some optional keys.
constexpr int most_gpus = 16;
constexpr int most_dimensions = 4;
constexpr double usual_points = 10;

template <typename T>
const char* type_in_words() {
  if (std::is_same_v<T, bool>) return "true or false";
  if (std::is_arithmetic_v<T>) return "a number";
  if (std::is_same_v<T, std::string>) return "text in quotes";
  if (std::is_same_v<T, json::object_t>) return "an object in braces";
  if (std::is_same_v<T, Words>) return "a list of quoted strings";
  return std::is_same_v<T, List> ? "a list in brackets" : "a list of numbers";
}

// The library's own error for a wrong type would not name the key.
template <typename T>
T field(const json& object, const std::string& key) {
  if (!object.contains(key)) throw Error(text("the key \"", key, "\" is missing"));
  try {
    return object.at(key).get<T>();
  } catch (const json::type_error&) {
    throw Error(text(key, " must be ", type_in_words<T>(), ", not ", object.at(key)));
  }
}

template <typename T>
T field(const json& object, const std::string& key, const T& if_missing) {
  return object.contains(key) ? field<T>(object, key) : if_missing;
}

int checked_exercise(int exercise, const Lesson& lesson) {
  if (exercise < 1 || exercise > lesson.exercise_count()) {
    throw Error(text("there is no ", lesson.exercise_word(), " ", exercise));
  }
  return exercise;
}

int read_exercise(const json& object, const char* key, const Lesson& lesson) {
  return checked_exercise(field<int>(object, key), lesson);
}

// A single number will do for a list of one.
std::vector<int> read_exercise_list(const json& object, const char* key, const Lesson& lesson) {
  if (field<json>(object, key).is_number()) return {read_exercise(object, key, lesson)};
  auto exercises = field<std::vector<int>>(object, key);
  for (const int exercise : exercises) checked_exercise(exercise, lesson);
  return exercises;
}

std::string read_path(const json& object, const char* key) {
  auto path = field<std::string>(object, key);
  if (!starts_with(path, "answer/") && !starts_with(path, "report/")) {
    throw Error(text("\"", path, "\" starts with neither answer/ nor report/"));
  }
  return path;
}

Requirement read_requirement(const json& object, const Run& run, const Lesson& lesson) {
  allow_only(object, {"exercise", "figure", "per", "at_least", "at_most", "equals", "within",
                      "simulator_only", "what", "why"});
  Requirement requirement;
  requirement.figure = read_path(object, "figure");
  if (object.contains("per")) requirement.per = read_path(object, "per");
  requirement.simulator_only = field(object, "simulator_only", false) ||
                               starts_with(requirement.figure, "report/") ||
                               starts_with(requirement.per, "report/");
  requirement.what = field<std::string>(object, "what");
  requirement.why = field(object, "why", run.if_wrong);
  requirement.exercises = object.contains("exercise")
                              ? std::vector{read_exercise(object, "exercise", lesson)}
                              : run.exercises;

  if (object.contains("at_least")) requirement.at_least = field<double>(object, "at_least");
  if (object.contains("at_most")) requirement.at_most = field<double>(object, "at_most");
  if (object.contains("equals") == (requirement.at_least || requirement.at_most)) {
    throw Error(text(requirement.figure, " needs either equals, or at_least and/or at_most"));
  }
  if (object.contains("equals")) {
    const auto value = field<double>(object, "equals");
    const double margin = std::abs(value * field(object, "within", 0.0));
    requirement.at_least = value - margin;
    requirement.at_most = value + margin;
  }
  return requirement;
}

// Some tools write 3 as 3.0.
bool counts_up_to(const json& value, int most) {
  return value.is_number() && value >= 1 && value <= most && value == value.get<int>();
}

int read_count(const json& object, const char* key, int most) {
  const auto count = field<json>(object, key);
  if (counts_up_to(count, most)) return count.get<int>();
  throw Error(text(key, " must be a number from 1 to ", most, ", not ", count));
}

SpeedUp read_speed_up(const json& object) {
  allow_only(object, {"at_least", "reference_seconds", "slack"});
  const auto seconds = field<std::vector<double>>(object, "reference_seconds");
  if (seconds.size() != 2 || seconds[0] <= 0 || seconds[1] <= 0) {
    throw Error("reference_seconds takes two times above 0: on one GPU, and on all");
  }
  return {field<double>(object, "at_least"), seconds[0], seconds[1],
          field<double>(object, "slack")};
}

std::set<std::string> keys_of_a_run(Kind kind) {
  std::set<std::string> keys{"name",        "gpus",     "simulator",
                             "environment", "if_wrong", "requirements"};
  if (kind == Kind::lesson) keys.insert({"exercises", "arguments", "simulator_arguments"});
  if (kind == Kind::project) keys.insert({"stage", "input", "speed_up"});
  if (kind == Kind::hunt) keys.insert("arguments");
  return keys;
}

std::vector<int> exercises_of_run(const json& object, const Lesson& lesson) {
  if (lesson.kind == Kind::hunt) return {1};
  if (lesson.kind == Kind::project) return {read_exercise(object, "stage", lesson)};
  return read_exercise_list(object, "exercises", lesson);
}

Run read_run(const json& object, const List& shared_requirements, const Lesson& lesson) {
  allow_only(object, keys_of_a_run(lesson.kind));
  Run run;
  run.name = field<std::string>(object, "name");
  run.gpus = read_count(object, "gpus", most_gpus);
  run.if_wrong = field<std::string>(object, "if_wrong");
  run.arguments = field(object, "arguments", Words());
  run.input = field(object, "input", Words());
  run.simulator = field(object, "simulator", Words());
  run.simulator_arguments = field(object, "simulator_arguments", Words());
  run.environment = field(object, "environment", Words());
  run.exercises = exercises_of_run(object, lesson);
  if (run.exercises.empty()) throw Error(text("the run \"", run.name, "\" names no exercise"));
  for (const List& list : {field(object, "requirements", List()), shared_requirements}) {
    for (const json& entry : list) run.requirements.push_back(read_requirement(entry, run, lesson));
  }
  if (object.contains("speed_up"))
    run.speed_up = read_speed_up(field<json::object_t>(object, "speed_up"));
  return run;
}

// What a speed-up is measured against. That one GPU has room for the whole problem.
Run on_one_gpu(Run run) {
  run.name += ", first on one GPU";
  run.gpus = 1;
  run.remove_setting("memory=");
  run.requirements.clear();
  run.speed_up.reset();
  return run;
}

std::vector<Run> read_runs(const List& list, const List& shared_requirements,
                           const Lesson& lesson) {
  std::vector<Run> runs;
  for (const json& entry : list) {
    const Run run = read_run(entry, shared_requirements, lesson);
    if (run.speed_up) runs.push_back(on_one_gpu(run));
    runs.push_back(run);
  }
  return runs;
}

// A check ends at the first run that fails, and must have seen all of the stages before it by then.
void sort_by_stage(Lesson& lesson) {
  if (lesson.kind != Kind::project) return;
  std::stable_sort(lesson.runs.begin(), lesson.runs.end(), [](const Run& one, const Run& other) {
    return one.exercises < other.exercises;
  });
}

Run read_unit_test(const json& object, const Lesson& lesson) {
  allow_only(object, {"exercise", "name", "gpus", "simulator", "environment", "if_wrong"});
  Run run;
  run.is_unit_test = true;
  run.exercises = {read_exercise(object, "exercise", lesson)};
  run.name = text("the unit test of exercise ", run.exercises[0]);
  if (object.contains("name")) run.name += ", " + field<std::string>(object, "name");
  run.gpus = read_count(object, "gpus", most_gpus);
  run.if_wrong = field<std::string>(object, "if_wrong");
  run.simulator = field(object, "simulator", Words());
  run.environment = field(object, "environment", Words());
  run.environment.push_back(text("MANYGPU_UNIT_TEST=", run.exercises[0]));
  return run;
}

// `what` is one of the list's entries, in a word.
Words read_choices(const json& object, const char* key, const char* what, const Words& known) {
  Words chosen = field(object, key, Words());
  for (const std::string& word : chosen) {
    if (std::count(known.begin(), known.end(), word) == 0) {
      throw Error(text("unknown ", what, " \"", word, "\"; ", key, " takes ", join(known, ", ")));
    }
  }
  return chosen;
}

Language read_language(const json& object) {
  const auto name = field<std::string>(object, "language", "cuda");
  if (name == "cuda" || name == "hip") return name == "hip" ? Language::hip : Language::cuda;
  throw Error(text("unknown language \"", name, "\"; language takes cuda or hip"));
}

void require_one_for_each_exercise(const std::vector<Run>& runs, const char* kind,
                                   const Lesson& lesson) {
  std::set<int> tested;
  for (const Run& run : runs) tested.insert(run.exercises.begin(), run.exercises.end());
  for (int exercise = 1; exercise <= lesson.exercise_count(); ++exercise) {
    if (tested.count(exercise) > 0) continue;
    throw Error(text("no ", kind, " names ", lesson.exercise_word(), " ", exercise));
  }
}

std::set<std::string> keys_of(Kind kind) {
  std::set<std::string> keys{
      "version", "edition", "title",        "core", "order", "libraries", "optional_libraries",
      "needs",   "points",  "requirements", "runs"};
  // Only CMake reads the sizes, for the tests of the solution.
  if (kind == Kind::lesson) {
    keys.insert({"exercises", "short_path", "unit_tests", "sizes", "dimensions", "divides_work",
                 "language"});
  }
  if (kind == Kind::project) keys.insert("stages");
  return keys;
}

void read_exercises(Lesson& lesson, const json& object) {
  lesson.exercises = lesson.kind == Kind::hunt
                         ? Words{"Find and fix the fault"}
                         : field<Words>(object, text(lesson.exercise_word(), "s"));
  if (lesson.exercises.empty()) throw Error(text("there is no ", lesson.exercise_word()));
  lesson.points = field(object, "points", std::vector(lesson.exercises.size(), usual_points));
  if (lesson.points.size() != lesson.exercises.size() ||
      *std::min_element(lesson.points.begin(), lesson.points.end()) < 0) {
    throw Error(text("points takes one number from 0 up for each ", lesson.exercise_word()));
  }
  if (object.contains("short_path")) {
    lesson.short_path = read_exercise_list(object, "short_path", lesson);
  }
}

void describe(Lesson& lesson, const json& object) {
  const auto version = field<json>(object, "version");
  if (!counts_up_to(version, check_version)) {
    throw Error(text("it has version ", version, ", and this program reads versions up to ",
                     check_version));
  }
  allow_only(object, keys_of(lesson.kind));
  lesson.edition = field(object, "edition", 1);
  lesson.title = field<std::string>(object, "title");
  lesson.language = read_language(object);
  lesson.core = field(object, "core", false);
  lesson.order = field(object, "order", 0);
  lesson.libraries = field(object, "libraries", Words());
  lesson.needs =
      read_choices(object, "needs", "need", {"managed", "cooperative", "counters", "mpi", "nccl"});
  lesson.optional_libraries =
      read_choices(object, "optional_libraries", "optional library", {"nccl"});
  // A lesson on MPI can use NCCL too, whether it says so or not.
  if (lesson.uses_mpi() && !lesson.links("nccl")) lesson.optional_libraries.emplace_back("nccl");
  if (lesson.is_hip() && !(lesson.libraries.empty() && lesson.optional_libraries.empty())) {
    throw Error("a lesson in HIP can have neither libraries nor MPI");
  }
  if (object.contains("dimensions")) {
    lesson.dimensions = read_count(object, "dimensions", most_dimensions);
  }
  lesson.divides_work = field(object, "divides_work", true);
  read_exercises(lesson, object);

  lesson.runs =
      read_runs(field<List>(object, "runs"), field(object, "requirements", List()), lesson);
  sort_by_stage(lesson);
  require_one_for_each_exercise(lesson.runs, "run", lesson);
  for (const json& entry : field(object, "unit_tests", List())) {
    lesson.unit_tests.push_back(read_unit_test(entry, lesson));
  }
  if (!lesson.unit_tests.empty()) {
    require_one_for_each_exercise(lesson.unit_tests, "unit test", lesson);
  }
}

// A time does not depend on the seed, so such a run is repeated for its answer only.
std::vector<Run> with_seeds(const std::vector<Run>& runs, const List& seeds) {
  std::vector<Run> repeated;
  for (const json& seed : seeds) {
    if (!seed.is_number_unsigned()) throw Error(text("the seed ", seed, " is not a whole number"));
    for (const Run& run : runs) {
      Run again = run;
      again.remove_setting("seed=");
      if (again.simulator == run.simulator) continue;
      again.name += ", with another seed";
      again.simulator.push_back(text("seed=", seed));
      again.speed_up.reset();
      repeated.push_back(again);
    }
  }
  return repeated;
}

}  // namespace

void allow_only(const json& object, const std::set<std::string>& keys) {
  if (!object.is_object()) throw Error(text("expected an object in braces, not ", object));
  for (const auto& item : object.items()) {
    if (keys.count(item.key()) > 0) continue;
    throw Error(text("unknown key \"", item.key(), "\"; here the keys are ",
                     join(Words(keys.begin(), keys.end()), ", ")));
  }
}

Lesson described(Lesson lesson) {
  const fs::path path = lesson.check();
  const std::string contents = read_text(path);
  try {
    describe(lesson, json::parse(contents));
  } catch (const std::exception& error) {
    throw Error(text(path.string(), ": ", error.what()));
  }
  return lesson;
}

void add_hidden_runs(Lesson& lesson, const json& object) {
  allow_only(object, {"runs", "seeds"});
  const List seeds = field(object, "seeds", List());
  std::vector<Run> hidden = with_seeds(lesson.runs, seeds);
  if (!lesson.outdated()) {
    if (hidden.empty() && !seeds.empty()) throw Error("there is no run with a seed to repeat");
    const List shared = field(json::parse(read_text(lesson.check())), "requirements", List());
    const std::vector<Run> own = read_runs(field(object, "runs", List()), shared, lesson);
    hidden.insert(hidden.end(), own.begin(), own.end());
  }
  for (Run& run : hidden) run.is_hidden = true;
  lesson.runs.insert(lesson.runs.end(), hidden.begin(), hidden.end());
  sort_by_stage(lesson);
}

}  // namespace manygpu::runner
