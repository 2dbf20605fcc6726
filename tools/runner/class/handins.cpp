#include "class/handins.hpp"

#include <algorithm>
#include <regex>
#include <utility>

#include "class/names.hpp"
#include "class/recognise.hpp"
#include "error.hpp"
#include "limits.hpp"
#include "process.hpp"

namespace manygpu::runner {
namespace {

bool is_named_like(const fs::path& path, const std::string& pattern) {
  return std::regex_search(lower_case(path.filename()), std::regex(pattern));
}

bool is_source(const fs::path& path) { return is_named_like(path, R"(\.(cu|cpp|c)(\.txt)?$)"); }
bool is_archive(const fs::path& path) {
  return is_named_like(path, R"(\.(zip|tgz|tar(\.(.z|bz2|zst))?|7z|rar)$)");
}
bool was_set_aside(const fs::path& path) { return is_named_like(path, R"(\.kept-\d+\.cu$)"); }

// A file, and its path as it was handed in, which may lead through an archive.
struct Place {
  fs::path path, label;

  Place operator/(const fs::path& name) const { return {path / name, label / name}; }
};

class Collector {
 public:
  Collector(Delivery delivery, const std::vector<Lesson>& lessons,
            const std::vector<Lesson>& assigned)
      : delivery_(std::move(delivery)),
        lessons_(&lessons),
        only_assigned_(assigned.size() == 1 ? &assigned.front() : nullptr),
        recogniser_(lessons, assigned) {}

  // Each entry is one student's, unless it is a lesson's folder with an entry for each student.
  void add_class(const Place& folder, const Lesson* of_folder = nullptr) {
    for (const fs::path& entry : entries_of(folder.path)) {
      const Place place = folder / entry.filename();
      if (lower_case(entry.extension()) == ".csv") continue;
      try {
        add_entry(place, of_folder);
      } catch (const std::exception& error) {
        note_failure(handin_of(without_extensions(entry), place), place, error);
      }
    }
  }

  void add_student(const std::string& name, const Place& place) {
    Handin& handin = handin_of(name, place);
    if (!search(handin, place)) {
      handin.member.note_unusable(place.label.string() + " holds no .cu file", Member::no_lesson);
    }
  }

  Handins take() {
    for (Handin& handin : handins_) {
      settle_unrecognised(handin);
      if (handin.files.empty() && handin.member.notes.empty()) {
        handin.member.notes.emplace_back("every lesson is the untouched starter");
      }
    }
    return {std::move(handins_), std::move(strays_)};
  }

 private:
  void add_entry(const Place& place, const Lesson* of_folder) {
    const std::string whole_name = without_extensions(place.path);
    const std::string name = without_platform_marks(whole_name);
    const bool folder = fs::is_directory(place.path);
    if (!folder && !is_source(place.path) && !is_archive(place.path)) {
      strays_.push_back(place.label);
      return;
    }
    const Lesson* const lesson =
        is_source(place.path) && !folder ? lesson_of(place) : lesson_spelt_out_in(name);
    // Where a folder or a platform has set the lesson apart, "Ada Sort" is all hers.
    const bool all_theirs = lesson == nullptr || ((of_folder != nullptr || name != whole_name) &&
                                                  is_surname_in(name, *lesson));
    const std::string student = all_theirs ? name : student_named_in(name, *lesson);
    const bool holds_lessons =
        name == subfolder_of(Kind::project) || name == subfolder_of(Kind::hunt);
    if (folder && (student.empty() || holds_lessons)) {
      add_class(place, lesson);
    } else {
      add_student(student.empty() ? name : student, place);
    }
  }

  // 04_reduce or "lesson 4". A number alone may be a student's, and so may the name Peer.
  const Lesson* lesson_spelt_out_in(const std::string& name) const {
    const Lesson* const lesson = lesson_named_in(name, *lessons_);
    if (lesson == nullptr) return nullptr;
    const bool spelt_out =
        is_named_like(name, "lesson") ||
        (lesson->number().empty() ? is_named_like(name, "project") || !is_surname_in(name, *lesson)
                                  : contains(lower_case(name), lower_case(lesson->name)));
    return spelt_out ? lesson : nullptr;
  }

  Handin& handin_of(const std::string& name, const Place& place) {
    for (Handin& handin : handins_) {
      const Words words = words_of(lower_case(name));
      if (!words.empty() && words_of(lower_case(handin.member.name)) == words) return handin;
    }
    return handins_.emplace_back(Handin{{name, place.label}, {}});
  }

  // Returns whether it came upon anything: a program, or a failure that it noted.
  bool search(Handin& handin, const Place& place) {
    try {
      if (fs::is_directory(place.path)) return search_folder(handin, place);
      if (is_archive(place.path)) return search_folder(handin, unpack(place));
      if (!is_source(place.path) || was_set_aside(place.path)) return false;
      add_file(handin, place);
    } catch (const std::exception& error) {
      note_failure(handin, place, error);
    }
    return true;
  }

  bool search_folder(Handin& handin, const Place& folder) {
    constexpr int deepest = 10;  // Links and archives can go round in circles.
    if (std::distance(folder.label.begin(), folder.label.end()) > deepest) return false;
    // In a whole copy of the course, starters and solutions are not the student's work.
    const Place lessons = folder / "lessons";
    if (fs::is_directory(fs::symlink_status(lessons.path))) return search(handin, lessons);
    if (is_of_another_course(folder.path)) return true;
    bool found = false;
    for (const fs::path& entry : entries_of(folder.path)) {
      const Place place = folder / entry.filename();
      // A student's link could lead to a solution, or to another student's work.
      if (!fs::is_symlink(entry)) {
        found |= search(handin, place);
      } else if (is_source(entry) || is_archive(entry)) {
        note_failure(handin, place, Error("it is a symbolic link"));
        found = true;
      }
    }
    return found;
  }

