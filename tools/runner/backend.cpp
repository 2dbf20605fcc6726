#include "backend.hpp"

#include <algorithm>
#include <cstdlib>

#include "installation.hpp"
#include "launching.hpp"

namespace manygpu::runner {
namespace {

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

// Of the user's own settings, a check keeps only exclusive-process mode. It is a rule of a site,
// and makes no wrong answer right.
bool asks_for_exclusive_mode() {
  bool asked = false;
  for (const std::string& wish : list_in("MANYGPU_SIM")) {
    if (starts_with(wish, "exclusive=")) asked = wish == "exclusive=on";
  }
  return asked;
}

std::string simulator_settings(const Lesson& lesson, const Run& run) {
  Words settings{text("MANYGPU_SIM=gpus=", run.gpus)};
  if (asks_for_exclusive_mode()) settings.emplace_back("exclusive=on");
  // A course of release 1, which has no support/, tests a receive's buffer by reading its end.
  if (lesson.uses_mpi() && !fs::exists(shared_root() / "support"))
    settings.emplace_back("warn=uninitialized-read");
  append(settings, run.simulator);
  return join(settings, ",");
}

// One file, one verdict, whatever the machine's GPUs, cores and rules.
const Words shield{"OMP_NUM_THREADS=2",   "OMP_THREAD_LIMIT",     "OMP_DYNAMIC",
                   "OMP_PLACES",          "OMP_PROC_BIND",        "CUDA_VISIBLE_DEVICES",
                   "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "MANYGPU_SKIP",
                   "MANYGPU_UNIT_TEST"};

// As many as --gpus says, or else two.
int processes_asked_for(const Words& arguments) {
  const auto flag = std::find(arguments.begin(), arguments.end(), "--gpus");
  return arguments.end() - flag >= 2 ? parse_number(flag[1]).value_or(2) : 2;
}

// These two are no part of the CUDA Toolkit, and take more than a -l.
bool comes_with_toolkit(const std::string& library) {
  return library != "nccl" && library != "nvshmem";
}

// For the libraries that are not the toolkit's. The simulator has its own. For GPUs, CMake has
// noted what it found on this machine, one flag per line.
Words optional_flags(const Backend& backend, const Lesson& lesson) {
  if (backend.simulated()) {
    Words flags;
    if (lesson.links("nccl")) flags = {"-DMANYGPU_NCCL", "-lnccl"};
    if (lesson.links("nvshmem")) append(flags, {"-rdc=true", "-lnvshmem_host", "-lnvshmem_device"});
    return flags;
  }
  const fs::path path = backend.folder() / "flags" / (lesson.name + ".txt");
  Words flags = fs::exists(path) ? split(read_text(path), '\n') : Words();
  flags.erase(std::remove(flags.begin(), flags.end(), ""), flags.end());
  return flags;
}

Words architecture_flags(const Words& architectures) {
  if (architectures.empty()) return {"-arch=native"};
  Words flags;
  for (const std::string& number : architectures) {
    flags.push_back(
        text("-gencode=arch=compute_", number, ",code=[sm_", number, ",compute_", number, "]"));
  }
  return flags;
}

Words hipcc_flags(const Words& architectures) {
  Words flags{"-Wall", "-O3"};
  for (const std::string& name : architectures.empty() ? Words{"gfx90a"} : architectures) {
    flags.push_back("--offload-arch=" + name);
  }
  return flags;
}

}  // namespace

std::string mpi_compiler() {
  const char* const named = std::getenv("MPICXX");
  return named != nullptr && *named != '\0' ? named : "mpicxx";
}

std::optional<std::string> missing_for(const Lesson& lesson) {
  constexpr std::chrono::seconds patience{60};
  if (!lesson.uses_mpi() || execute({{mpi_compiler(), "--version"}}, patience).returned(0)) {
    return std::nullopt;
  }
  return text("The lesson needs MPI, and ", mpi_compiler(),
              " does not run. Load an MPI module, or install one with: make configure");
}

const char* Backend::flag() const {
  return simulated() ? "--simcc" : kind == Kind::amd ? "--hipcc" : "--nvcc";
}

std::optional<std::string> Backend::wrong_language(const Lesson& lesson) const {
  if (simulated() || lesson.is_hip() == (kind == Kind::amd)) return std::nullopt;
  return lesson.is_hip() ? "This lesson is in HIP, so under BACKEND=cuda it is checked on the "
                           "simulator only. For AMD GPUs, give BACKEND=hip."
                         : "This lesson is in CUDA, so under BACKEND=hip it is checked on the "
                           "simulator only. For NVIDIA GPUs, give BACKEND=cuda.";
}

fs::path Backend::folder() const {
  if (!other_folder.empty()) return other_folder;
  return simulated() ? "build/sim" : kind == Kind::amd ? "build/hip" : "build/cuda";
}

fs::path Backend::checker(const Lesson& lesson) const {
  return (checkers.empty() ? "build/checkers" : checkers) / lesson.name;
}

fs::path Backend::input(const Lesson& lesson) const {
  return folder() / "data" / (lesson.name + ".in");
}

fs::path Backend::output(const Lesson& lesson) const {
  return input(lesson).replace_extension(".out");
}

fs::path Backend::program(const Lesson& lesson) const { return folder() / "bin" / lesson.name; }

fs::path Backend::scratch(const Lesson& lesson) const { return folder() / "checks" / lesson.name; }

fs::path Backend::report(const Lesson& lesson) const { return scratch(lesson) / "report.json"; }

fs::path Backend::copy_with_stubs(const Lesson& lesson) const {
  return scratch(lesson) / "with_stubs.cu";
}

Command Backend::compilation_of(const Lesson& lesson, const fs::path& source,
                                bool with_optional_libraries) const {
  Words words{compiler, "-std=c++17", "-I."};
  if (!shared_root().empty()) words.push_back("-I" + shared_root().string());
  if (kind == Kind::amd) {
    append(words, hipcc_flags(architectures));
  } else {
    // Not every hipcc comes with OpenMP.
    words.emplace_back(lesson.is_hip() ? "-Xcompiler=-Wall" : "-Xcompiler=-fopenmp,-Wall");
  }
  if (kind == Kind::hardware) {
    // Kernels are fully optimized anyway. To optimize the host's code further would take longer
    // than all runs of the check.
    append(words, {"-Xcompiler=-Og,-pipe", "--threads=0", "-lineinfo"});
    append(words, architecture_flags(architectures));
  }
  if (for_debugger) words.emplace_back("-g");
  if (lesson.uses_mpi()) append(words, {"-ccbin", mpi_compiler()});
  if (lesson.is_hip()) append(words, {"-x", "hip"});
  append(words, {source, "-o", program(lesson)});
  for (const std::string& library : lesson.libraries) {
    if (comes_with_toolkit(library)) words.push_back("-l" + library);
  }
  if (with_optional_libraries) append(words, optional_flags(*this, lesson));
  Command command{words};
  // Unlike simcc, the others leave temporary files behind when a signal ends them.
  if (!simulated()) command.environment.push_back("TMPDIR=" + scratch(lesson).string());
  // With huge pages, nvcc's passes take a few percent less time.
  if (kind == Kind::hardware)
    command.environment.emplace_back("GLIBC_TUNABLES=glibc.malloc.hugetlb=1");
  // Where it finds nvcc, hipcc may choose that.
  if (kind == Kind::amd) command.environment.emplace_back("HIP_PLATFORM=amd");
  return command;
}

Command Backend::compilation(const Lesson& lesson) const {
  return compilation_of(lesson, lesson.source());
}

Command Backend::compilation_with_unit_tests(const Lesson& lesson) const {
  Command command = compilation_of(lesson, lesson.unit_test_source());
  append(command.words,
         {text("-DLESSON_FILE=", copy_with_stubs(lesson)), "-Xlinker", "--wrap=main"});
  return command;
}

Command Backend::strict_check(const Lesson& lesson) const {
  // An nvcc that lacks the header of an optional library could judge nothing.
  Command command = compilation_of(lesson, lesson.source(), /*with_optional_libraries=*/false);
  command.words.emplace_back("--strict-only");
  if (!lesson.is_hip()) command.words.emplace_back("-arch=native");
  // Without NVSHMEM's headers, simcc judges by its own rules.
  if (lesson.links("nvshmem")) {
    command.words.emplace_back("-rdc=true");
    const char* const home = std::getenv("NVSHMEM_HOME");
    if (home != nullptr && *home != '\0') command.words.push_back(text("-I", home, "/include"));
  }
  return command;
}

std::vector<Run> Backend::runs(const Lesson& lesson) const {
  std::vector<Run> runs = simulated() ? lesson.unit_tests : std::vector<Run>();
  runs.insert(runs.end(), lesson.runs.begin(), lesson.runs.end());
  return runs;
}

Words Backend::arguments(const Lesson& lesson, const Run& run) const {
  if (lesson.kind == runner::Kind::project) {
    return {input(lesson), output(lesson), text(run.gpus)};
  }
  Words words;
  if (lesson.kind == runner::Kind::lesson && !lesson.uses_mpi() && !run.is_unit_test) {
    words = {"--gpus", text(run.gpus)};
  }
  append(words, run.arguments);
  if (simulated()) append(words, run.simulator_arguments);
  return words;
}

Command Backend::by_hand(const Lesson& lesson, const Run& run) const {
  Command command{launcher_for(lesson, run.gpus), run.environment};
  command.words.push_back(program(lesson));
  append(command.words, arguments(lesson, run));
  if (simulated()) command.environment.push_back(simulator_settings(lesson, run));
  return command;
}

Command Backend::for_check(const Lesson& lesson, const Run& run) const {
  Command command{by_hand(lesson, run).words, {"MANYGPU_LIST_TODOS=1"}};
  if (lesson.kind == runner::Kind::lesson) append(command.words, {"--repeat", "1", "--json"});
  if (lesson.uses_mpi()) command.environment.emplace_back(quiet_launcher);
  if (simulated()) {
    append(command.environment, shield);
    command.environment.push_back(
        text(simulator_settings(lesson, run), ",report=", report(lesson).string()));
  }
  append(command.environment, run.environment);
  return command;
}

Command Backend::under_debugger(const Lesson& lesson, const std::optional<Run>& run,
                                const Words& given) const {
  Command command{{shared_root() / "tools/debug/gdb.sh"}};
  if (lesson.uses_mpi()) {
    command.words.emplace_back("--processes");
    command.words.push_back(text(run ? run->gpus : processes_asked_for(given)));
  }
  command.words.push_back(program(lesson));
  append(command.words, run ? arguments(lesson, *run) : given);
  if (run) {
    command.environment = shield;
    append(command.environment, by_hand(lesson, *run).environment);
  }
  return command;
}

}  // namespace manygpu::runner
