#include "driver/options.hpp"

#include <optional>

#include "driver/as_hipcc.hpp"
#include "driver/as_nvcc.hpp"
#include "driver/real_toolkits.hpp"
#include "driver/words.hpp"
#include "errors.hpp"
#include "text.hpp"

namespace simcc {
namespace {

using Names = std::initializer_list<std::string_view>;

// A folder may have a comma in its name.
Arguments folders_in(const std::string& list) {
  std::error_code unreadable;
  return std::filesystem::is_directory(list, unreadable) ? Arguments{list} : split(list, ",");
}

bool is_binary(const Path& path) {
  return is_one_of(path.extension().string(), {".o", ".a", ".so"}) ||
         contains(path.filename().string(), ".so.");
}

// `kind` is a value of -x, or empty. For hipcc, all C++ is HIP unless that says otherwise.
Input input_of(const Path& path, const std::string& kind, bool as_hipcc) {
  if (is_binary(path)) return {path, Language::object};
  if (kind == "c++") return {path, Language::cpp};
  const std::string extension = kind.empty() ? path.extension().string() : "." + kind;
  if (extension == ".c") return {path, Language::c};
  if (!is_one_of(extension, {".cu", ".hip", ".cpp", ".cc", ".cxx"})) {
    throw Refusal(concat("cannot tell what kind of file '", path.string(),
                         "' is: name it .cu, .hip, .cpp, .c or .o, or give -x cu"));
  }
  if (as_hipcc || extension == ".hip") return {path, Language::cuda, /*hip=*/true};
  return {path, extension == ".cu" ? Language::cuda : Language::cpp};
}

class Parser {
 public:
  explicit Parser(const Arguments& arguments) : arguments_(arguments) {}

  Options parse() {
    for (; next_ < arguments_.size(); ++next_) {
      if (!starts_with(current(), "-")) {
        files_.push_back(current());
      } else if (!parse_flag()) {
        unknown_flags_.push_back(current());
      }
    }
    forward_unknown_flags();
    if (!options_.help && !options_.version) add_inputs();
    return options_;
  }

 private:
  const std::string& current() const { return arguments_[next_]; }

  bool is_switch(Names names) const { return is_one_of(current(), names); }

  // Takes `-name VALUE` and `-name=VALUE`; for a name of one letter, `-nVALUE` too.
  std::optional<std::string> value_of(Names names) {
    for (const std::string_view name : names) {
      if (!starts_with(current(), name)) continue;
      std::string rest = current().substr(name.size());
      if (starts_with(rest, "=")) return rest.substr(1);
      if (rest.empty()) {
        if (++next_ == arguments_.size()) throw Refusal(concat(name, " needs a value"));
        return current();
      }
      if (name.size() == 2) return rest;
    }
    return std::nullopt;
  }

  std::optional<std::string> choice_of(Names names, Names choices) {
    std::optional<std::string> value = value_of(names);
    if (!value || is_one_of(*value, choices)) return value;
    std::string list;
    for (const std::string_view choice : choices) list += concat(list.empty() ? "" : ", ", choice);
    throw Refusal(concat(*names.begin(), " ", *value, " is not supported; choose from: ", list));
  }

  bool parse_flag() {
    // Some of these only look like -l or -o with a value, so they come first.
    if (parse_product() || parse_housekeeping()) return true;
    const std::size_t first = next_;
    if (parse_language() || parse_tuning() || parse_preprocessor()) {
      pass_to_nvcc(first, options_.nvcc_flags);
      return true;
    }
    if (parse_compiler()) {
      pass_to_nvcc(first, options_.nvcc_setup);
      return true;
    }
    return parse_mode() || parse_target() || parse_warnings() || parse_dependencies() ||
           parse_linker();
  }

  // Copies the flag that has just been read, with its value.
  void pass_to_nvcc(std::size_t first, Arguments& flags) const {
    for (std::size_t at = first; at <= next_; ++at) flags.push_back(arguments_[at]);
  }

