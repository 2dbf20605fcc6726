// For authors: makes the generated blocks of the lessons' pages afresh, from the sources and from
// runs on the simulator. docs/lesson-pages.md describes the blocks.
#include <unistd.h>

#include <cmath>
#include <iomanip>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <regex>

#include "commands/commands.hpp"
#include "course.hpp"
#include "exercises.hpp"
#include "launching.hpp"
#include "programs.hpp"

namespace manygpu::runner {
namespace {

constexpr std::chrono::seconds pages_patience{120};

std::string fenced(const char* language, const std::string& body) {
  return text("```", language, '\n', std::regex_replace(body, std::regex(" +\n"), "\n"), "```\n");
}

bool is_request(const std::string& line) { return starts_with(line, "<!-- generated:"); }

std::size_t indent_of(const std::string& line) { return line.find_first_not_of(' '); }

std::string excerpt(const Words& lines, std::size_t indent) {
  std::string code;
  for (const std::string& line : lines)
    code += line.substr(std::min({indent, indent_of(line), line.size()})) + '\n';
  return fenced("cpp", code);
}

// It leans on clang-format: a definition ends at the first closing brace under its first letter.
std::string definition_of(const std::string& name, const fs::path& file) {
  const Words lines = split(read_text(file), '\n');
  const std::regex head(text("^ *([A-Za-z_][^=(]* ", name, R"(\(|struct (.* )?)", name, R"( \{))"));
  auto first = std::find_if(lines.begin(), lines.end(), [&](const std::string& line) {
    return !ends_with(line, ";") && std::regex_search(line, head);
  });
  const auto last = std::find_if(first, lines.end(), [&](const std::string& line) {
    return indent_of(line) == indent_of(*first) && (ends_with(line, "}") || ends_with(line, "};"));
  });
  if (last == lines.end()) throw Error(text(file.string(), " has no function ", name));
  if (first != lines.begin() && starts_with(trimmed(first[-1]), "template <")) --first;
  return excerpt(Words(first, last + 1), indent_of(*last));
}

// The blocks of one page. Programs run in a scratch folder that is laid out like the course, so
// that a diagnosis names the student's file.
class Blocks {
 public:
  Blocks(const Lesson& lesson, const Backend& backend)
      : lesson_(lesson),
        backend_(backend),
        tree_(backend.scratch(lesson) += text(".page.", getpid())) {
    for (const char* shared : {"common", "support"}) {
      fs::create_directory_symlink(fs::absolute(shared), tree_.path() / shared);
    }
  }

  std::string make(const Words& request, const Words& edit) const {
    if (request.empty()) throw Error("this block names no kind");
    const Words words(request.begin() + 1, request.end());
    const std::string& kind = request[0];
    const std::string first = words.empty() ? "" : words[0];
    if (kind == "exercise") return exercise(first);
    if (kind == "function")
      return definition_of(first, words.size() > 1 ? fs::path(words[1]) : lesson_.starter());
    if (kind == "nvcc") return build_line();
    if (kind == "output") return run(solution(), 0, words);
    if (kind == "counts") return counts(split(first, ','), words);
    if (kind == "mistake") return diagnosis(edit, 3, words);
    if (kind == "wrong") return diagnosis(edit, 1, words);
    throw Error(text("there is no block kind \"", kind, '"'));
  }

 private:
  fs::path solution() const { return fs::absolute(backend_.solution(lesson_)); }

  std::string exercise(const std::string& number) const {
    const Program program(lesson_.solution());
    const std::optional<Marks> marks = program.find(parse_number(number).value_or(0));
    if (!marks || !marks->end) throw Error("the solution has no exercise " + number);
    const std::string* const lines = program.lines().data();
    return excerpt(Words(lines + marks->statements, lines + *marks->end),
                   indent_of(lines[marks->task]));
  }

  std::string build_line() const {
    const std::string starter = read_text(lesson_.starter());
    std::smatch line;
    if (!std::regex_search(starter, line, std::regex("\n// *((?:nvcc|hipcc) .*\n)")))
      throw Error("the starter has no nvcc or hipcc line");
    return fenced("sh", line.str(1));
  }

