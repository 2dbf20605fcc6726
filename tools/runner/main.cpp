// manygpu: the course's runner. It knows no lesson; each describes itself in its check.json.
#include <iostream>
#include <map>

#include "commands/commands.hpp"
#include "signals.hpp"

namespace manygpu::runner {
namespace {

Status help_command(const Options& /*options*/) {
  std::cout << usage;
  return Status::done;
}

Status dispatch(const Options& options) {
  const std::map<std::string, Status (*)(const Options&)> commands{
      {"check", check_command},
      {"next", next_command},
      {"hint", hint_command},
      {"watch", watch_command},
      {"progress", progress_command},
      {"marks", marks_command},
      {"solution", solution_command},
      {"reset", reset_command},
      {"skip", skip_command},
      {"debug", debug_command},
      {"timeline", timeline_command},
      {"scaling", scaling_command},
      {"hardware-report", hardware_report_command},
      {"run", run_command},
      {"profile", run_command},
      {"sanitize", run_command},
      {"init", init_command},
      {"trials", trials_command},
      {"help", help_command},
      // For instructors.
      {"class", class_command},
      {"grade", grade_command},
      {"handout", handout_command},
      // For authors.
      {"new", new_command},
      {"validate", validate_command},
      {"starters", starters_command},
      {"starter", starter_command},
      {"pages", pages_command},
      {"predictions", predictions_command},
      {"list", list_command},
      {"markers", markers_command},
  };
  const auto command = commands.find(options.command);
  if (command == commands.end()) {
    throw Error(text("unknown command \"", options.command, "\". See manygpu --help"));
  }
  if (!fs::is_directory(options.course)) throw Error(options.course.string() + " is not a folder");
  // From here on, paths are as the student would type them, and so are those in messages.
  fs::current_path(options.course);
  return command->second(options);
}

}  // namespace
}  // namespace manygpu::runner

int main(int argc, char** argv) {
  using namespace manygpu::runner;
  std::cout << std::unitbuf;  // A check takes seconds, and `watch` never ends.
  try {
    return static_cast<int>(dispatch(parse_options(Words(argv + 1, argv + argc))));
  } catch (const Interruption&) {
    // Without a handler, no destructor would run. The signal ends the runner on the way here.
    return static_cast<int>(Status::not_passed);
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return static_cast<int>(Status::bad_input);
  }
}
