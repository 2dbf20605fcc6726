#include "driver/toolchain.hpp"

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <iostream>

#include "driver/aligned_copies.hpp"
#include "driver/as_nvcc.hpp"
#include "driver/conversions.hpp"
#include "driver/inline_functions.hpp"
#include "driver/mpi_bindings.hpp"
#include "driver/real_toolkits.hpp"
#include "driver/struct_copies.hpp"
#include "errors.hpp"
#include "rewrite/hip.hpp"
#include "rewrite/refusals.hpp"
#include "rewrite/unsupported.hpp"
#include "text.hpp"
#include "work/counting.hpp"

namespace simcc {
namespace {

// The C library's functions that touch a program's memory unseen, or that give another result on a
// GPU. The simulator has a `manygpu_sim_` form of each.
constexpr std::array renamed_functions = {"memcpy",  "memmove", "memset",  "memcmp",  "sincos",
                                          "sincosf", "frexp",   "frexpf",  "modf",    "modff",
                                          "clock",   "lrint",   "lrintf",  "llrint",  "llrintf",
                                          "lround",  "lroundf", "llround", "llroundf"};

// Optimisers delete and move accesses, so these flags come after the user's. The sanitizer only
// supplies the calls: its runtime is never linked.
Arguments instrumentation_flags(bool clang) {
  Arguments flags = {
      "-O0",
      "-fPIC",
      "-fno-plt",
      "-fno-omit-frame-pointer",
      "-fno-stack-protector",
      "-fstack-clash-protection",  // A large frame must not leap over its stack's guard.
      "-U_FORTIFY_SOURCE",
      "-fsanitize=thread"};
  for (const char* function : renamed_functions) flags.push_back(concat("-fno-builtin-", function));
  if (!clang) {
    return flags + Arguments{"--param=tsan-distinguish-volatile=1",
                             "--param=tsan-instrument-func-entry-exit=0", "-Wno-tsan"};
  }
  // The warnings that are turned off would fire on the expansions of ordinary macros.
  return flags + Arguments{"-mllvm",
                           "-tsan-distinguish-volatile",
                           "-mllvm",
                           "-tsan-instrument-read-before-write",
                           "-fno-sanitize-thread-func-entry-exit",
                           "-fdeclspec",
                           "-Qunused-arguments",
                           "-Wno-parentheses-equality",
                           "-Wno-self-assign",
                           "-Wno-tautological-compare"};
}

// Those that tell a program how it is being compiled. The fixed ones are in <manygpu/keywords.h>.
Arguments nvcc_macros(const Options& options) {
  Arguments macros = {"-D__CUDACC__",
                      "-D__CUDA_ARCH_LIST__=" + std::to_string(options.architecture)};
  if (options.extended_lambda) macros.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__");
  if (options.relaxed_constexpr) macros.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__");
  if (options.relocatable) macros.emplace_back("-D__CUDACC_RDC__");
  return macros;
}

Path require_installed(const Path& path) {
  if (std::filesystem::exists(path)) return path;
  throw Refusal(concat("the simulator's installation lacks ", path.string()));
}

// Of -lNAME, -lNAME_static or -l:libNAME.so.2. NVSHMEM's two halves are one library here.
std::string library_named_by(std::string_view flag) {
  if (!starts_with(flag, "-l")) return "";
  flag.remove_prefix(starts_with(flag, "-l:lib") ? std::strlen("-l:lib") : std::strlen("-l"));
  flag = flag.substr(0, flag.find('.'));
  if (is_one_of(flag, {"nvshmem_host", "nvshmem_device"})) return "nvshmem";
  if (flag == "cublasLt") return "cublas";
  return std::string(flag.substr(0, flag.find("_static")));
}

// Such a program reaches the real MPI by itself, and the layer would see half of each message.
bool define_mpi_functions(const Arguments& objects) {
  Arguments suspects;
  std::copy_if(objects.begin(), objects.end(), std::back_inserter(suspects),
               [](const std::string& object) { return contains(read_file(object), "MPI_"); });
  if (suspects.empty()) return false;
  const std::string symbols =
      run_program(Arguments{"nm", "--defined-only", "--extern-only"} + suspects, STDOUT_FILENO)
          .printed;
  return contains(symbols, " T MPI_") || contains(symbols, " W MPI_");
}

// The lines that quote the source stay as they are.
std::string diagnostics_with_hips_names(std::string_view messages) {
  std::string result;
  for_each_line(messages, [&](std::string_view line) {
    const bool is_diagnostic = !starts_with(line, " ") && contains(line, ": ");
    result += concat(is_diagnostic ? with_hips_names(line) : std::string(line), "\n");
  });
  return result;
}

// The compiler's messages come through a pipe, so it cannot tell that they end on a terminal.
bool color_is_wanted() {
  const char* const terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && terminal != nullptr &&
         std::string_view(terminal) != "dumb" && std::getenv("NO_COLOR") == nullptr;
}

}  // namespace

std::string default_compiler(const Path& builder) {
  std::error_code unreadable;
  return std::filesystem::exists(builder, unreadable) ? builder.string() : "g++";
}

Toolchain::Toolchain(const Options& options, const TemporaryDirectory& scratch)
    : options_(options), scratch_(scratch) {
  const Path root = installation();
  headers_ = require_installed(root / "include/manygpu-sim");
  libraries_ = root / "lib";
  sort_linker_flags();
  leave_real_headers_out_of_cpath();

  // The tools' own temporary files go with ours, and their messages are in the language we read.
  setenv("TMPDIR", scratch_.path().c_str(), /*replace=*/1);
  setenv("LANGUAGE", "C", /*replace=*/1);

  const Exit version = run_program({options_.compiler, "--version"}, STDOUT_FILENO);
  if (!version.succeeded) {
    throw Refusal(concat(options_.compiler, " does not work as a compiler: --version fails"));
  }
  clang_ = contains(version.printed, "clang");
}

// -lNAME links the simulator's libmanygpu_NAME.so, wherever there is one.
void Toolchain::sort_linker_flags() {
  for (const std::string& flag : options_.linker_flags) {
    const std::string name = library_named_by(flag);
    const Path simulated = libraries_ / concat("libmanygpu_", name, ".so");
    // MPI's stands in front of the real one, and not in its place.
    if ((name != "mpi" && std::filesystem::exists(simulated)) ||
        (options_.as_nvcc && toolkit_has_library(name))) {
      simulated_libraries_.push_back(name);
    } else if (is_one_of(name, {"cublas", "cufft", "cusparse", "cusolver", "curand", "cudnn",
                                "cupti", "nccl", "nvshmem", "nvrtc"})) {
      throw Refusal(concat(flag, ": the simulator does not have this library"));
    } else if (is_amds_library(name)) {
      throw Refusal(concat(flag, ": the simulator has no AMD libraries"));
    } else {
      linker_flags_.push_back(flag);
    }
  }
}

std::string Toolchain::preprocess(const Input& input, const Arguments& extra_flags) const {
  Arguments command =
      compiler_command(input.language) +
      Arguments{"-E", "-D__MANYGPU_SIM__", "-isystem", headers_, "-I", headers_ / "manygpu/mpi"};
  if (input.hip) {
    command = command + Arguments{"-include", "manygpu/hip/prelude.h"};
  } else if (input.language == Language::cuda) {
    command = command + nvcc_macros(options_) + Arguments{"-include", headers_ / "cuda_runtime.h"};
  }
  const Path output = scratch_ / "preprocessed";
  const Exit exit = try_run(
      command + options_.preprocessor_flags + extra_flags +
          Arguments{"-x", input.language == Language::c ? "c" : "c++", input.path, "-o", output},
      output);
  if (!exit.succeeded) {
    try {
      refuse_missing_header(exit.printed);
    } catch (const Refusal& refusal) {
      throw input.hip ? refusal.reworded(with_hips_names) : refusal;
    }
    throw ToolFailure();
  }
  std::string text = read_file(output);
  if (options_.product != Product::rules) refuse_real_headers(text);
  return options_.product == Product::text ? text : without_unused_mpi_bindings(text);
}

void Toolchain::compile(const std::string& text, const Input& input, const Path& object) const {
  const Language language = input.language;
  const Path source = scratch_ / "source.ii";
  const Path assembly = scratch_ / (clang_ ? "source.ll" : "source.s");
  const Path compiled = scratch_ / "source.o";
  Arguments compiler = compiler_command(language);

  Arguments flags = {"-S", "-x", language == Language::c ? "cpp-output" : "c++-cpp-output"};
  if (clang_) {
    flags = flags + Arguments{"-emit-llvm", "-Xclang", "-disable-llvm-passes",
                              "-fno-strict-float-cast-overflow"};
  } else if (language != Language::c) {
    flags = flags + Arguments{"-fno-elide-constructors", "-fsanitize=float-cast-overflow"};
  }
  if (language == Language::cuda) flags.emplace_back("-fsanitize=shift-exponent");
  const Path dump = scratch_ / "source.gimple";
  if (language == Language::cuda && !clang_) flags = flags + work::gcc_flags(dump);
  if (color_is_wanted()) compiler.insert(compiler.begin() + 1, "-fdiagnostics-color");
  write_file(source, text);
  run(compiler + flags + Arguments{source, "-o", assembly}, assembly, input.hip);

  std::string code = read_file(assembly);
  if (language == Language::cuda) {
    code = clang_ ? work::count_in_llvm(code, headers_)
                  : work::count_in_assembly(code, dump, headers_);
  }
  write_file(assembly, clang_ ? hook_llvm_conversions(check_aligned_copies(code))
                              : hook_assembly_conversions(redirect_struct_copies(code)));
  assemble(compiler, assembly, compiled);
  rename_library_calls(compiled, object);
}

void Toolchain::assemble(const Arguments& compiler, const Path& code, const Path& object) const {
  const Path assembly = options_.as_nvcc ? scratch_ / "source.s" : code;
  if (options_.as_nvcc) {
    if (clang_) run(compiler + Arguments{"-S", code, "-o", assembly}, assembly);
    write_file(assembly, prefer_own_inline_functions(read_file(assembly)));
  }
  run(compiler + Arguments{"-c", assembly, "-o", object}, object);
}

// The simulator comes first, since it stands in front of OpenMP's and the C library's functions.
void Toolchain::link(const Arguments& objects, const Path& output) const {
  run(Arguments{options_.compiler, "-o", output, "-Wl,--push-state,--no-as-needed"} +
          simulator_flags() + Arguments{"-Wl,--pop-state"} + objects + mpi_layer_for(objects) +
          options_.host_flags + linker_flags_ + Arguments{"-pthread", "-lstdc++", "-lm"},
      output);
}

void Toolchain::archive(const Arguments& objects, const Path& output) const {
  std::error_code none_yet;
  std::filesystem::remove(output, none_yet);
  run(Arguments{"ar", "qcs", output} + objects, output);
}

Arguments Toolchain::simulator_flags() const {
  // The toolkit's libraries do all the rest by themselves, since any linker may be given them.
  if (options_.as_nvcc) {
    Arguments flags = toolkit_link_flags();
    for (const std::string& name : simulated_libraries_) flags.push_back("-l" + name);
    return flags;
  }
  Arguments flags = {require_installed(libraries_ / "libmanygpu_sim.so")};
  for (const std::string& name : simulated_libraries_)
    flags.push_back(libraries_ / concat("libmanygpu_", name, ".so"));
  // The program's copies of the standard library's templates are instrumented. If it exported them,
  // libstdc++ would call them on behalf of the simulator itself.
  const Path exports = scratch_ / "exports";
  write_file(exports, "{ local: _ZNS*; _ZNKS*; _ZSt*; };\n");
  return flags + Arguments{"-Xlinker", "--version-script", "-Xlinker", exports,
                           "-Xlinker", "-rpath",           "-Xlinker", libraries_};
}

// The linker keeps it only for a program that calls MPI.
Arguments Toolchain::mpi_layer_for(const Arguments& objects) const {
  const Path layer = libraries_ / "libmanygpu_mpi.so";
  if (options_.as_nvcc || !std::filesystem::exists(layer)) return {};
  if (define_mpi_functions(objects)) {
    std::cerr << "simcc: note: the program defines functions of MPI itself, so its MPI calls will "
                 "not be checked\n";
    return {};
  }
  return {"-Wl,--push-state,--as-needed", layer, "-Wl,--pop-state"};
}

Arguments Toolchain::compiler_command(Language language) const {
  // Reports need only lines, which take less time to compile than all that a debugger wants.
  Arguments command = {options_.compiler, "-pthread", "-gdwarf-4", options_.debug ? "-g2" : "-g1"};
  if (language != Language::c) command.push_back("-std=" + options_.standard);
  return command + options_.host_flags + instrumentation_flags(clang_);
}

void Toolchain::rename_library_calls(const Path& from, const Path& to) const {
  // By this symbol a program that another linker has built can tell which of its files are checked.
  Arguments command = {"objcopy", "--add-symbol=__manygpu_checked=0,local"};
  for (const char* function : renamed_functions) {
    command.push_back(concat("--redefine-sym=", function, "=manygpu_sim_", function));
  }
  // Both compilers use the 16-byte hooks for objects that are aligned to only 8.
  for (const char* access : {"read16", "write16"}) {
    command.push_back(concat("--redefine-sym=__tsan_", access, "=__tsan_unaligned_", access));
  }
  run(command + Arguments{from, to}, to);
}

Exit Toolchain::try_run(const Arguments& command, const Path& product, bool hip) const {
  if (options_.verbose) show_command(command);
  Exit exit = run_program(command);
  if (!exit.succeeded) report_full_disk(exit.printed, product);
  std::cerr << (hip ? diagnostics_with_hips_names(exit.printed) : exit.printed);
  return exit;
}

void Toolchain::run(const Arguments& command, const Path& product, bool hip) const {
  if (!try_run(command, product, hip).succeeded) throw ToolFailure();
}

// The messages come first, since a tool that fails may remove its file and so free the space again.
void Toolchain::report_full_disk(const std::string& messages, const Path& product) const {
  for (const int error : {ENOSPC, EDQUOT}) {
    const std::string reason = std::strerror(error);
    if (contains(messages, concat(scratch_.path().string(), "/: ", reason))) {
      cannot_write(scratch_.path(), error);  // The tool could not create a file of its own.
    }
    if (contains(messages, reason)) cannot_write(product, error);
  }
  // The preprocessor and objcopy do not always give the true reason. Any real product is larger.
  constexpr std::size_t probe_bytes = std::size_t{1} << 20;
  write_file(scratch_ / "probe", std::string(probe_bytes, '\n'));
}

}  // namespace simcc