  // The words are [NAME=VALUE...] [-n PROCESSES] [FLAGS...]. Neither the author's own settings nor
  // the number of cores, by which host threads are numbered, may reach the page.
  std::string run(const fs::path& program, int status, Words words) const {
    auto flags = std::find_if(words.begin(), words.end(), [](const std::string& word) {
      return !contains(word, "=") || word[0] == '-';
    });
    Command command{{"env", "-i", "-C", tree_.path(), "OMP_NUM_THREADS=4", quiet_launcher}};
    for (const char* name : {"PATH", "LD_LIBRARY_PATH"}) {
      if (const char* value = std::getenv(name)) command.words.push_back(text(name, '=', value));
    }
    command.words.insert(command.words.end(), words.begin(), flags);
    if (words.end() - flags >= 2 && *flags == "-n") {
      command.words.insert(command.words.end(), {fs::absolute("tools/launch.sh"), flags[1]});
      flags = words.insert(flags, "mpirun") + 3;
    }
    command.words.push_back(program);
    command.words.insert(command.words.end(), flags, words.end());
    words.insert(flags, "build/sim/bin/" + lesson_.name);

    const Exit exit = execute(command, pages_patience);
    if (!exit.returned(status)) {
      throw Error(text("the run ended with status ", exit.code, ", not ", status, ":\n",
                       exit.output, exit.errors));
    }
    // What a program had printed before its diagnosis is beside the point.
    return fenced("console",
                  text("$ ", join(words, " "), '\n', status == 0 ? exit.output : "", exit.errors));
  }

  // Figures from the "total" of the simulator's report, with a row for each variant.
  std::string counts(const Words& fields, const Words& words) const {
    const auto flags = std::find_if(words.begin(), words.end(),
                                    [](const std::string& word) { return word[0] == '-'; });
    if (flags - words.begin() < 2) throw Error("counts takes fields and variants");
    std::ostringstream table;
    table << std::left << std::setw(20) << "variant" << std::right;
    for (const std::string& field : fields) table << std::setw(16) << field;
    for (const std::string& variant : Words(words.begin() + 1, flags)) {
      Words request{"MANYGPU_SIM=report=report.json", "--variant", variant};
      request.insert(request.end(), flags, words.end());
      run(solution(), 0, request);
      const auto total = nlohmann::json::parse(read_text(tree_.path() / "report.json")).at("total");
      table << '\n' << std::left << std::setw(20) << variant << std::right;
      for (const std::string& field : fields) {
        if (!total.contains(field)) throw Error("the report has no count of " + field);
        table << std::setw(16) << total[field].dump();
      }
      table << " (modelled)";
    }
    return fenced("console", table.str() + '\n');
  }

  // Writes the solution with one line changed in place of the student's file, and shows the change.
  std::string apply(const Words& edit) const {
    std::map<char, std::string> parts;
    for (const std::string& line : edit) {
      if (line.size() > 2 && line[1] == ' ') parts[line[0]] = line.substr(2);
    }
    const auto has = [&](char part) {
      return [&parts, part](const std::string& line) { return contains(line, parts[part]); };
    };
    const Program program(lesson_.solution());
    Words lines = program.lines();
    const auto line =
        std::find_if(std::find_if(lines.begin(), lines.end(), has('@')), lines.end(), has('-'));
    const auto matches = std::count_if(line, lines.end(), has('-'));
    if (parts['-'].empty() || matches == 0 || (matches > 1 && parts['@'].empty())) {
      throw Error(
          text("the edit no longer applies: ", matches, " lines match \"", parts['-'], '"'));
    }
    std::string change = text("- ", trimmed(*line), '\n');
    line->replace(line->find(parts['-']), parts['-'].size(), parts['+']);
    if (!trimmed(*line).empty()) change += text("+ ", trimmed(*line), '\n');
    write_atomically(tree_.path() / lesson_.source(), join(lines, "\n") + '\n');
    // A change within an exercise shows part of the answer.
    if (!program.exercise_at(static_cast<int>(line - lines.begin() + 1)))
      return fenced("diff", change);
    return text("<details><summary>The edit, in the solution</summary>\n\n", fenced("diff", change),
                "\n</details>\n");
  }

  std::string diagnosis(const Words& edit, int status, const Words& words) const {
    const std::string change = apply(edit);
    fs::create_directory(tree_.path() / "bin");
    Backend within = backend_;
    within.other_folder = ".";
    Command compile = within.compilation(lesson_);
    compile.words.insert(compile.words.begin(), {"env", "-C", tree_.path()});
    const Exit exit = execute(compile, pages_patience);
    if (!exit.returned(0)) throw Error("the edited solution does not compile:\n" + exit.errors);
    return text(change, '\n', run(within.program(lesson_), status, words));
  }

