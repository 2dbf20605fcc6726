// A lesson, a project or a bug hunt, as its check.json describes it. docs/check-json.md has the
// format.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "files.hpp"
#include "text.hpp"

namespace manygpu::runner {

enum class Kind {
  lesson,   // A program with exercises to fill in.
  project,  // An empty file. Its stages count as its exercises.
  hunt,     // A program with a fault. Fixing that is its one exercise.
};

inline constexpr std::array all_kinds{Kind::lesson, Kind::project, Kind::hunt};

const char* name_of(Kind kind);

enum class Language { cuda, hip };

// Bounds on one figure of a run.
struct Requirement {
  std::string figure;  // A path that starts with "answer/" or "report/". A "*" stands for each GPU.
  std::string per;     // If given, the path of a figure to divide by.
  std::optional<double> at_least, at_most;
  bool simulator_only = false;  // So is every one that reads the report.
  std::string what;             // The figure, in words.
  std::vector<int> exercises;   // Those to look at if the bounds are missed,
  std::string why;              // and what to tell the student.
};

// How fast a run must be, in modelled time. The run before it is the same on one GPU.
struct SpeedUp {
  double at_least = 0;
  double reference_on_one = 0, reference_on_all = 0;  // The solution's seconds.
  double slack = 0;                                   // How many times those a program may take.
};

// One run of the student's program.
struct Run {
  // Those of the simulator that begin so, such as "seed=".
  void remove_setting(std::string_view start);

  std::string name;
  int gpus = 0;
  Words arguments;
  Words input;                // Of a project: what its checker is to make.
  Words simulator;            // Further settings of MANYGPU_SIM.
  Words simulator_arguments;  // Those that suit only the simulated machine.
  Words environment;
  std::vector<int> exercises;  // Those to look at if it fails.
  std::string if_wrong;
  std::vector<Requirement> requirements;
  std::optional<SpeedUp> speed_up;
  bool is_unit_test = false;  // Of its one exercise. It has no arguments and no requirements.
  bool is_hidden = false;     // The instructor's own, so a verdict does not say how it is made.
};

// One edition of a lesson. All paths are relative to the course's folder, which is the runner's
// working directory.
struct Lesson {
  std::string name;  // Such as 04_reduce or heat3d. No two in a course are the same.
  Kind kind = Kind::lesson;
  int edition = 1;
  int newest_edition = 1;
  std::string title;
  Language language = Language::cuda;
  bool core = false;
  int order = 0;  // Among those of its kind. Their names decide the rest.
  Words libraries;
  Words optional_libraries;  // Those that it can do without.
  Words needs;               // What it asks of a machine beyond a GPU, such as "managed" or "mpi".
  Words exercises;           // Their titles.
  std::vector<double> points;        // Of each exercise.
  std::vector<double> older_points;  // If an assignment gives those of an older edition.
  std::vector<int> short_path;
  int dimensions = 1;        // Its work grows as --size to this power.
  bool divides_work = true;  // If not, every rank has the whole of --size, and nothing speeds up.
  std::vector<Run> unit_tests;
  std::vector<Run> runs;
  fs::path stand_in{};  // If given, this file is the source, in place of the student's.

  std::string number() const;         // "04", or empty if its name has none.
  std::string short_name() const;     // For L=: its number, or else its name.
  std::string check_command() const;  // "make 04", or "make check L=heat3d".
  const char* exercise_word() const { return kind == Kind::project ? "stage" : "exercise"; }

  int exercise_count() const { return static_cast<int>(exercises.size()); }
  void require_exercise(int exercise) const;
  bool on_short_path(int exercise) const {
    return std::count(short_path.begin(), short_path.end(), exercise) > 0;
  }
  bool is_hip() const { return language == Language::hip; }
  bool uses_mpi() const { return std::count(needs.begin(), needs.end(), "mpi") > 0; }
  bool links(const std::string& library) const {
    return std::count(libraries.begin(), libraries.end(), library) > 0 ||
           std::count(optional_libraries.begin(), optional_libraries.end(), library) > 0;
  }
  bool outdated() const { return edition < newest_edition; }

  // The run that shows most: a project's last, and a hunt's first. A lesson has its own defaults.
  std::optional<Run> example() const;

  // Below lessons/, solutions/ and the starters' folder, such as projects/heat3d.
  fs::path place() const;
  fs::path folder() const { return "lessons" / place(); }
  fs::path source() const { return stand_in.empty() ? folder() / "main.cu" : stand_in; }
  fs::path page() const { return folder() / "README.md"; }
  fs::path checker_source() const { return fs::path("tools/checkers") / (name + ".cpp"); }

  // An older edition has its own.
  fs::path check() const;
  fs::path hints() const;
  fs::path starter() const;
  fs::path solution() const;
  fs::path unit_test_source() const;

  // Those of all editions.
  std::vector<fs::path> starters() const;
  bool is_starter(const fs::path& file) const;
  bool untouched() const { return is_starter(source()); }
};

// Where those of a kind lie below lessons/: nowhere deeper, in projects/, or in hunts/.
fs::path subfolder_of(Kind kind);

// Has only what its paths need.
Lesson undescribed(const std::string& name, Kind kind);

// The newest edition. Reads its check.json, and refuses one that makes no sense.
Lesson read_lesson(const std::string& name, Kind kind);

// Gives the newest edition an assignment's points, and returns whether there is one for each
// exercise. They may be for an older edition. That one then keeps them, and the newest their total.
bool assign_points(Lesson& newest, const std::vector<double>& points);

// The edition that the student's file is of. It is an Error if there is no file, or no such
// edition.
Lesson as_written(const Lesson& newest);

}  // namespace manygpu::runner
