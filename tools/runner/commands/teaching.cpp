#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <map>

#include "class/exports.hpp"
#include "class/grading.hpp"
#include "class/keeping.hpp"
#include "class/names.hpp"
#include "class/results.hpp"
#include "class/table.hpp"
#include "commands/commands.hpp"
#include "course.hpp"

namespace manygpu::runner {
namespace {

void require_students(const Options& options) {
  const fs::path& from = options.from;
  if (from.empty()) {
    throw Error(text("name the students' folder, as in: make ", options.command, " FROM=handins"));
  }
  // One student may have submitted a single file, or nothing.
  if (options.command == "grade" && !options.gradescope.empty() && fs::exists(from)) return;
  if (!fs::is_directory(from)) throw Error(from.string() + " is not a folder");
  if (entries_of(from).empty()) throw Error(from.string() + " is empty");
}

void require_writable(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw Error(folder.string() + " is not a folder");
  if (access(folder.c_str(), W_OK) != 0) throw Error("cannot write in " + folder.string());
}

// Looked at before the work, which may take long.
void require_result_file(const fs::path& path, const char* format, const char* extension) {
  if (path.empty()) return;
  if (lower_case(path.extension()) != extension) {
    throw Error(
        text("the name of the ", format, " file must end in ", extension, ": ", path.string()));
  }
  require_writable(path.parent_path());
  if (fs::exists(path) && !fs::is_regular_file(path)) throw Error(path.string() + " is not a file");
}

// Namesakes may be two people, so they are told apart and never merged.
void sort_by_name(std::vector<Member>& members) {
  std::map<std::string, int> bearers;
  for (const Member& member : members) ++bearers[member.name];
  for (Member& member : members) {
    if (bearers[member.name] > 1) member.name += text(" (", member.origin.string(), ")");
  }
  std::stable_sort(members.begin(), members.end(), [](const Member& one, const Member& other) {
    return lower_case(one.name) < lower_case(other.name);
  });
}

void note_unknown_lessons(Member& member, const std::vector<Lesson>& lessons) {
  for (const auto& entry : member.progress.records) {
    const auto same = [&](const Lesson& lesson) { return lesson.name == entry.first; };
    if (std::none_of(lessons.begin(), lessons.end(), same)) {
      member.notes.push_back(text("this course has no lesson ", entry.first));
    }
  }
}

// A mark alone would not tell the instructor these.
void note_skips_and_editions(Member& member, const std::vector<Lesson>& lessons) {
  for (const Lesson& lesson : lessons) {
    const Record record = member.progress.record_of(lesson);
    if (!record.skipped.empty()) {
      member.notes.push_back(text(lesson.name, ": ", record.skipped_in_words()));
    }
    if (record.edition < lesson.edition && !record.standings.empty() &&
        !is_finished(record.outcome)) {
      member.notes.push_back(text(lesson.name, " is of edition ", record.edition));
    }
  }
}

// As with kim_04.cu and kim_hw2.cu, or a name whose accents two systems have encoded differently.
void note_split_students(std::vector<Member>& members) {
  const auto plain_name = [](const Member& member) {
    std::string name = lower_case(member.name);
    name.erase(std::remove_if(name.begin(), name.end(), [](unsigned char c) { return c > 127; }),
               name.end());
    return name;
  };
  const auto may_be_one = [&](const Member& one, const Member& other) {
    const auto& own = one.progress.records;
    const auto in_both = [&](const auto& record) {
      return other.progress.records.count(record.first) > 0;
    };
    return !own.empty() && !other.progress.records.empty() && !plain_name(other).empty() &&
           starts_with(plain_name(one), plain_name(other)) &&
           std::none_of(own.begin(), own.end(), in_both);
  };
  for (Member& member : members) {
    for (const Member& other : members) {
      if (!may_be_one(member, other)) continue;
      member.notes.push_back(text("may be the same student as ", other.name,
                                  ". If so, put their files into one folder"));
    }
  }
}

// Prints the table, and returns it as CSV.
std::string present(Class& all) {
  const std::vector<Lesson> lessons = all_lessons();
  sort_by_name(all.members);
  for (Member& member : all.members) {
    note_unknown_lessons(member, lessons);
    note_skips_and_editions(member, lessons);
  }
  std::cout << class_table(all, lessons) << '\n';
  return class_csv(all, lessons);
}

}  // namespace

Status class_command(const Options& options) {
  require_result_file(options.csv, "CSV", ".csv");
  require_students(options);
  Class all = read_exports(options.from);
  const std::string csv = present(all);
  const fs::path path = options.csv.empty() ? "build/class.csv" : options.csv;
  // A file that the user has named may hold the results of a grading.
  (options.csv.empty() ? write_atomically : write_keeping_earlier)(path, csv);
  std::cout << "The table is in " << path.string() << '\n';
  return Status::done;
}

Status grade_command(const Options& options) {
  require_students(options);
  require_result_file(options.csv, "CSV", ".csv");
  require_result_file(options.junit, "JUnit", ".xml");
  require_result_file(options.gradescope, "Gradescope", ".json");
  for (const char* folder : {"build", "grades"}) {
    require_writable(fs::exists(folder) ? folder : fs::current_path());
  }
  Class all = grade_handins(options);
  note_split_students(all.members);

  const HeldSignals held;  // Neither Ctrl-C nor a closed pipe may cost the results now.
  const std::string csv = present(all);
  const fs::path folder = store_grading(all, csv, /*link_csv=*/options.csv.empty());
  if (!options.csv.empty()) write_keeping_earlier(options.csv, csv);
  if (!options.junit.empty()) write_keeping_earlier(options.junit, junit_xml(all));
  if (!options.gradescope.empty()) {
    write_keeping_earlier(options.gradescope, gradescope_json(all.members.at(0)));
  }
  std::cout << "The table is in "
            << (options.csv.empty() ? "build/grade.csv" : options.csv.string())
            << "\nEach student's feedback is in build/feedback/\nBoth are kept in "
            << folder.string() << "/, which make clean leaves alone\n";
  return Status::done;
}

}  // namespace manygpu::runner
