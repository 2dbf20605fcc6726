// Lays out the students' copy of the course, for tools/handout.sh. docs/handout.md says what it
// leaves out, and why.
#include <fstream>
#include <regex>
#include <utility>

#include "commands/commands.hpp"
#include "course.hpp"

namespace manygpu::runner {
namespace {

// Some editors end a line with a carriage return alone.
Words lines_of_page(const fs::path& page) {
  const std::string contents = text(std::ifstream(page).rdbuf());
  return split(normalised(std::regex_replace(contents, std::regex("\r\n?"), "\n")), '\n');
}

// All that shows an answer or is only there to make one, but for what tries a student's own files.
bool is_withheld(const std::string& path) {
  static const std::regex withheld(
      R"((solutions|apps|slides|tests|tools/templates)/.*|tools/(slides.*|website.*|pages\.mk)|docs/teaching\.md|CONTRIBUTING\.md|\.github/workflows/website\.yml)"),
      needed(
          R"(tests/(expect\.sh|expect_json\.cmake|unmet_need\.sh|(needs_probe|gpu_slots)\.cpp|course/(CMakeLists\.txt|harness\.sh|lesson\.sh)))");
  return std::regex_match(path, withheld) && !std::regex_match(path, needed);
}

// Without what is folded into <details>, and without comments, since the request for a generated
// block quotes the solution.
Words unfolded(const Words& lines) {
  static const std::regex code("`[^`]*`"), opening("<details[ >]", std::regex::icase),
      closing("</details>", std::regex::icase);
  Words kept;
  std::string heading;
  std::ptrdiff_t depth = 0;
  bool in_comment = false, in_code = false;
  for (const std::string& line : lines) {
    if (in_comment || (!in_code && starts_with(trimmed(line), "<!--"))) {
      in_comment = !contains(line, "-->");
      continue;
    }
    if (starts_with(trimmed(line), "```")) in_code = !in_code;
    const std::string prose =
        in_code || !contains(line, "<") ? "" : std::regex_replace(line, code, "");
    const auto count = [&](const std::regex& tag) {
      return std::distance(std::sregex_iterator(prose.begin(), prose.end(), tag), {});
    };
    if (depth == 0 && count(opening) == 0) {
      if (!in_code && starts_with(line, "#")) heading = trimmed(line);
      // One empty line stays where something was cut.
      if (in_code || !line.empty() || (!kept.empty() && !kept.back().empty())) kept.push_back(line);
    } else if (depth == 0 && heading == "## The solution") {
      kept.emplace_back(
          "This copy of the course has no solutions. If you are stuck, `make hint` helps in three "
          "steps.");
    } else if (depth == 0 && !contains(line, "<summary>Answer<")) {
      kept.emplace_back(
          "*This copy of the course leaves out the code at this point, since it gives away an "
          "exercise.*");
    }
    depth += count(opening) - count(closing);
    if (depth < 0) throw Error("</details> closes nothing");
  }
  if (depth > 0 || in_comment || in_code)
    throw Error("a <details>, a comment or a block of code has no end");
  return kept;
}

// Of slides/, a handout gets only the diagrams that its pages show.
void copy_diagrams(const Words& lines, const fs::path& copy) {
  static const std::regex image(R"(\]\((?:\.\./)*(slides/diagrams/[\w-]+\.svg)\))");
  for (const std::string& line : lines) {
    for (std::sregex_iterator match(line.begin(), line.end(), image), end; match != end; ++match) {
      const fs::path diagram = match->str(1);
      if (!fs::exists(diagram)) continue;
      fs::create_directories(copy / diagram.parent_path());
      fs::copy_file(diagram, copy / diagram, fs::copy_options::skip_existing);
    }
  }
}

// A link to a file that is not there becomes plain text, and a table's row that begins with one
// goes.
std::string unlinked(const Words& lines, const fs::path& folder) {
  // In `code`, as in f[i](x), brackets are no link. A link's text may begin on an earlier line.
  static const std::regex link(R"(`[^`]*`|!?\[([^\]\[]{0,500})\]\(([^)#:\s]+)(#[^)]*)?\))"),
      row(R"(^\| \[[^\]]*\]\(([^)#:]+)[^):]*\) \|)");
  const auto is_dead = [&](const std::ssub_match& path) {
    return path.matched && !fs::exists(folder / path.str());
  };
  std::string page, paragraph;
  std::smatch match;
  const auto end_paragraph = [&] {
    for (; std::regex_search(paragraph, match, link); paragraph = match.suffix()) {
      page += match.prefix().str() + match.str(is_dead(match[2]) ? 1 : 0);
    }
    page += std::exchange(paragraph, "");
  };
  bool in_code = false;
  for (const std::string& line : lines) {
    if (starts_with(trimmed(line), "```")) in_code = !in_code;
    // Hints have their code indented. Such a block cannot begin in the middle of a paragraph.
    const bool is_code = in_code || (trimmed(paragraph).empty() && starts_with(line, "    "));
    if (is_code || line.empty()) end_paragraph();
    if (!is_code && std::regex_search(line, match, row) && is_dead(match[1])) continue;
    (is_code ? page : paragraph) += line + '\n';
  }
  end_paragraph();
  return page;
}

// Sends nobody to the solutions, the tests, or the targets that a handout lacks. Commands get the
// student's own program, and a page that still speaks of those gets a note below its title.
std::string reworded(const std::string& page, bool is_front_page) {
  const std::string target =
      text("make (", join(split(trimmed(read_text("tools/handout/lacking.txt")), ' '), "|"),
           ")(?![a-z-])");
  std::vector<std::pair<std::string, const char*>> edits{
      {"\n\\| `" + target + ".*", ""},
      {R"((bin/\w+)_solution)", "$1"},
      {R"(solutions/(\d\d_|projects/|hunts/))", "lessons/$1"}};
  if (is_front_page) {
    edits.insert(
        edits.end(),
        {{"\nmake run .*", "\nmake next   # name your next lesson, and the page to read"},
         {"\nmake test .*", "\nmake 00     # build that lesson, run it and check it"},
         {", or a workshop with the teaching guide|, and `solutions/` has the finished programs",
          ""},
         {R"(`cg_solver`\]\(docs/cg-solver\.md\) solves)",
          "lesson 11](lessons/11_cg_cooperative/README.md) solves"}});
  }
  std::string edited = page;
  for (const auto& [from, to] : edits) edited = std::regex_replace(edited, std::regex(from), to);
  const std::regex lacking(target +
                           R"(|solutions/|_solution|cg_solver|[\n` ](tests|slides|\.ci)/)");
  if (!is_front_page && !std::regex_search(edited, lacking)) return edited;
  return edited.insert(edited.find('\n') + 1,
                       "\n> This is the students' copy. Where a page speaks of the solutions, "
                       "`cg_solver`, the instructor's slides or the\n"
                       "> course's own tests, those are in the full course only. `make help` lists "
                       "what works here.\n");
}

}  // namespace

Status handout_command(const Options& options) {
  const fs::path copy = options.lesson;
  if (!fs::is_directory(copy) || !fs::is_empty(copy))
    throw Error("name an empty folder, or use: make handout");
  Words pages;
  for (const std::string kind : {"files", "links"}) {
    for (const std::string& path : split(output_of({{"tools/course_files.sh", kind}}), '\n')) {
      if (is_withheld(path)) continue;
      fs::create_directories((copy / path).parent_path());
      fs::copy(path, copy / path,
               kind == "links" ? fs::copy_options::copy_symlinks : fs::copy_options::none);
      if (kind == "files" && ends_with(path, ".md")) pages.push_back(path);
    }
  }
  for (const Lesson& lesson : all_lessons())
    fs::copy_file(lesson.starter(), copy / lesson.source());
  for (const std::string& page : pages) {
    try {
      const Words lines = unfolded(lines_of_page(page));
      copy_diagrams(lines, copy);
      const std::string linked = unlinked(lines, (copy / page).parent_path());
      write_atomically(copy / page, reworded(linked, page == "README.md"));
    } catch (const Error& error) {
      throw Error(text(page, ": ", error.what()));
    }
  }
  return Status::done;
}

}  // namespace manygpu::runner