  void ask_for(Product product) { options_.product = std::max(options_.product, product); }

  bool parse_product() {
    if (is_switch({"-c", "--compile", "-dw", "--device-w"})) {
      ask_for(Product::objects);
    } else if (is_switch({"-dc", "--device-c"})) {
      ask_for(Product::objects);
      options_.relocatable = true;
      options_.nvcc_flags.emplace_back("-rdc=true");
    } else if (is_switch({"-dlink", "--device-link"})) {
      ask_for(Product::device_link);
    } else if (is_switch({"-lib", "--lib"})) {
      ask_for(Product::archive);
    } else if (is_switch({"-E", "--preprocess"})) {
      ask_for(Product::text);
    } else if (is_switch({"-M", "--generate-dependencies"})) {
      ask_for(Product::rules);
      options_.dependency_flags.emplace_back("-MD");
    } else if (is_switch({"-MM", "--generate-nonsystem-dependencies"})) {
      ask_for(Product::rules);
      options_.dependency_flags.emplace_back("-MMD");
    } else if (is_switch({"-ptx", "--ptx", "-cubin", "--cubin", "-fatbin", "--fatbin", "-ltoir",
                          "--ltoir", "-optix-ir", "--optix-ir"})) {
      throw Refusal(concat(current(), ": the simulator makes no code for real GPUs"));
    } else if (const auto folder = value_of({"-odir", "--output-directory"})) {
      options_.output_folder = *folder;
    } else if (is_switch({"-run", "--run"})) {
      options_.run = true;
    } else if (const auto list = value_of({"-run-args", "--run-args"})) {
      options_.run_arguments = options_.run_arguments + words_of(*list, ", ");
    } else {
      return is_switch({"-link", "--link"});
    }
    return true;
  }

  // Flags about nvcc's own files, tools and messages, which have no counterpart here.
  bool parse_housekeeping() {
    return is_switch({"-keep",
                      "--keep",
                      "-save-temps",
                      "--save-temps",
                      "-objtemp",
                      "--objdir-as-tempdir",
                      "-res-usage",
                      "--resource-usage",
                      "-src-in-ptx",
                      "--source-in-ptx",
                      "-err-no",
                      "--display-error-number",
                      "-no-compress",
                      "--no-compress",
                      "-dlto",
                      "--dlink-time-opt",
                      "-lto",
                      "--lto",
                      "-nodlink",
                      "--no-device-link",
                      "-Wext-lambda-captures-this",
                      "-Wdefault-stream-launch",
                      "-Wmissing-launch-bounds"}) ||
           value_of({"-keep-dir", "--keep-dir", "-Xnvlink", "--nvlink-options", "-Xfatbin",
                     "-Xarchive", "--archive-options", "-compress-mode", "--compress-mode",
                     "-split-compile", "--split-compile", "-opt-info", "--optimization-info",
                     "-cudadevrt", "--cudadevrt", "-time", "--time"});
  }

  void forward_unknown_flags() {
    for (const std::string& flag : unknown_flags_) {
      if (!forwards_unknown_flags_)
        throw Refusal(concat("unknown flag '", flag, "'; simcc --help lists the flags"));
      add_host_flag(flag);
      options_.nvcc_setup.push_back("-Xcompiler=" + flag);
    }
  }

