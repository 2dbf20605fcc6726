// Runs programs without judging them: by themselves, under NVIDIA's tools, or for a timeline.
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <regex>

#include "commands/commands.hpp"
#include "course.hpp"
#include "launching.hpp"
#include "programs.hpp"
#include "student.hpp"

namespace manygpu::runner {
namespace {

int status_of(const Exit& exit) {
  return exit.code + (exit.cause == Exit::Cause::signal ? 128 : 0);
}

// With no arguments, a project or a hunt makes its example run. Each process runs under the tool.
Command start_of(const Lesson& lesson, const Backend& backend, const Words& tool,
                 const fs::path& program, Words arguments) {
  const std::optional<Run> run =
      arguments.empty() ? prepare_example(lesson, backend) : std::nullopt;
  Words words = launcher_for(lesson, run ? std::optional(run->gpus) : std::nullopt);
  if (run) arguments = backend.arguments(lesson, *run);
  words.insert(words.end(), tool.begin(), tool.end());
  words.push_back(program);
  words.insert(words.end(), arguments.begin(), arguments.end());
  if (!run) return {words};
  const Words settings = backend.by_hand(lesson, *run).environment;
  std::cerr << "This is the check's run \"" << run->name << "\":\n  "
            << trimmed(text(as_typed(settings), ' ', as_typed(words))) << '\n';
  return {words, settings};
}

// As a lesson's own program sees them, or 0.
int count_gpus(const fs::path& solution) {
  const std::string output = execute({{solution, "--size", "1", "--json"}}, no_limit).output;
  std::smatch list;
  if (!std::regex_search(output, list, std::regex(R"("devices": \[([\d,]*))"))) return 0;
  return static_cast<int>(split(list.str(1), ',').size());
}

Status run_all_lessons(const Backend& backend, Words flags) {
  std::vector<Lesson> lessons;
  for (const Lesson& lesson : all_lessons()) {
    const bool is_set_up = why_left_out(lesson, backend) || fs::exists(backend.solution(lesson));
    if (lesson.kind == Kind::lesson && is_set_up) lessons.push_back(lesson);
  }
  if (lessons.empty()) throw Error("no lesson's solution is built. Try: make run");
  std::sort(lessons.begin(), lessons.end(),
            [](const Lesson& one, const Lesson& other) { return one.name < other.name; });

  // One rank per GPU is the default, but on a single GPU that would leave nothing to split.
  const int gpus = flags.empty() ? count_gpus(backend.solution(lessons.front())) : 0;
  if (gpus == 1) {
    flags = {"--gpus", "4"};
    std::cout << "There is one GPU, so four ranks share it.\n";
  }

  int passed = 0, skipped = 0, failed = 0, in_cuda = 0;
  for (const Lesson& lesson : lessons) {
    if (backend.kind == Backend::Kind::amd && !lesson.is_hip()) {
      ++in_cuda;  // That is nearly every lesson, so they share one line.
      continue;
    }
    std::cout << std::left << std::setw(22) << lesson.name << ' ';
    if (const std::optional<std::string> reason = why_left_out(lesson, backend)) {
      std::cout << "skipped: " << *reason << '\n';
      ++skipped;
      continue;
    }
    Command command = start_of(lesson, backend, {}, backend.solution(lesson), flags);
    if (lesson.uses_mpi() && gpus > 1) command.words.insert(command.words.begin() + 1, text(gpus));
    const Exit exit = execute(command, no_limit);
    std::string verdict;
    for (const std::string& line : split(exit.output + exit.errors, '\n')) {
      if (starts_with(line, "PASS")) verdict = line;
      if (starts_with(line, "cannot run here: ")) verdict = "skipped" + line.substr(line.find(':'));
    }
    const bool was_skipped = exit.returned(static_cast<int>(Status::cannot_run));
    if (!exit.returned(0) && !was_skipped) {
      verdict = text("FAIL with exit status ", status_of(exit), '\n', exit.output, exit.errors);
    }
    ++(exit.returned(0) ? passed : was_skipped ? skipped : failed);
    std::cout << trimmed(verdict) << '\n';
  }
  if (in_cuda > 0) {
    std::cout << "The lessons in CUDA are skipped: they need BACKEND=sim or BACKEND=cuda.\n";
  }
  std::cout << passed << " passed, " << skipped + in_cuda << " skipped, " << failed << " failed\n";
  return failed == 0 ? Status::done : Status::not_passed;
}

// NAME.json, NAME.1.html and so on, with that of process 0 first.
std::vector<fs::path> files_of_timeline(const fs::path& folder, const Lesson& lesson) {
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.stem().stem() == lesson.name) files.push_back(file);
  }
  std::sort(files.rbegin(), files.rend());
  return files;
}

bool draw(const Backend& backend, const fs::path& trace, const fs::path& page) {
  const Exit exit = execute({{backend.folder() / "bin/manygpu-timeline", trace, page}}, no_limit);
  std::cerr << exit.errors;
  return exit.returned(0);
}

}  // namespace

