#include "class/exports.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <iomanip>
#include <random>

#include "class/names.hpp"
#include "course.hpp"
#include "error.hpp"

namespace manygpu::runner {
namespace {

std::string time_now() {
  const std::time_t now = std::time(nullptr);
  return text(std::put_time(std::gmtime(&now), "%Y-%m-%dT%H:%M:%SZ"));
}

std::string login_name() {
  const passwd* const user = getpwuid(getuid());
  return user == nullptr ? text(getuid()) : user->pw_name;
}

// The record knows only checks and hints; a lesson has also been begun if its file was edited.
Progress lessons_begun() {
  Progress progress = load_progress();
  for (const Lesson& lesson : all_lessons()) {
    if (!lesson.untouched()) progress.records.try_emplace(lesson.name);
  }
  return progress;
}

Export read_export(const fs::path& path) {
  constexpr std::uintmax_t largest = 1 << 20;
  if (!fs::is_regular_file(path) || fs::file_size(path) > largest) {
    throw Error("it is not a progress file");
  }
  return decode_export(read_text(path));
}

// Neither login nor name tells two students apart. The random token tells machines apart, and the
// folder tells a course from a copy of it.
std::string course_identity() {
  const fs::path token = ".manygpu/token";
  std::random_device random;
  write_if_new(token, text(std::hex, random(), random(), '\n'));
  return hash_of(read_text(token) + fs::current_path().string());
}

bool is_export_of(const fs::path& path, const std::string& course) {
  try {
    return read_export(path).course == course;
  } catch (const std::exception&) {
    return false;
  }
}

// Writes Sam.json, unless that is somebody else's; then Sam-2.json, and so on.
fs::path write_beside_others(const fs::path& wish, const Export& contents) {
  const std::string encoded = encode_export(contents);
  fs::path path = wish;
  for (int number = 2; !write_if_new(path, encoded); ++number) {
    if (is_export_of(path, contents.course)) {
      write_atomically(path, encoded);
      break;
    }
    path.replace_filename(text(wish.stem().string(), "-", number, wish.extension().string()));
  }
  return path;
}

// Where nothing is there yet, only an extension such as .json makes it a file's name.
bool names_folder(const fs::path& path) {
  return fs::exists(path) ? fs::is_directory(path) : without_extensions(path) == path.filename();
}

// A slip of the keyboard must not cost a file that is something else.
void require_replaceable(const fs::path& path) {
  try {
    if (fs::exists(path) && read_export(path).exported.empty()) throw Error("no export");
  } catch (const Error&) {
    throw Error(path.string() + " already exists, and is not an export. Choose another name.");
  }
}

// ada.json, or ada/progress.json.
std::string name_by_place(const fs::path& origin) {
  const bool alone = !origin.has_parent_path();
  const std::string name = without_extensions(origin);
  const bool generic = starts_with(lower_case(name), "progress");
  return without_platform_marks(alone || !generic ? name : origin.begin()->string());
}

Member read_member(const fs::path& folder, const fs::path& path) {
  const fs::path origin = path.lexically_relative(folder);
  Member member{name_by_place(origin), origin};
  try {
    const Export contents = read_export(path);
    if (!trimmed(contents.student).empty()) member.name = trimmed(contents.student);
    member.exported = contents.exported;
    member.progress = contents.progress;
  } catch (const std::exception& error) {
    member.note_unusable(text("cannot use ", origin.string(), ": ", error.what()));
  }
  return member;
}

// An export whose extension was lost or changed on the way is taken too.
bool is_meant_as_export(const fs::path& path) {
  if (lower_case(path.filename()).find(".json") != std::string::npos) return true;
  try {
    read_export(path);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

void gather_exports(const fs::path& top, const fs::path& path, std::vector<Member>& members) {
  try {
    const fs::path in_course = path / ".manygpu/progress.json";
    if (fs::is_directory(path) && fs::exists(in_course)) {
      members.push_back(read_member(top, in_course));
    } else if (fs::is_directory(fs::symlink_status(path))) {
      for (const fs::path& entry : entries_of(path)) gather_exports(top, entry, members);
    } else if (is_meant_as_export(path)) {
      members.push_back(read_member(top, path));
    }
  } catch (const fs::filesystem_error& error) {
    const fs::path origin = path.lexically_relative(top);
    members.push_back({name_by_place(origin), origin});
    members.back().note_unusable(
        text("cannot use ", origin.string(), ": ", error.code().message()));
  }
}

}  // namespace

fs::path export_progress(fs::path path, const std::string& student) {
  if (names_folder(path)) {
    path /= (words_of(student).empty() ? login_name() : join(words_of(student), "_")) + ".json";
  } else {
    require_replaceable(path);
  }
  return write_beside_others(path, {student, time_now(), course_identity(), lessons_begun()});
}

Class read_exports(const fs::path& folder) {
  Class all;
  for (const fs::path& entry : entries_of(folder)) {
    const std::size_t before = all.members.size();
    gather_exports(folder, entry, all.members);
    if (all.members.size() > before || lower_case(entry.extension()) == ".csv") continue;
    const std::string name = entry.filename();
    if (fs::is_directory(entry)) {
      // Nobody is to vanish from the table for having handed in the wrong thing.
      all.members.push_back({without_platform_marks(name), name});
      all.members.back().note_unusable(name + " holds no export of make progress");
    } else {
      all.strays.push_back(name);
    }
  }
  return all;
}

}  // namespace manygpu::runner
