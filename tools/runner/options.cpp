#include "options.hpp"

#include <cstdlib>
#include <map>
#include <regex>
#include <set>

#include "error.hpp"
#include "installation.hpp"

namespace manygpu::runner {
namespace {

int positive_number(const char* meaning, const std::string& value) {
  const std::optional<int> number = parse_number(trimmed(value));
  if (!number || *number == 0) {
    throw Error(text(meaning, " must be a whole number from 1 up, not \"", value, "\""));
  }
  return *number;
}

// The runner moves to the course's folder. A bare name is looked for on the PATH.
std::string program_path(const std::string& value) {
  return fs::path(value).has_parent_path() ? fs::absolute(value).string() : value;
}

// Not every shell expands the tilde in FROM=~/class.
fs::path users_path(const std::string& value) {
  if (value.empty()) return {};
  const char* const home = std::getenv("HOME");
  return fs::absolute(starts_with(value, "~/") && home != nullptr ? home + value.substr(1) : value);
}

// The numbers in a list such as CMake's "80-real;90". "native" has none.
Words architectures_in(const std::string& list) {
  const std::regex number(R"(\b\d{2,3}[af]?\b)");
  return {std::sregex_token_iterator(list.begin(), list.end(), number), {}};
}

Words amd_architectures_in(const std::string& list) {
  const std::regex word("[^ ;,]+");
  Words names{std::sregex_token_iterator(list.begin(), list.end(), word), {}};
  for (const std::string& name : names) {
    if (starts_with(name, "gfx")) continue;
    throw Error(text("ARCH names ", name, ", but AMD's architectures have names such as gfx90a"));
  }
  return names;
}

Kind kind_named(const std::string& name) {
  for (const Kind kind : all_kinds) {
    if (name == name_of(kind)) return kind;
  }
  throw Error(text("the kind is lesson, project or hunt, not \"", name, "\""));
}

}  // namespace

const char* const usage = R"(usage: manygpu [flags] COMMAND [LESSON] [-- ARGUMENTS...]

  check      build the lesson's main.cu, run it, and judge answer and technique
  next       name the first unfinished lesson
  hint       show the next hint
  watch      check whenever a lesson is saved
  progress   show all lessons
  marks      check the assigned lessons, and show your points
  solution   show how your file differs from the solution
  skip       fill in the exercises that are off the short path
  debug      run the failing run under gdb, stopped at the mistake
  timeline   draw a run on the simulator as an HTML page
  scaling    time the lesson on 1, 2, 4 and 8 GPUs: a table and a chart
  hardware-report
             write one file on how the solutions run on this machine's GPUs
  run        run a solution, or with no lesson those of all lessons
  profile    run the lesson under Nsight Systems
  sanitize   run the lesson under compute-sanitizer
  reset      start the lesson again, keeping the old file
  init DIR   create a new copy of the course in a new or empty folder
  class      show who is stuck where, from a folder of exports
  grade      check a folder of handed-in lessons, and give points
  trials     make the runs of a lesson that is built; it is what --job starts
  new NAME   start a lesson, a project or a hunt of your own, in this folder
  validate   check that the solution passes, and that the starter does not
  starters   regenerate the starters from the solutions
  starter F  print the starter of the solution in file F
  pages      regenerate the code and the output on the lessons' pages
  predictions
             regenerate the predictions that hardware-report uses
  handout D  write the students' copy into an empty folder
  list       print FOLDER:core|elective:EXERCISES:SHORT_PATH:NEEDS for each lesson
  markers F  print each exercise's number, its task's last line, its end's line, and its length

LESSON is 4, 04, 04_reduce or reduce, or the name of a project or a hunt. check and hint default
to the one that you are working on. The ARGUMENTS of timeline, scaling, run, profile and sanitize go to
the program.