Status run_command(const Options& options) {
  const Backend& backend = options.backend_for_runs();
  const bool plain = options.command == "run";
  if (plain && options.lesson.empty()) return run_all_lessons(backend, options.arguments);
  if (!plain && backend.simulated()) {
    return refuse(text("make ", options.command, " needs a GPU. The simulator checks every run by ",
                       "itself, and make timeline draws one."));
  }
  if (!plain && backend.kind == Backend::Kind::amd) {
    return refuse(text("make ", options.command, " runs an NVIDIA tool. For AMD GPUs, ",
                       "ROCm has rocprof and rocgdb."));
  }
  const Lesson lesson = named_lesson(options);
  if (const auto reason = why_left_out(lesson, backend)) {
    return refuse(text(lesson.name, " is left out: ", *reason));
  }

  Words tool;
  fs::path program =
      fs::exists(lesson.solution()) ? backend.solution(lesson) : backend.program(lesson);
  if (!plain) {
    const std::string name = options.command == "profile" ? "nsys" : "compute-sanitizer";
    if (execute({{name, "--version"}}, no_limit).returned(not_started)) {
      return refuse(name + " is not on the PATH. It comes with the CUDA Toolkit.");
    }
    program = program_to_show(lesson, backend, "under " + name);
    // Each process has a profile of its own: nsys puts its id in place of %p.
    const std::string profile = text(program.filename().string(), lesson.uses_mpi() ? ".%p" : "");
    tool = split(
        name + (name == "nsys" ? " profile --trace=cuda,nvtx --stats=true --force-overwrite=true -o"
                               : " --tool memcheck --leak-check full --error-exitcode 1"),
        ' ');
    if (name == "nsys") tool.push_back(backend.folder() / profile);
  }
  const fs::path source = program == backend.program(lesson) ? lesson.source() : lesson.solution();
  if (const auto reason = why_forbidden(lesson, source, backend)) return refuse(*reason);
  build_target(program, backend);
  replace_process(start_of(lesson, backend, tool, program, options.arguments));
}

// Succeeds if there is a page, whatever became of the run.
Status timeline_command(const Options& options) {
  const Lesson lesson = named_lesson(options);
  if (!options.bench.simulator) throw Error("a timeline needs the simulator: give --simcc");
  const Backend& backend = *options.bench.simulator;
  if (const auto reason = why_left_out(lesson, backend)) {
    throw Error(text(lesson.name, " is left out: ", *reason));
  }
  const fs::path program = program_to_show(lesson, backend, "on the simulator");
  build_target(program, backend);

  const fs::path folder = path_for_setting(backend.folder() / "timeline");
  fs::create_directories(folder);
  for (const fs::path& old : files_of_timeline(folder, lesson)) fs::remove(old);
  Words settings = list_in("MANYGPU_SIM");
  settings.push_back(text("trace=", (folder / lesson.name).string(), ".json"));
  setenv("MANYGPU_SIM", join(settings, ",").c_str(), /*replace=*/1);
  const Exit exit = execute(start_of(lesson, backend, {}, program, options.arguments), no_limit);
  std::cout << exit.output << exit.errors;
  const std::string open = open_exercise_in(exit);

  // A process that crashed has left no trace, and any other's leads to the rest.
  std::vector<fs::path> traces;
  for (const fs::path& file : files_of_timeline(folder, lesson)) {
    if (!fs::is_empty(file)) traces.push_back(file);
  }
  if (traces.empty() && open.empty()) {
    std::cerr << "timeline: the run ended with status " << status_of(exit)
              << " before it wrote a trace. " << lesson.check_command()
              << " helps to find the cause.\n";
  } else if (traces.empty()) {
    std::cerr << "timeline: " << open << ", and the run ends there with nothing to draw. "
              << lesson.check_command() << " lists all that are open.\n";
  }
  if (traces.empty()) return Status::not_passed;
  const fs::path page = fs::absolute(folder / lesson.name) += ".html";
  if (!draw(backend, traces.front(), page)) return Status::bad_input;
  if (!exit.returned(0)) {
    std::cout << "The run ended with status " << status_of(exit)
              << (open.empty() ? "" : ", since " + open)
              << ". The timeline shows it up to there.\n";
  }
  std::cout << "Open " << page.string() << " in a browser.\n";

  // Processes whose MPI calls the simulator does not see are no job, and share no clock.
  for (const fs::path& trace : traces) {
    const fs::path other = fs::absolute(trace).replace_extension(".html");
    if (other == page || contains(read_text(trace), "\"job\":{")) continue;
    if (!draw(backend, trace, other)) return Status::bad_input;
    std::cout << "Another process has " << other.string() << ".\n";
  }
  return Status::done;
}

}  // namespace manygpu::runner
