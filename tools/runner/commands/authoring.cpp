#include <iostream>
#include <regex>
#include <set>

#include "commands/commands.hpp"
#include "course.hpp"
#include "exercises.hpp"
#include "installation.hpp"
#include "starters.hpp"

namespace manygpu::runner {
namespace {

// A name becomes a folder, a program, a target of CMake and a word on make's command line.
void require_fresh_name(const Lesson& lesson) {
  const bool may_have_number = lesson.kind == Kind::lesson;
  const std::regex pattern(text(may_have_number ? R"((\d\d_)?)" : "", "[a-z][a-z0-9_]{0,39}"));
  if (!std::regex_match(lesson.name, pattern) || lesson.name == subfolder_of(Kind::project) ||
      lesson.name == subfolder_of(Kind::hunt)) {
    throw Error(text("\"", lesson.name, "\" cannot be the name of a ", name_of(lesson.kind),
                     ". Use lowercase letters, digits and _, as in: manygpu new ",
                     may_have_number ? "30_" : "", "dot_product"));
  }
  for (const std::string& wish : {lesson.name, lesson.short_name()}) {
    if (const std::optional<fs::path> taken = folder_named(wish)) {
      throw Error(text(wish, " is taken by ", taken->string(), ". Choose another"));
    }
  }
}

// Where each file of a template goes.
std::vector<std::pair<const char*, fs::path>> files_of(const Lesson& lesson) {
  std::vector<std::pair<const char*, fs::path>> files{{"README.md", lesson.page()},
                                                      {"hints.md", lesson.hints()},
                                                      {"check.json", lesson.check()},
                                                      {"solution.cu", lesson.solution()}};
  if (lesson.kind == Kind::lesson) files.emplace_back("unit_tests.cu", lesson.unit_test_source());
  if (lesson.kind == Kind::project) files.emplace_back("checker.cpp", lesson.checker_source());
  return files;
}

std::vector<Lesson> lessons_with_solutions() {
  std::vector<Lesson> lessons = all_lessons();
  for (const Lesson& lesson : lessons) {
    if (!fs::exists(lesson.solution())) throw Error(lesson.solution().string() + " is missing");
  }
  return lessons;
}

Words drift_of_starters(const std::vector<Lesson>& lessons) {
  Words faults;
  std::set<fs::path> known;
  for (const Lesson& lesson : lessons) {
    known.insert(lesson.starter());
    if (fingerprint_of(lesson.starter()) != hash_of(starter_of(lesson))) {
      faults.push_back(lesson.starter().string() +
                       " does not follow its solution. Run: make starters");
    } else if (fingerprint_of(lesson.source()) != fingerprint_of(lesson.starter())) {
      faults.push_back(text(lesson.source().string(),
                            " is not the starter. Run: make reset L=", lesson.short_name()));
    }
  }
  std::error_code no_such_folder;
  for (const auto& entry : fs::recursive_directory_iterator("tools/starters", no_such_folder)) {
    if (entry.path().extension() != ".cu" || known.count(entry.path()) > 0) continue;
    faults.push_back(entry.path().string() + " has no lesson");
  }
  return faults;
}

}  // namespace

Status new_command(const Options& options) {
  if (options.lesson.empty()) throw Error("give a name, as in: manygpu new 30_dot_product");
  const Lesson lesson = undescribed(options.lesson, options.kind);
  require_fresh_name(lesson);
  const fs::path templates = own_course() / "tools/templates" / name_of(lesson.kind);
  const auto files = files_of(lesson);
  for (const auto& [model, file] : files) {
    if (fs::exists(file)) throw Error(file.string() + " exists, and is left as it is");
    if (!fs::exists(templates / model)) throw Error(text(templates.string(), " lacks ", model));
  }

  const HeldSignals held;
  for (const auto& [model, file] : files) {
    const std::string contents = read_text(templates / model);
    write_atomically(file, std::regex_replace(contents, std::regex("NEW_NAME"), lesson.name));
    std::cout << "wrote " << file.string() << '\n';
  }
  update_starter(lesson);
  std::cout << "\nThese are a small " << name_of(lesson.kind)
            << " that works. To write your own, begin with " << lesson.solution().string()
            << ",\nand try it with: manygpu validate " << lesson.name << '\n';
  return Status::done;
}

Status starters_command(const Options& options) {
  const std::vector<Lesson> lessons =
      options.lesson.empty() ? lessons_with_solutions() : std::vector{find_lesson(options.lesson)};
  if (!options.dry_run) {
    for (const Lesson& lesson : lessons) update_starter(lesson);
    return Status::done;
  }
  if (!options.lesson.empty()) throw Error("--dry-run looks at all lessons, and takes no name");
  const Words faults = drift_of_starters(lessons);
  for (const std::string& fault : faults) std::cerr << "error: " << fault << '\n';
  return faults.empty() ? Status::done : Status::not_passed;
}

Status starter_command(const Options& options) {
  if (options.lesson.empty()) throw Error("name a solution's file");
  std::cout << Program(options.lesson).starter();
  return Status::done;
}

}  // namespace manygpu::runner
