#include "rewrite/syntax.hpp"
#include "strict/rules.hpp"
#include "strict/spaces.hpp"
#include "text.hpp"

namespace simcc::strict {
namespace {

// Whether the program has a name of libcu++'s that is the host library's own in the simulator.
bool uses_libcudacxx(const Program& program) {
  const Source& source = program.source();
  return std::any_of(program.own_tokens().begin(), program.own_tokens().end(), [&](Index at) {
    if (source[at] != "cuda") return false;
    if (source[at - 1] == "namespace") return true;
    const std::string_view name = source[at + 2] == "std" ? source[at + 4] : source[at + 2];
    return source[at + 1] == "::" && !starts_with(name, "atomic") &&
           !starts_with(name, "memory_order") && !starts_with(name, "thread_scope");
  });
}

bool is_removed_from_cuda(const SymbolName& name) {
  const std::string& function = name.last();
  if (!starts_with(function, "cuda") || !name.mangled) return false;
  if (is_one_of(function, {"cudaMemAdvise", "cudaMemPrefetchAsync"})) {
    return !contains(name.parameters, "cudaMemLocation");
  }
  if (is_one_of(function, {"cudaStreamGetCaptureInfo", "cudaGraphGetEdges"})) {
    return !contains(name.parameters, "cudaGraphEdgeData");
  }
  return is_one_of(function, {"cudaMemAdvise_v2", "cudaMemPrefetchAsync_v2", "cudaGraphGetEdges_v2",
                              "cudaStreamGetCaptureInfo_v2", "cudaStreamGetCaptureInfo_v3",
                              "cudaThreadSynchronize", "cudaThreadExit"});
}

// `x = 1`, `x += 1`, `x++` or `++x`, at the start of a statement.
bool is_assigned(const Source& source, Index name) {
  const auto doubled = [&](Index at) {
    return is_one_of(source[at], {"+", "-"}) && source[at].end() == source[at + 1].begin() &&
           source[at + 1] == source[at];
  };
  const auto starts_statement = [&](Index at) {
    return is_one_of(source[at - 1], {";", "{", "}", ")", "else"});
  };
  if (doubled(name - 2)) return starts_statement(name - 2) && source[name + 1] == ";";
  const bool compound = source[name + 2] == "=" &&
                        is_one_of(source[name + 1], {"+", "-", "*", "/", "%", "&", "|", "^"});
  return starts_statement(name) && (source[name + 1] == "=" || compound || doubled(name + 1));
}

class SpaceRules {
 public:
  SpaceRules(const Program& program, Sides sides, const Options& options, Objections& objections)
      : program_(program),
        source_(program.source()),
        spaces_(program),
        sides_(sides),
        options_(options),
        objections_(objections),
        uses_libcudacxx_(uses_libcudacxx(program)) {}

  // As nvcc does, it passes over the static and inline functions that nothing uses.
  void apply(const Symbols& symbols) {
    std::vector<const Symbol*> roots;
    std::vector<const Symbol*> kernels;
    for (const auto& [name, symbol] : symbols.all()) {
      if (symbol.kind == Symbol::Kind::undefined) continue;
      if (is_own(symbol) && spaces_.of(symbol) == Space::kernel) kernels.push_back(&symbol);
      if (symbol.exported || starts_with(name, "_GLOBAL__")) roots.push_back(&symbol);
    }
    roots.insert(roots.end(), kernels.begin(), kernels.end());
    const std::set<const Symbol*> used = reachable_from(roots);
    for (const auto& [name, symbol] : symbols.all()) {
      if (is_own(symbol) && used.count(&symbol) > 0) check_function(symbol);
    }
    if (sides_.device && !options_.relocatable) {
      for (const Symbol* function : reachable_from(kernels)) require_definitions(*function);
    }
    forbid_folded_uses(program_, settled_, options_, objections_);
  }

 private:
  bool is_own(const Symbol& function) const {
    return function.place != no_token && program_.origin(function.place) == Origin::user;
  }

