// The student's progress, kept in .manygpu/progress.json. docs/progress-file.md has the format.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "verdict.hpp"

namespace manygpu::runner {

// Of one lesson.
struct Record {
  Outcome outcome = Outcome::not_passed;
  std::vector<Standing> standings;  // Empty until a check has come as far as a run.
  std::string fingerprint;          // Of the file that was checked last.
  std::vector<int> hints;           // The steps shown of each exercise.
  std::set<int> skipped;            // The exercises that `make skip` filled in.
  int edition = 1;                  // The one whose exercises are meant above.
  int announced_edition = 1;        // The newest that the student has been told of.

  std::string skipped_in_words() const;
};

struct Progress {
  std::string latest;  // The lesson that was worked on last.
  std::map<std::string, Record> records;

  Record record_of(const Lesson& lesson) const;
};

// A damaged file is set aside, with a message. One from a later version is an Error.
Progress load_progress();

// Loads, changes and saves, while other runners wait.
void update_progress(const std::function<void(Progress&)>& change);

// What a student hands in: their progress, with who and when. A progress file reads as one too.
struct Export {
  std::string student;   // May be empty.
  std::string exported;  // A time, as in 2025-03-01T09:30:00Z.
  std::string course;    // Tells one copy of the course from all others. May be empty.
  Progress progress;
};

std::string encode_export(const Export& contents);

// The message of its Error says what is wrong with the file, and leaves naming it to the caller.
Export decode_export(const std::string& contents);

}  // namespace manygpu::runner
