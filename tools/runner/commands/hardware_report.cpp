// Writes a report on this machine's GPUs, and the table of predictions that it draws on.
// docs/hardware-report.md describes both.
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "commands/commands.hpp"
#include "course.hpp"
#include "hardware/document.hpp"
#include "hardware/software.hpp"
#include "programs.hpp"

namespace manygpu::runner {
namespace {

// In the course's own folder, which `make clean` spares, and under a name that no earlier one has.
fs::path write_new_report(const std::string& contents) {
  for (int number = 1;; ++number) {
    fs::path name = text("hardware-report", number == 1 ? "" : text('-', number), ".md");
    if (write_if_new(fs::absolute(name), contents)) return name;
  }
}

Machine simulator_with(const std::string& settings) {
  return simulated_machine(Lesson(), split(settings, ','));
}

nlohmann::json simulated_topology(const std::string& settings, const Backend& backend) {
  const Exit exit = hardware::probe_topology(backend, simulator_with(settings), no_limit);
  if (!exit.returned(0)) throw Error(text(settings, ": ", trimmed(exit.errors)));
  return nlohmann::json::parse(exit.output);
}

nlohmann::json simulated_entry(const hardware::Simulation& simulation, const Backend& backend) {
  const Timing timing = hardware::time_problem(
      simulation.problem, backend, simulator_with(simulation.settings()),
      simulation.placement.ranks, simulation.problem.simulated_size, no_limit);
  // A refusal is a prediction too, as where a lesson needs links that the machine lacks.
  if (timing.result != Timing::Result::timed && timing.result != Timing::Result::refused) {
    throw Error(text(timing.command, " gave no time\n", trimmed(timing.messages)));
  }
  return hardware::entry_for(timing);
}

// All runs must be in the table, but only a sample is repeated, unless they are of one lesson.
Status check_predictions(const std::vector<hardware::Simulation>& simulations,
                         const Backend& backend, const std::string& lesson) {
  constexpr int stride = 13;  // This reaches each lesson, each machine and each number of GPUs.
  const nlohmann::json runs = hardware::read_table().at("runs");
  Status status = Status::done;
  int index = 0;
  for (const hardware::Simulation& simulation : simulations) {
    const std::string& name = simulation.problem.lesson.name;
    const bool is_built = !why_left_out(simulation.problem.lesson, backend);
    const bool repeat = is_built && (lesson.empty() ? index++ % stride == 0 : name == lesson);
    const std::string key = simulation.key();
    if (runs.contains(key) &&
        (!repeat || hardware::entries_agree(runs[key], simulated_entry(simulation, backend)))) {
      continue;
    }
    std::cout << "Out of date: " << key << '\n';
    status = Status::not_passed;
  }
  if (status != Status::done) std::cout << "To fix that: make predictions\n";
  return status;
}

}  // namespace

// Succeeds if there is a report, whatever became of the runs.
Status hardware_report_command(const Options& options) {
  if (!options.lesson.empty()) throw Error("the hardware report takes no lesson");
  using std::chrono::seconds;
  const seconds limit = options.bench.time_limit;
  const hardware::Budget budget{std::chrono::steady_clock::now() + limit,
                                std::clamp(limit / 4, seconds(1), seconds(60))};
  const Backend& backend = options.backend_for_runs();
  const hardware::Plan plan = hardware::read_plan();
  const Machine machine = backend.simulated() ? simulator_with("") : Machine();
  const Exit probe = hardware::probe_topology(backend, machine, budget.patience);
  if (!probe.returned(0)) {
    std::cerr << probe.errors;
    if (probe.returned(static_cast<int>(Status::bad_input))) return Status::bad_input;
    return refuse(
        "the GPUs could not be listed, so there is no report. make doctor looks for the cause");
  }
  const hardware::Topology topology = hardware::topology_from(nlohmann::json::parse(probe.output));

  hardware::Survey survey = hardware::planned_survey(plan, backend, machine, topology);
  const hardware::Model model(hardware::read_table(), topology);
  const hardware::Document document(survey, model,
                                    hardware::software_of(machine, topology, budget.patience));
  const fs::path file = write_new_report(document.markdown());
  std::cout << wrapped(
      text("Writing ", file.string(), ", with times ", machine.kind_of_time(), " on ",
           counted(topology.count(), machine.simulated ? "simulated GPU" : "GPU"),
           ". This takes at most ", limit.count(), " s, and Ctrl-C keeps what is done."),
      0);
  hardware::carry_out(survey, backend, budget,
                      [&] { write_atomically(fs::absolute(file), document.markdown()); });
  std::cout << wrapped(document.summary(), 0) << "The report is " << file.string()
            << ". Nothing was sent anywhere.\n";
  if (!machine.simulated)
    std::cout << "Please read it, and attach it to an issue of this project.\n";
  return Status::done;
}

Status predictions_command(const Options& options) {
  if (!options.bench.simulator) throw Error("predictions need the simulator: give --simcc");
  const Backend& backend = *options.bench.simulator;
  for (const char* variable :
       {"MANYGPU_SIM", "MANYGPU_SIM_NODES", "MANYGPU_SKIP", "CUDA_VISIBLE_DEVICES",
        "NCCL_NVLS_ENABLE", "OMP_DYNAMIC", "OMP_THREAD_LIMIT"}) {
    unsetenv(variable);
  }
  const std::string lesson = options.lesson.empty() ? "" : find_lesson(options.lesson).name;
  const hardware::Plan plan = hardware::read_plan();
  const std::vector<hardware::Simulation> simulations = hardware::simulations_for(plan);
  if (options.dry_run) return check_predictions(simulations, backend, lesson);

  const nlohmann::json old =
      fs::exists(hardware::table_path()) ? hardware::read_table() : hardware::empty_table();
  nlohmann::json table = hardware::empty_table();
  for (const std::string& machine : plan.machines) {
    table["machines"][machine] = simulated_topology(machine, backend);
  }
  for (const hardware::Simulation& simulation : simulations) {
    const std::string key = simulation.key();
    const Lesson& its = simulation.problem.lesson;
    const bool renew = (lesson.empty() || its.name == lesson) && !why_left_out(its, backend);
    const bool keep = !renew && old["runs"].contains(key);
    if (!keep) std::cout << key << '\n';
    table["runs"][key] = keep ? old["runs"][key] : simulated_entry(simulation, backend);
  }
  hardware::write_table(table);
  return Status::done;
}

}  // namespace manygpu::runner
