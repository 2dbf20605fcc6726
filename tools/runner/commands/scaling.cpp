// Times a lesson on more and more GPUs. docs/scaling.md describes it.
#include <algorithm>
#include <functional>
#include <iostream>
#include <regex>
#include <set>

#include "checker.hpp"
#include "commands/commands.hpp"
#include "programs.hpp"
#include "scaling/chart.hpp"
#include "scaling/figures.hpp"
#include "student.hpp"

namespace manygpu::runner {
namespace {

void require_fit_for_scaling(const Lesson& lesson, const Words& arguments) {
  if (lesson.kind == Kind::hunt) {
    throw Error(text("a bug hunt has one size and reports no time, so it has no scaling. To see ",
                     "what its GPUs do: make timeline L=", lesson.name));
  }
  if (lesson.kind == Kind::project && !arguments.empty()) {
    throw Error("a project is timed with the input of its check, and takes no ARGS");
  }
  for (const std::string& argument : arguments) {
    const std::string flag = argument.substr(0, argument.find('='));
    if (flag == "--gpus" || flag == "--devices") {
      throw Error(text("make scaling sets the ranks itself, so leave ", flag,
                       " out of ARGS. CUDA_VISIBLE_DEVICES chooses among the GPUs"));
    }
    if (flag == "--help")
      throw Error(
          "--help times nothing. docs/programs.md has the flags, and docs/scaling.md the settings");
  }
}

// A machine with three or six GPUs is timed with all of them too.
std::set<int> rank_counts(const Machine& machine) {
  std::set<int> counts{std::clamp(machine.gpus, 1, most_ranks_in_study)};
  for (int ranks = 1; ranks <= most_ranks_in_study; ranks *= 2) counts.insert(ranks);
  return counts;
}

void add_and_print(Series& series, const Timing& timing, const Subject& subject) {
  if (series.rows.empty()) std::cout << '\n' << table_heading(subject, series.kind);
  std::cout << table_line(series.add(timing), series.kind);
}

Series at_one_size(const Subject& subject) {
  Series series{subject.lesson.divides_work ? Series::Kind::strong : Series::Kind::times};
  for (const int ranks : rank_counts(subject.machine)) {
    // Only one variant's time counts, and once it is known which, the others need not run. But
    // ranks that share a GPU may have to do with another.
    const std::string variant = ranks <= subject.machine.gpus ? series.usual_way("variant") : "";
    const Timing timing = time_run(subject, {ranks, 0, variant});
    // What one rank cannot understand, more will not.
    if (ranks == 1 && timing.result == Timing::Result::bad_input) throw Error(timing.reason);
    add_and_print(series, timing, subject);
    if (timing.result == Timing::Result::open) break;
  }
  return series;
}

// Has the GPUs of the strong series, where that shows scaling. Those runs have been searched for
// mistakes, so these larger ones are spared the time and the memory of that.
Series at_growing_sizes(const Subject& subject, const Series& strong) {
  Series weak{Series::Kind::weak};
  for (const Row& row : strong.rows) {
    if (!row.scaling || row.timing.ranks == strong.baseline()->ranks) continue;
    const Timing& baseline = *strong.baseline();
    if (weak.rows.empty()) add_and_print(weak, baseline, subject);
    const Setup setup{row.timing.ranks,
                      grown_size(baseline.size, row.scaling->ideal, subject.lesson.dimensions),
                      strong.usual_way("variant"), /*unchecked=*/true};
    add_and_print(weak, time_run(subject, setup), subject);
  }
  return weak;
}

std::vector<Timing> timings_in(const std::vector<Series>& study) {
  std::vector<Timing> timings;
  for (const Series& series : study) {
    for (const Row& row : series.rows) timings.push_back(row.timing);
  }
  return timings;
}

// What a reader of the tables must know.
Words footnotes_of(const Subject& subject, const std::vector<Series>& study) {
  Words notes;
  const Timing* const baseline = study.front().baseline();
  if (const std::string variant = study.front().usual_way("variant"); !variant.empty()) {
    notes.push_back(text("The times are those of the variant ", variant, '.'));
  }
  if (baseline != nullptr && baseline->gpus > 1) {
    notes.push_back(text("Speed-up and efficiency are relative to ", counted(baseline->gpus, "GPU"),
                         ", since there is no time for fewer."));
  }
  if (subject.lesson.kind == Kind::project) {
    notes.push_back(text("The input is ", join(run_for_timing(subject.lesson).input, " "),
                         ". A project has no --size, and so no weak scaling."));
  }
  if (!subject.machine.simulated && subject.machine.gpus == 1) {
    notes.emplace_back(
        "One GPU cannot show scaling, only the cost of dividing the work. For modelled scaling, "
        "add BACKEND=sim.");
  }
  for (const Timing& timing : timings_in(study)) {
    for (const std::string& note : timing.notes) {
      const std::string sentence = text("The program notes: ", note);
      if (std::count(notes.begin(), notes.end(), sentence) == 0) notes.push_back(sentence);
    }
  }
  return notes;
}

void explain_fault(const Timing& timing, const Lesson& lesson) {
  if (timing.result != Timing::Result::open) {
    std::cout << "\nThe first run that went wrong was:\n  " << timing.command << '\n'
              << timing.messages;
    return;
  }
  std::cout << '\n'
            << wrapped(text("Only a finished program can be timed, and ", timing.reason, ". ",
                            lesson.check_command(), " lists all that are open.",
                            fs::exists(lesson.solution()) ? " SOLUTION=1 times the solution." : ""),
                       0);
}

// Another program, another machine or other flags give another name.
std::string name_of_results(const Subject& subject) {
  Words parts{subject.program.filename(), subject.machine.name};
  if (!subject.machine.details.empty()) parts.push_back(join(subject.machine.details, " "));
  if (!subject.arguments.empty()) parts.push_back(join(subject.arguments, " "));
  const std::string whole = join(parts, "\n");
  for (std::string& part : parts) {
    part = trimmed(std::regex_replace(part, std::regex("[^A-Za-z0-9_.]+"), "-"), "-");
  }
  constexpr std::size_t longest = 120;
  const std::string name = join(parts, ".");
  return name.size() <= longest ? name : text(name.substr(0, longest), '.', hash_of(whole));
}

void write_results(const Subject& subject, const std::vector<Series>& study) {
  const std::string stem = subject.backend.folder() / "scaling" / name_of_results(subject);
  write_atomically(stem + ".svg", scaling_chart(subject, study));
  write_atomically(stem + ".json", scaling_json(subject, study));
  std::cout << "\nThe chart is " << stem << ".svg, for a browser.\nThe figures are in " << stem
            << ".json.\n";
}

Status study_scaling(const Subject& subject) {
  std::cout << wrapped(
      text("Times are ", subject.machine.kind_of_time(), " on ", subject.machine.in_words(), '.'),
      0);
  std::vector<Series> study{at_one_size(subject)};
  const bool is_open = study.front().rows.back().timing.result == Timing::Result::open;
  if (subject.lesson.kind == Kind::lesson && !is_open) {
    Series weak = at_growing_sizes(subject, study.front());
    if (!weak.rows.empty()) study.push_back(std::move(weak));
  }

  const std::vector<Timing> timings = timings_in(study);
  const auto any = [&](Timing::Result result) {
    return std::any_of(timings.begin(), timings.end(),
                       [&](const Timing& timing) { return timing.result == result; });
  };
  const Words notes = footnotes_of(subject, study);
  if (!notes.empty()) std::cout << '\n';
  for (const std::string& note : notes) std::cout << wrapped(note, 0);
  const auto fault = std::find_if(timings.begin(), timings.end(), std::mem_fn(&Timing::is_fault));
  if (fault != timings.end()) explain_fault(*fault, subject.lesson);
  if (any(Timing::Result::timed) && !is_open) write_results(subject, study);

  if (fault != timings.end()) return Status::not_passed;
  if (any(Timing::Result::timed)) return Status::done;
  return any(Timing::Result::refused) ? Status::cannot_run : Status::bad_input;
}

}  // namespace

Status scaling_command(const Options& options) {
  const Backend& backend = options.backend_for_runs();
  const Lesson newest = named_lesson(options);
  require_fit_for_scaling(newest, options.arguments);
  if (const auto reason = why_left_out(newest, backend)) {
    return refuse(text(newest.name, " is left out: ", *reason));
  }
  if (backend.kind == Backend::Kind::amd) {
    return refuse("make scaling counts only NVIDIA's GPUs. For modelled times, give BACKEND=sim");
  }
  const bool is_project = newest.kind == Kind::project;
  if (is_project && !backend.simulated()) {
    return refuse("a project reports no time of its own. For modelled times, add BACKEND=sim");
  }
  const Machine machine =
      backend.simulated()
          ? simulated_machine(newest, is_project ? run_for_timing(newest).simulator : Words())
          : real_machine();
  if (!machine.simulated && machine.gpus == 0) return refuse(machine.name);

  if (options.solution) {
    require_solution(newest, "Leave SOLUTION out, to time your own program");
    std::cerr << "Running the solution " << backend.place() << ".\n";
  }
  const fs::path program = options.solution ? backend.solution(newest)
                                            : program_to_show(newest, backend, backend.place());
  const Lesson lesson = program == backend.program(newest) ? as_written(newest) : newest;
  build_target(program, backend);
  build_checker(lesson, backend);
  return study_scaling(
      {lesson, backend, program, options.arguments, machine, options.bench.time_limit});
}

}  // namespace manygpu::runner