  void require_definitions(const Symbol& function) {
    if (!is_own(function) || spaces_.of(function) == Space::host) return;
    for (const Use& use : function.uses) {
      const SymbolName& name = use.symbol->name;
      if (use.symbol->kind == Symbol::Kind::undefined && !name.parameters.empty() &&
          name.components[0] != "std" && program_.has_gpu_function(name.last()) &&
          spaces_.of(*use.symbol) == Space::anywhere && find_call(use) != no_token) {
        object(use, concat(name.spelled(),
                           " is not defined in this file, so a call from device "
                           "code needs -rdc=true or -dc"));
      }
    }
  }

  void check_function(const Symbol& function) {
    const Space space = spaces_.of(function);
    const bool device_only = space == Space::device || space == Space::kernel;
    const bool on_device = sides_.device && (device_only || space == Space::host_and_device);
    const bool on_host = sides_.host && (space == Space::host || space == Space::host_and_device);
    if (on_device) check_text(function, device_only);
    for (const Use& use : function.uses) {
      if (use.at == no_token) continue;
      check_anywhere(function, use);
      if (space == Space::initializer) check_initializer(use);
      if (on_device) check_variable_on_device(function, use);
      if (on_device && device_only) check_call_on_device(use);
      if (on_host) check_on_host(function, use);
    }
  }

  void check_text(const Symbol& symbol, bool device_only) {
    const Function& function = *program_.function_around(symbol.place);
    const Range body = function.statements();
    if (program_.is_templated(function)) {
      // An instance need not contain all of such a template's text.
      for (Index at = body.begin; at < body.end; ++at) {
        if (source_[at] == "if" && source_[at + 1] == "constexpr") return;
      }
      forbid_host_language(program_, function, objections_);
    }
    if (device_only) settled_.insert(&function);
  }

  void check_anywhere(const Symbol& user, const Use& use) {
    const Symbol& used = *use.symbol;
    if (used.place != no_token && program_.origin(used.place) == Origin::simulator &&
        is_removed_from_cuda(used.name)) {
      const bool renamed =
          contains(used.name.last(), "_v") || starts_with(used.name.last(), "cudaThread");
      object(use, concat("CUDA 13 removed ", renamed ? "" : "this form of ", used.name.last(),
                         contains(used.name.last(), "cudaMem") && !renamed
                             ? "; it now takes a cudaMemLocation in place of a device number"
                             : ""));
    }
    if (used.kind == Symbol::Kind::variable) return check_write(use);
    if (is_own(used)) check_launch(user, use);
  }

  void check_launch(const Symbol& user, const Use& use) {
    const SymbolName& name = use.symbol->name;
    const Index launch = find_name(use, [&](Index next) { return program_.opens_launch(next); });
    const Space space = spaces_.of(*use.symbol);
    if (space == Space::kernel && launch == no_token && find_call(use) != no_token &&
        !has_namesake(user, *use.symbol)) {
      object(use, concat(name.spelled(), " is a __global__ function, so its call needs <<< >>>"));
    } else if (space != Space::kernel && space != Space::anywhere && launch != no_token &&
               !has_namesake(user, *use.symbol)) {
      object(use, concat(name.spelled(), " is not __global__, so it cannot be launched"));
    }
  }

  // nvcc sees only an assignment to a whole variable that is not of a class.
  void check_write(const Use& use) {
    const Index written = find_name(use, [](Index) { return true; });
    if (written == no_token || !is_assigned(source_, written)) return;
    bool constant = false;
    for (const GpuVariable& variable : program_.variables()) {
      if (source_[variable.name] != source_[written]) continue;
      constant = variable.memory == Memory::constant &&
                 is_one_of(source_[variable.name - 1],
                           {"int", "unsigned", "long", "short", "char", "bool", "float", "double",
                            "size_t", "int32_t", "uint32_t", "int64_t", "uint64_t", "*"}) &&
                 is_declared_as(*use.symbol, variable);
      if (constant) break;
    }
    if (constant) {
      object(use, concat(use.symbol->name.spelled(),
                         " is __constant__; only the host can set it, with cudaMemcpyToSymbol"));
    }
  }

  // Other variables may have the same name, so all of its declarations must be this one.
  bool is_declared_as(const Symbol& symbol, const GpuVariable& variable) const {
    if (symbol.name.local != (program_.function_around(variable.name) != nullptr)) return false;
    return std::none_of(program_.own_tokens().begin(), program_.own_tokens().end(), [&](Index at) {
      return at != variable.name && source_[at] == symbol.name.last() && source_.is_word(at - 1) &&
             !is_one_of(source_[at - 1], {"return", "else"}) &&
             !program_.has(program_.statement_around(at), "__constant__");
    });
  }

