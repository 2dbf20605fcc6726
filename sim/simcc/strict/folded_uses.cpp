#include "rewrite/syntax.hpp"
#include "strict/rules.hpp"
#include "text.hpp"

namespace simcc::strict {
namespace {

// The user's constexpr functions with no specifier, unless the name may mean something else too.
std::set<std::string_view> constexpr_host_functions(const Program& program) {
  const Source& source = program.source();
  std::set<std::string_view> names;
  for (const Index at : program.own_tokens()) {
    if (source[at] != "constexpr" || source[at - 1] == "if" || program.function_around(at))
      continue;
    const Range head = program.head_around(at);
    const Index name = find_outside_brackets(source, head, "(") - 1;
    if (source[head.end] == "{" && source.is_word(name) && !program.has({at, name}, "=") &&
        !program.has({at, name}, "operator") && !program.has_gpu_function(source[name])) {
      names.insert(source[name]);
    }
  }
  for (Index at = 0; at < source.size() && !names.empty(); ++at) {
    if (!source.is_word(at) || names.count(source[at]) == 0) continue;
    if (program.origin(at) != Origin::user || source[program.after_name(at)] != "(") {
      names.erase(source[at]);
    }
  }
  return names;
}

// The name of the constexpr function of the host's library whose call starts at `at`, if any.
std::string library_call(const Program& program, Index at) {
  const Source& source = program.source();
  if (source[at] != "std" || source[at - 1] == "::" || source[at + 1] != "::") return "";
  const Index next = program.after_name(at + 2);
  if (source[at + 2] == "numeric_limits" && source[next] == "::" && source[next + 2] == "(") {
    return concat("'std::numeric_limits::", source[next + 1], "'");
  }
  const bool known = is_one_of(source[at + 2], {"min", "max", "clamp", "size", "gcd", "lcm"});
  return known && source[next] == "(" ? concat("'std::", source[at + 2], "'") : "";
}

// The host's constant arrays at namespace scope, unless the name is declared a second time.
std::set<std::string_view> constant_host_arrays(const Program& program) {
  const Source& source = program.source();
  std::set<std::string_view> names;
  for (const Index at : program.own_tokens()) {
    if (!is_one_of(source[at], {"const", "constexpr"}) || source[at + 3] != "[" ||
        is_one_of(source[at - 1], {"(", ","}) || program.may_be_gpu_variable(source[at + 2])) {
      continue;
    }
    if (source.is_word(at + 2) && is_at_namespace_scope(source, at)) names.insert(source[at + 2]);
  }
  std::map<std::string_view, int> declarations;
  for (const Index at : program.own_tokens()) {
    if (names.count(source[at]) == 0) continue;
    const bool declared = source.is_word(at - 1) && source[at - 1] != "return";
    if (source[at + 1] != "[" || (declared && ++declarations[source[at]] > 1)) {
      names.erase(source[at]);
    }
  }
  return names;
}

// nvcc does work out an element in an initializer, a template argument or a constexpr function.
bool reads_at_run_time(const Program& program, const Function& function, Index array) {
  const Source& source = program.source();
  if (program.is_member_access(array) || is_one_of(source[array - 1], {"<", ",", "::", "sizeof"}) ||
      program.has({function.whole.begin, function.body}, "constexpr")) {
    return false;
  }
  const Index first = program.statement_around(array).begin;
  return source[first] == "*" ||
         (source.is_word(first) && is_one_of(source[first + 1], {"[", "=", "+", "-", ".", "->"}) &&
          !is_one_of(source[first], {"auto", "case"}));
}

}  // namespace

std::string host_array_objection(std::string_view array) {
  return concat(array,
                " is an array in host memory, which device code cannot read; declare it "
                "__constant__ or __device__");
}

std::string constexpr_objection(std::string_view function) {
  return concat("device code cannot call ", function,
                ", which is a constexpr __host__ function, without --expt-relaxed-constexpr");
}

void forbid_folded_uses(const Program& program, const std::set<const Function*>& functions,
                        const Options& options, Objections& objections) {
  const Source& source = program.source();
  const std::set<std::string_view> own = constexpr_host_functions(program);
  const std::set<std::string_view> arrays = constant_host_arrays(program);
  for (const Function* function : functions) {
    for (Index at = function->statements().begin; at < function->statements().end; ++at) {
      if (is_one_of(source[at], {"decltype", "sizeof", "noexcept", "alignof"}) &&
          source[at + 1] == "(") {
        at = source.partner(at + 1);
        continue;
      }
      if (arrays.count(source[at]) > 0 && reads_at_run_time(program, *function, at)) {
        objections.add(program, at, host_array_objection(concat("'", source[at], "'")));
      }
      if (options.relaxed_constexpr) continue;
      const bool declares = source.is_word(at - 1) && source[at - 1] != "return";
      const bool calls_own =
          own.count(source[at]) > 0 && !declares && !program.is_member_access(at);
      const std::string name = calls_own ? concat("'", source[at], "'") : library_call(program, at);
      if (!name.empty() && program.function_around(at) == function) {
        objections.add(program, at, constexpr_objection(name));
      }
    }
  }
}

}  // namespace simcc::strict