  Lesson lesson_;
  Backend backend_;
  ScratchFolder tree_;
};

std::string page_made_afresh(const Lesson& lesson, const Backend& backend) {
  const Blocks blocks(lesson, backend);
  const Words lines = split(read_text(lesson.page()), '\n');
  std::string page;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    page += *line + '\n';
    if (!is_request(*line)) continue;
    const auto end = std::find_if(line + 1, lines.end(), [&](const std::string& later) {
      return is_request(later) || later == "<!-- end -->";
    });
    const auto last =
        std::find_if(line, end, [](const std::string& one) { return ends_with(one, "-->"); });
    try {
      if (end == lines.end() || is_request(*end) || last == end)
        throw Error("this block has no <!-- end -->");
      const Words edit(line + 1, last + 1);
      for (const std::string& one : edit) page += one + '\n';
      const std::string request = line->substr(line->find(':') + 1);
      page += blocks.make(split_at_blanks(request.substr(0, request.find("-->"))), edit);
    } catch (const Error& error) {
      throw Error(text(lesson.page().string(), ':', line - lines.begin() + 1, ": ", error.what()));
    }
    line = end - 1;
  }
  return page;
}

// Another compiler may change a rounding error by a factor of two, and a modelled figure by a tenth
// and one in its last decimal.
bool words_are_near(const std::string& a, const std::string& b, bool modelled) {
  static const std::regex error(R"([\d.]+e-\d+ [\d.]+e-\d+)"), figure(R"([\d.]+ [\d.]+)");
  const double x = std::strtod(a.c_str(), nullptr), y = std::strtod(b.c_str(), nullptr);
  if (a == b) return true;
  if (std::regex_match(text(a, ' ', b), error)) return x <= 2 * y && y <= 2 * x;
  const double decimal = contains(a, ".") ? std::pow(0.1, a.size() - a.find('.') - 1) : 0;
  return modelled && std::regex_match(text(a, ' ', b), figure) &&
         std::abs(x - y) <= std::max(x, y) / 10 + decimal;
}

bool pages_are_alike(const Words& old, const Words& fresh) {
  bool in_output = false, alike = old.size() == fresh.size();
  for (std::size_t at = 0; alike && at < old.size(); ++at) {
    if (starts_with(old[at], "```")) in_output = old[at] == "```console";
    if (old[at] == fresh[at]) continue;
    const Words a = split_at_blanks(old[at]), b = split_at_blanks(fresh[at]);
    alike = in_output && a.size() == b.size();
    for (std::size_t word = 0; alike && word < a.size(); ++word) {
      alike = words_are_near(a[word], b[word], contains(fresh[at], "(modelled)"));
    }
  }
  return alike;
}

// Returns whether the page is fresh afterwards.
bool refresh(const Lesson& lesson, const Backend& backend, bool dry_run) {
  const std::string name = lesson.page(), old = read_text(name),
                    fresh = page_made_afresh(lesson, backend);
  if (!dry_run) {
    if (fresh == old) return true;
    write_atomically(name, fresh);
    std::cout << "updated " << name << '\n';
  } else if (pages_are_alike(split(old, '\n'), split(fresh, '\n'))) {
    std::cout << name << " is fresh\n";
  } else {
    const fs::path draft = backend.folder() / "pages" / lesson.name += ".md";
    write_atomically(draft, fresh);
    std::cout << output_of({{"diff", "-u", name, draft}});
    std::cerr << "pages: " << name << " is stale; `make pages` updates it\n";
    return false;
  }
  return true;
}

}  // namespace

Status pages_command(const Options& options) {
  if (!options.bench.simulator) throw Error("the pages need the simulator: give --simcc");
  Status status = Status::done;
  for (const Lesson& lesson :
       options.lesson.empty() ? all_lessons() : std::vector{find_lesson(options.lesson)}) {
    try {
      if (const auto reason = why_left_out(lesson, *options.bench.simulator)) {
        std::cout << lesson.page().string() << " is skipped: " << *reason << '\n';
      } else if (!refresh(lesson, *options.bench.simulator, options.dry_run)) {
        status = Status::not_passed;
      }
    } catch (const Error& error) {
      std::cerr << "pages: " << error.what() << '\n';
      status = Status::not_passed;
    }
  }
  return status;
}

}  // namespace manygpu::runner