  void check_initializer(const Use& use) {
    const SymbolName& name = use.symbol->name;
    // An empty constructor is allowed.
    if (name.is_destructor() || (name.is_constructor() && name.parameters == "()")) return;
    if (!is_own(*use.symbol) && !starts_with(name.last(), "make_")) return;
    const Range statement = program_.statement_around(use.at);
    for (const GpuVariable& variable : program_.variables()) {
      if (variable.name < statement.begin || variable.name >= statement.end) continue;
      if (!name.is_constructor() && find_call(use) == no_token) continue;
      object(use, concat("'", source_[variable.name],
                         "' is in a GPU's memory, so its initializer must be a constant"));
    }
  }

  void check_variable_on_device(const Symbol& user, const Use& use) {
    const Symbol& used = *use.symbol;
    const std::string& name = used.name.last();
    if (used.kind == Symbol::Kind::function || !used.name.parameters.empty() || used.name.local ||
        program_.may_be_gpu_variable(name) || program_.has_gpu_function(name) ||
        starts_with(name, "manygpu") ||
        is_one_of(name, {"threadIdx", "blockIdx", "blockDim", "gridDim"}) ||
        is_one_of(used.name.components[0], {"manygpu", "cuda", "cooperative_groups"})) {
      return;
    }
    const Index at = find_name(use, [&](Index next) { return source_[next] != "("; });
    if (at == no_token || find_call(use) != no_token) return;
    if (used.kind == Symbol::Kind::undefined && !is_declared_extern(used)) return;
    if (used.read_only) {
      // The value of a constant may be used, but not an array's elements.
      const bool indexed =
          source_[at + 1] == "[" && (source_.is_word(at + 2) || source_[at + 3] != "]");
      if (!indexed || spaces_.is_constexpr(user)) return;
      return object(use, host_array_objection(used.name.spelled()));
    }
    object(use, concat(used.name.spelled(),
                       " is a host variable, which device code cannot use; pass it as an argument, "
                       "or declare it __device__"));
  }

  bool is_declared_extern(const Symbol& variable) const {
    for (Index at = 0; at < source_.size(); ++at) {
      if (source_[at] != variable.name.last()) continue;
      const Range declaration = program_.statement_around(at);
      return program_.has(declaration, "extern") && source_[at + 1] != "(" &&
             (program_.origin(at) != Origin::simulator);
    }
    return false;
  }

  // `use.at` stays the user's statement while this follows the calls that the compiler wrote.
  void check_call_on_device(const Use& use, int depth = 0) {
    const Symbol& callee = *use.symbol;
    if (callee.kind == Symbol::Kind::variable) return;
    // No constructor runs for a __shared__ variable.
    if (program_.has(program_.statement_around(use.at), "__shared__")) return;
    const bool declared_only = callee.kind == Symbol::Kind::undefined;
    // The compiler adds calls of its own to the C library, and to std::terminate.
    const bool may_be_added = callee.name.parameters.empty() || callee.name.last() == "terminate";
    if (declared_only && may_be_added && find_call(use) == no_token) return;

    const Space space = declared_only && !callee.name.mangled
                            ? spaces_.of_c_function(callee.name.last())
                            : spaces_.of(callee);
    constexpr int deepest = 16;
    if (space == Space::implicit && depth < deepest) {
      for (const Use& inner : callee.uses) check_call_on_device({inner.symbol, use.at}, depth + 1);
    }
    if (space != Space::host || may_be_of_libcudacxx(use)) return;
    const std::string name = callee.name.spelled();
    if (!spaces_.is_constexpr(callee)) {
      object(use, concat("device code cannot call ", name, ", which is a __host__ function",
                         is_own(callee) ? "; mark it __device__, or __host__ __device__" : ""));
    } else if (options_.relaxed_constexpr || depth > 0 || may_be_default_value(use)) {
      return;
    } else if (callee.name.is_of_lambda()) {
      object(use, "device code cannot call a host lambda; mark it __device__");
    } else {
      objections_.add(program_, use.at, constexpr_objection(name));
    }
  }