  bool parse_mode() {
    if (next_ == 0 && current() == as_nvcc_flag) {
      options_.as_nvcc = true;
    } else if (next_ == 0 && current() == as_hipcc_flag) {
      options_.as_nvcc = options_.as_hipcc = forwards_unknown_flags_ = true;
    } else if (is_switch({"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler",
                          "-forward-unknown-to-host-linker", "--forward-unknown-to-host-linker",
                          "-forward-unknown-opts", "--forward-unknown-opts"})) {
      forwards_unknown_flags_ = true;
    } else if (is_switch({"-h", "--help"})) {
      options_.help = true;
    } else if (is_switch({"-V", "--version"})) {
      options_.version = true;
    } else if (is_switch({"-v", "--verbose"})) {
      options_.verbose = true;
    } else if (is_switch({"-g", "--debug", "-G", "--device-debug"})) {
      options_.debug = true;
    } else if (is_switch({"--strict"})) {
      options_.strict = true;
    } else if (is_switch({"--strict-only"})) {
      options_.strict = options_.strict_only = true;
    } else if (is_switch({"-O"}) || value_of({"-O", "--optimize"})) {
      // The code is never optimised.
    } else if (const auto language = choice_of({"-x", "--x"}, {"cu", "hip", "c++", "c"})) {
      language_ = *language;
    } else if (const auto output = value_of({"-o", "--output-file"})) {
      options_.output = *output;
    } else {
      return false;
    }
    return true;
  }