  --course DIR      the folder that holds lessons/ (default: this one)
  --build DIR       the build folder (default: build/sim, build/cuda or build/hip)
  --simcc PATH      check answer and technique on the simulator
  --nvcc PATH       check the answer on the GPUs
  --hipcc PATH      the same for a lesson in HIP, on AMD GPUs
  --time-limit N    seconds for each run (default 20, or 300 for scaling);
                    hardware-report: for all runs together (default 480)
  --solution        scaling: time the solution, although you have edited the lesson
  --exercise N      the exercise to give a hint for, or to skip
  --arguments "..." debug: flags for the program, in place of the failing run
  --arch "80 90"    the GPUs to compile for (default: this machine's)
  --job PATH        a program that runs its arguments on a compute node
  --export PATH     progress: write it to a .json file too, or into a folder
  --student NAME    progress: your name in that file
  --from DIR        class, grade: the students' files
  --csv FILE        class, grade: the table (default: build/class.csv, build/grade.csv)
  --assignment FILE grade, marks: the lessons and their points (default: assignment.json)
  --hidden FILE     grade: runs and seeds that students do not have
  --junit FILE      grade: write JUnit XML too
  --gradescope FILE grade: --from is one student's; write Gradescope's results.json
  --jobs N          grade: checks at a time (default, and at most: the cores)
                    check: cores for parallel compilers and runs (default 1)
  --memory-limit N  grade: MiB for each program and compiler (default 2048)
  --compile-limit N grade: seconds for each compiler (default 120)
  --kind KIND       new: lesson, project or hunt (default: lesson)
  --dry-run         starters, pages, predictions: change nothing, and fail if one is out of date

example: manygpu --simcc build/sim/bin/simcc check 04
)";

const Backend& Options::backend_for_runs() const {
  if (bench.hardware) return *bench.hardware;
  if (bench.simulator) return *bench.simulator;
  throw Error("give --simcc or --nvcc");
}

Options parse_options(const Words& words) {
  Options options;
  Words operands;
  std::string architectures;
  fs::path build_folder;
  std::optional<std::chrono::seconds> time_limit;
  const std::map<std::string, fs::path*> paths{{"--export", &options.export_to},
                                               {"--from", &options.from},
                                               {"--csv", &options.csv},
                                               {"--assignment", &options.assignment},
                                               {"--hidden", &options.hidden},
                                               {"--junit", &options.junit},
                                               {"--gradescope", &options.gradescope}};
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::string& flag = *word;
    const auto value = [&] {
      if (++word == words.end()) throw Error(flag + " needs a value");
      return *word;
    };
    if (flag == "--") {
      operands.insert(operands.end(), word + 1, words.end());
      break;
    }
    if (flag == "--help") {
      operands = {"help"};
      break;
    }
    if (flag == "--course") {
      options.course = value();
    } else if (flag == "--build") {
      build_folder = value();
    } else if (paths.count(flag) > 0) {
      *paths.at(flag) = users_path(value());
    } else if (flag == "--simcc") {
      options.bench.simulator = Backend{Backend::Kind::simulator, program_path(value())};
    } else if (flag == "--nvcc") {
      options.bench.hardware = Backend{Backend::Kind::hardware, program_path(value())};
    } else if (flag == "--hipcc") {
      options.bench.hardware = Backend{Backend::Kind::amd, program_path(value())};
    } else if (flag == "--time-limit") {
      time_limit = std::chrono::seconds(positive_number("the time limit", value()));
    } else if (flag == "--exercise") {
      options.exercise = positive_number("the exercise", value());
    } else if (flag == "--arguments") {
      options.arguments = split_at_blanks(value());
    } else if (flag == "--arch") {
      architectures = value();
    } else if (flag == "--job") {
      options.bench.job = program_path(value());
    } else if (flag == "--student") {
      options.student = value();
    } else if (flag == "--jobs") {
      options.jobs = positive_number("the number of jobs", value());
    } else if (flag == "--memory-limit") {
      options.memory_limit = positive_number("the memory limit, in MiB,", value());
    } else if (flag == "--compile-limit") {
      options.compile_limit = std::chrono::seconds(positive_number("the compile limit", value()));
    } else if (flag == "--kind") {
      options.kind = kind_named(value());
    } else if (flag == "--solution") {
      options.solution = true;
    } else if (flag == "--dry-run") {
      options.dry_run = true;
    } else if (starts_with(flag, "-")) {
      throw Error(text("unknown flag \"", flag, "\". See manygpu --help"));
    } else {
      operands.push_back(flag);
    }
  }

  const std::set<std::string> take_arguments{"timeline", "scaling", "run", "profile", "sanitize"};
  if (operands.empty() || (operands.size() > 2 && take_arguments.count(operands[0]) == 0)) {
    throw Error("give one command, and at most one lesson. See manygpu --help");
  }
  options.command = operands[0];
  // Its runs are far larger than those of a check.
  if (options.command == "scaling") options.bench.time_limit = std::chrono::minutes(5);
  // That leaves two of ten minutes for the build.
  if (options.command == "hardware-report") options.bench.time_limit = std::chrono::minutes(8);
  if (time_limit) options.bench.time_limit = *time_limit;
  options.bench.cores = options.jobs.value_or(1);
  if (operands.size() > 1) options.lesson = operands[1];
  if (operands.size() > 2) options.arguments.assign(operands.begin() + 2, operands.end());
  if (!options.bench.simulator && !options.bench.hardware) {
    options.bench.simulator = own_simulator();
  }
  if (std::optional<Backend>& gpus = options.bench.hardware) {
    gpus->architectures = gpus->kind == Backend::Kind::amd ? amd_architectures_in(architectures)
                                                           : architectures_in(architectures);
    gpus->other_folder = build_folder;
  }
  if (options.bench.simulator) options.bench.simulator->other_folder = build_folder;
  return options;
}

}  // namespace manygpu::runner