  // nvcc works out a constant default argument or member initializer, and then sees no call.
  bool may_be_default_value(const Use& use) const {
    const Function* function = program_.function_around(use.at);
    if (function == nullptr) return true;
    if (function->parameters != no_token && use.at < source_.partner(function->parameters)) {
      return true;
    }
    const SymbolName& name = use.symbol->name;
    return !is_spelled(use) && !name.is_operator() && !name.is_constructor() &&
           !is_one_of(name.last(), {"begin", "get"});
  }

  bool may_be_of_libcudacxx(const Use& use) const {
    if (!uses_libcudacxx_ || use.symbol->name.components[0] != "std") return false;
    const Index call = find_call(use);
    return call == no_token || source_[call - 2] != "std" || source_[call - 3] == "::";
  }

  void check_on_host(const Symbol& caller, const Use& use) {
    const Symbol& callee = *use.symbol;
    if (callee.kind == Symbol::Kind::variable && callee.name.local) return check_local(caller, use);
    if (callee.kind != Symbol::Kind::function || spaces_.of(callee) != Space::device) return;
    if (options_.relaxed_constexpr &&
        (spaces_.is_constexpr(callee) || spaces_.is_constexpr(caller))) {
      return;
    }
    const Index call = find_call(use);
    if (caller.name.templated) {
      // nvcc does not judge a call that depends on a template's parameters.
      if (call == no_token || depends_on_anything(call)) return;
    } else if (callee.name.is_constructor()) {
      const bool copies = contains(callee.name.parameters, callee.name.last());
      if (copies || caller.name.is_constructor() || !is_spelled(use)) return;
    } else if (callee.name.is_destructor() || (call == no_token && !callee.name.is_operator())) {
      return;
    }
    object(use, concat("host code cannot call ", callee.name.spelled(),
                       ", which is a __device__ function"));
  }

  bool depends_on_anything(Index call) const {
    if (program_.is_member_access(call) || source_[call - 1] == "::" || source_[call + 1] != "(") {
      return true;
    }
    for (Index at = call + 1; at < source_.partner(call + 1); ++at) {
      if (source_.is_word(at)) return true;
    }
    return false;
  }

  void check_local(const Symbol& function, const Use& use) {
    for (const GpuVariable& variable : program_.variables()) {
      if (function.place < variable.name && variable.name <= use.at && !function.name.templated &&
          source_[variable.name] == use.symbol->name.last() &&
          program_.function_around(variable.name) == nullptr) {
        objections_.add(
            program_, variable.name,
            concat("a host function cannot have a ", source_[variable.keyword], " variable"));
      }
    }
  }

  // Where the statement spells the symbol's name, before a token that `accept` takes.
  template <typename Accept>
  Index find_name(const Use& use, Accept accept) const {
    const Range statement = program_.statement_around(use.at);
    for (Index at = statement.begin; at < statement.end; ++at) {
      if (is_one_of(source_[at], {"decltype", "sizeof"}) && source_[at + 1] == "(") {
        at = source_.partner(at + 1);
      } else if (source_[at] == use.symbol->name.last() && accept(program_.after_name(at))) {
        return at;
      }
    }
    return no_token;
  }

  Index find_call(const Use& use) const {
    return find_name(use, [&](Index next) { return source_[next] == "("; });
  }

  bool is_spelled(const Use& use) const {
    return find_name(use, [](Index) { return true; }) != no_token;
  }

  static bool has_namesake(const Symbol& user, const Symbol& used) {
    return std::any_of(user.uses.begin(), user.uses.end(), [&](const Use& other) {
      return other.symbol->name.last() == used.name.last() && other.symbol->place != used.place;
    });
  }

  void object(const Use& use, const std::string& reason) {
    objections_.add(program_, use.at, reason);
  }

  const Program& program_;
  const Source& source_;
  Spaces spaces_;
  Sides sides_;
  const Options& options_;
  Objections& objections_;
  bool uses_libcudacxx_;
  std::set<const Function*> settled_;  // The device functions all of whose text nvcc compiles.
};

}  // namespace

void apply_space_rules(const Program& program, const Symbols& symbols, Sides sides,
                       const Options& options, Objections& objections) {
  SpaceRules(program, sides, options, objections).apply(symbols);
}

}  // namespace simcc::strict