  // Flags that change which programs are valid.
  bool parse_language() {
    if (const auto standard =
            choice_of({"-std", "--std"}, {"c++03", "c++11", "c++14", "c++17", "c++20"})) {
      options_.standard = *standard == "c++20" ? "c++20" : "c++17";  // The headers need C++17.
    } else if (is_switch({"-extended-lambda", "--extended-lambda", "-expt-extended-lambda",
                          "--expt-extended-lambda"})) {
      options_.extended_lambda = true;
    } else if (is_switch({"-expt-relaxed-constexpr", "--expt-relaxed-constexpr"})) {
      options_.relaxed_constexpr = true;
    } else if (const auto rdc =
                   choice_of({"-rdc", "--relocatable-device-code"}, {"true", "false"})) {
      options_.relocatable = *rdc == "true";
    } else if (const auto stream = choice_of({"--default-stream", "-default-stream"},
                                             {"legacy", "null", "per-thread"})) {
      if (*stream == "per-thread")
        add_preprocessor_flag("-D", "CUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    } else {
      return false;
    }
    return true;
  }

  // Flags that steer nvcc's code generation, and leave a correct program's meaning as it is.
  bool parse_tuning() {
    return is_switch({"-lineinfo", "--generate-line-info", "-m64", "-use_fast_math",
                      "--use_fast_math", "-Wno-deprecated-gpu-targets", "-restrict", "--restrict",
                      "-extra-device-vectorization", "--extra-device-vectorization"}) ||
           choice_of(
               {"-fmad", "--fmad", "-ftz", "--ftz", "-prec-div", "--prec-div", "-prec-sqrt",
                "--prec-sqrt", "-static-global-template-stub", "--static-global-template-stub",
                "-device-entity-has-hidden-visibility", "--device-entity-has-hidden-visibility"},
               {"true", "false"}) ||
           choice_of({"-cudart", "--cudart"}, {"static", "shared", "none"}) ||
           choice_of({"--machine"}, {"64"}) ||
           value_of({"-maxrregcount", "--maxrregcount", "-Xptxas", "--ptxas-options", "-Xcudafe",
                     "-Xcicc", "-dopt", "--dopt", "--threads", "-t", "-diag-suppress",
                     "--diag-suppress", "-diag-warn", "--diag-warn", "-diag-error",
                     "--diag-error"});
  }

  bool parse_target() {
    if (const auto name = value_of({"-arch", "--gpu-architecture"})) {
      options_.targets.set_arch(*name);
      // This machine may have no GPU. Every nvcc since CUDA 11 knows sm_80, which has all that the
      // simulator has.
      if (*name == "native") options_.nvcc_setup.emplace_back("-arch=sm_80");
      if (contains(*name, "_")) options_.nvcc_flags.push_back("-arch=" + *name);
    } else if (const auto list = value_of({"-code", "--gpu-code"})) {
      options_.targets.add_code(*list);
      options_.nvcc_flags.push_back("-code=" + *list);
    } else if (const auto specification = value_of({"-gencode", "--generate-code"})) {
      options_.targets.add_gencode(*specification);
      options_.nvcc_flags.push_back("-gencode=" + *specification);
    } else {
      return false;
    }
    options_.architecture = options_.targets.cuda_arch();
    return true;
  }

  bool parse_compiler() {
    if (const auto compiler = value_of({"-ccbin", "--compiler-bindir"})) {
      options_.compiler = std::filesystem::is_directory(*compiler) ? *compiler + "/g++" : *compiler;
    } else if (const auto flags = value_of({"-Xcompiler", "--compiler-options"})) {
      for (const std::string& flag : words_of(*flags, ", ")) add_host_flag(flag);
    } else {
      return is_switch({"-allow-unsupported-compiler", "--allow-unsupported-compiler"});
    }
    return true;
  }

  bool parse_warnings() {
    if (is_switch({"-w", "--disable-warnings"})) {
      add_host_flag("-w");
      options_.nvcc_flags.emplace_back("-w");
    } else if (starts_with(current(), "-Werror") || starts_with(current(), "--Werror")) {
      parse_werror();
    } else if (starts_with(current(), "-W")) {
      add_host_flag(current());
    } else {
      return false;
    }
    return true;
  }

  // nvcc's -Werror takes a list of kinds. Only one of them concerns the host compiler.
  void parse_werror() {
    const std::string following = next_ + 1 < arguments_.size() ? arguments_[next_ + 1] : "";
    const bool bare = is_switch({"-Werror", "--Werror"}) &&
                      (following.empty() || following[0] == '-' || contains(following, "."));
    const std::string kinds = bare ? "" : value_of({"-Werror", "--Werror"}).value_or("");
    if (bare || contains(kinds, "all-warnings")) add_host_flag("-Werror");
    for (const char* kind : {"all-warnings", "cross-execution-space-call"}) {
      if (contains(kinds, kind)) options_.nvcc_flags.push_back(concat("-Werror=", kind));
    }
  }

  void add_host_flag(const std::string& flag) {
    if (starts_with(flag, "-fsanitize") || starts_with(flag, "-flto") || flag == "-static") {
      throw Refusal(concat(flag, " would keep the simulator from seeing what the program does"));
    }
    // The headers need C++17.
    if (starts_with(flag, "-std=") && is_one_of(flag.substr(flag.size() - 4), {"++11", "++14"}))
      return;
    options_.host_flags.push_back(flag);
  }

  bool parse_dependencies() {
    if (is_switch({"-MD", "-MMD", "-MP"})) {
      options_.dependency_flags.push_back(current());
    } else if (is_switch({"--generate-dependencies-with-compile"})) {
      options_.dependency_flags.emplace_back("-MD");
    } else if (const auto file = value_of({"-MF", "--dependency-output"})) {
      options_.dependency_file = *file;
    } else if (const auto target = value_of({"-MT", "--dependency-target-name"})) {
      options_.dependency_target = *target;
    } else {
      return false;
    }
    return true;
  }

  bool parse_linker() {
    Arguments& flags = options_.linker_flags;
    if (is_switch({"-shared", "--shared"})) {
      flags.emplace_back("-shared");
    } else if (const auto list = value_of({"-Xlinker", "--linker-options"})) {
      for (const std::string& flag : words_of(*list, ", "))
        flags = flags + Arguments{"-Xlinker", flag};
    } else if (const auto folders = value_of({"-L", "--library-path"})) {
      for (const std::string& folder : folders_in(*folders)) flags.push_back("-L" + folder);
    } else if (const auto libraries = value_of({"-l", "--library"})) {
      for (const std::string& library : split(*libraries, ",")) add_library(library);
    } else {
      return false;
    }
    return true;
  }

  void add_library(const std::string& name) {
    if (!is_one_of(name, {"cudart", "cudart_static", "cudadevrt", "cuda", "culibos", "nvToolsExt",
                          "nvidia-ml"})) {
      options_.linker_flags.push_back("-l" + name);
    }
  }

  bool parse_preprocessor() {
    if (const auto folders = value_of({"-I", "--include-path"})) {
      for (const std::string& folder : folders_in(*folders)) add_include_path("-I", folder);
    } else if (const auto folder = value_of({"-isystem", "--system-include"})) {
      add_include_path("-isystem", *folder);
    } else if (const auto header = value_of({"-include", "--pre-include"})) {
      add_preprocessor_flag("-include", *header);
    } else if (const auto definition = value_of({"-D", "--define-macro"})) {
      add_preprocessor_flag("-D", *definition);
    } else if (const auto macro = value_of({"-U", "--undefine-macro"})) {
      add_preprocessor_flag("-U", *macro);
    } else {
      return false;
    }
    return true;
  }

  void add_include_path(const char* flag, const std::string& folder) {
    options_.preprocessor_flags = options_.preprocessor_flags + search_flags(flag, folder);
  }

  void add_preprocessor_flag(const char* flag, const std::string& value) {
    options_.preprocessor_flags.insert(options_.preprocessor_flags.end(), {flag, value});
  }

  void add_inputs() {
    if (files_.empty()) throw Refusal("no input files; simcc --help shows how to use it");
    if (options_.product == Product::objects && files_.size() > 1 && !options_.output.empty()) {
      throw Refusal("-c with -o takes one input file");
    }
    if (options_.run && (options_.product != Product::program || options_.strict_only))
      throw Refusal("-run needs a program, and the other flags ask for none");
    for (const std::string& file : files_) {
      if (is_binary(file) && options_.product >= Product::objects)
        throw Refusal(concat("-c: '", file, "' is no source"));
      options_.inputs.push_back(input_of(file, language_, options_.as_hipcc));
    }
  }

  const Arguments& arguments_;
  std::size_t next_ = 0;
  Options options_;
  Arguments files_;
  Arguments unknown_flags_;
  bool forwards_unknown_flags_ = false;
  std::string language_;
};

}  // namespace

Options parse_options(const Arguments& arguments) {
  return Parser(without_hipccs_flags(arguments)).parse();
}

std::string_view usage() {
  return R"(usage: simcc [flags] FILE...
Compiles CUDA C++ or HIP (.cu or .hip, with .cpp, .c, .o, .a and .so) into a program for simulated GPUs.

  -o FILE                       the output; by default a.out, or NAME.o with -c
  -c, -dc, -shared              compile without linking; link a shared library
  -lib, -dlink, -E, -M, -MM     an archive; a device link; preprocessed text; rules for make
  -run, --run-args A,B          run the program afterwards; its arguments
  --options-file FILE           read flags from a file
  --default-stream per-thread   stream 0 is each host thread's own
  -x cu, -x hip                 treat every source as CUDA, or as HIP
  -I, -isystem, -include, -D, -U, -L, -l, -Xlinker, -MD, -MMD, -MP, -MF, -MT
                                as for nvcc; -lcufft links the simulator's cuFFT
  -std=c++17, -std=c++20        the language standard
  -arch=sm_90, -gencode ...     the value of __CUDA_ARCH__
  --strict                      reject what nvcc rejects; SIMCC_NVCC names an nvcc to ask, or none
  --strict-only                 the same, but build nothing
  -ccbin COMPILER               the host compiler: g++ 11 or clang++ 14, or newer
  -Xcompiler FLAG,...           flags for it, such as -fopenmp
  -w, -W..., -Werror            its warnings
  -g, -G                        information for a debugger
  --extended-lambda, --expt-relaxed-constexpr, -rdc=true
                                what --strict allows
  -O, -lineinfo, --use_fast_math and other tuning flags
                                accepted; the code is always unoptimized, with line numbers
  -v, --help, --version         show each command; this text; the version

example: simcc -Xcompiler -fopenmp main.cu -o main && MANYGPU_SIM=gpus=2 ./main
)";
}

}  // namespace simcc