  // An instructor's own folder lacks most of the lessons in a student's whole course.
  bool is_of_another_course(const fs::path& folder) const {
    const auto is_it = [&](const Lesson& lesson) { return folder.filename() == lesson.name; };
    return is_named_like(folder.parent_path(), "^(lessons|projects|hunts)$") &&
           fs::exists(folder / "check.json") &&
           std::none_of(lessons_->begin(), lessons_->end(), is_it);
  }

  Place unpack(const Place& archive) {
    constexpr std::chrono::seconds patience{60};
    if (!fs::is_regular_file(archive.path)) throw Error("it is not a file");
    if (is_named_like(archive.path, "(7z|rar)$")) {
      throw Error("only zip and tar archives are read. Unpack it into a folder of that name");
    }
    const fs::path folder = delivery_.scratch / text(++archives_);
    fs::create_directories(folder);
    const bool zip = is_named_like(archive.path, "zip$");
    const Limits limits(delivery_.mebibytes, folder);
    const Exit exit = execute({zip ? Words{"unzip", "-qo", archive.path, "-d", folder}
                                   : Words{"tar", "-xf", archive.path, "-C", folder}},
                              patience);
    if (exit.returned(not_started)) throw Error(trimmed(exit.errors));
    if (!exit.excess.empty()) throw Error("unpacking it " + exit.excess);
    constexpr int unzip_disk_full = 50;
    if (zip ? exit.returned(unzip_disk_full) : tells_of_full_disk(exit.errors)) {
      throw Error(text("the temporary folder ", fs::temp_directory_path().string(),
                       " is full. Set TMPDIR to another"));
    }
    // unzip's status 1 is a warning, as about the backslashes that Windows writes.
    if (!exit.returned(0) && !(zip && exit.returned(1))) throw Error("the archive is damaged");
    return {folder, archive.label};
  }

  const Lesson* lesson_of(const Place& file) const {
    constexpr std::uintmax_t largest = 1 << 20;
    if (!fs::is_regular_file(file.path)) throw Error("it is not a file");
    if (fs::file_size(file.path) > largest) throw Error("it is too large to be a lesson");
    return recogniser_.lesson_of(file.path, file.label);
  }

  void add_file(Handin& handin, const Place& file) {
    if (const Lesson* const lesson = lesson_of(file)) {
      add_file_of(lesson, handin, file);
    } else {
      unrecognised_[handin.member.name].push_back(file);
    }
  }

  void settle_unrecognised(Handin& handin) {
    const std::vector<Place>& files = unrecognised_[handin.member.name];
    if (files.size() == 1 && only_assigned_ != nullptr &&
        handin.files.count(only_assigned_->name) == 0) {
      add_file_of(only_assigned_, handin, files.front());
      return;
    }
    for (const Place& file : files) {
      note_failure(handin, file, Error("neither its text nor its name identifies the lesson"));
    }
  }

  // Of two different files for one lesson, the newer counts.
  static void add_file_of(const Lesson* lesson, Handin& handin, const Place& file) {
    if (read_text(file.path).find('\0') != std::string::npos) {
      note_failure(handin, file, Error("it is not plain text; it must be saved as UTF-8"),
                   lesson->name);
      return;
    }
    if (lesson->is_starter(file.path)) {
      handin.untouched.insert(lesson->name);
      // In a whole course that is usual, and no sign that the wrong file was sent.
      if (!ends_with(file.path.parent_path().string(), '/' + lesson->folder().string())) {
        handin.member.notes.push_back(
            text(file.label.string(), " is the untouched starter of ", lesson->name));
      }
      return;
    }
    fs::path& held = handin.files.try_emplace(lesson->name, file.path).first->second;
    if (fingerprint_of(held) == fingerprint_of(file.path)) return;
    if (fs::last_write_time(file.path) >= fs::last_write_time(held)) held = file.path;
    handin.member.notes.push_back(
        text("two files are ", lesson->name, "; the newer counts: ", held.filename().string()));
  }

  static void note_failure(Handin& handin, const Place& place, const std::exception& error,
                           const std::string& lesson = Member::any_lesson) {
    handin.member.note_unusable(text("cannot use ", place.label.string(), ": ", error.what()),
                                lesson);
  }

  Delivery delivery_;
  const std::vector<Lesson>* lessons_;
  const Lesson* only_assigned_;
  Recogniser recogniser_;
  std::map<std::string, std::vector<Place>> unrecognised_;  // By the student's name.
  int archives_ = 0;
  std::vector<Handin> handins_;
  Words strays_;
};

}  // namespace

Handins find_handins(const Delivery& delivery, const std::vector<Lesson>& lessons,
                     const std::vector<Lesson>& assigned) {
  Collector collector(delivery, lessons, assigned);
  if (delivery.is_one_students) {
    const fs::path name = fs::canonical(delivery.from).filename();
    collector.add_student(without_extensions(name), {fs::canonical(delivery.from), name});
  } else {
    collector.add_class({delivery.from, {}});
  }
  return collector.take();
}

}  // namespace manygpu::runner
