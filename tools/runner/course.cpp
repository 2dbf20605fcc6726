#include "course.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "error.hpp"

namespace manygpu::runner {
namespace {

// Undescribed, so that a bad check.json spoils only the commands that need it.
std::vector<Lesson> lessons_in_folders() {
  std::vector<Lesson> lessons;
  for (const Kind kind : all_kinds) {
    std::error_code no_such_folder;
    for (const auto& entry :
         fs::directory_iterator("lessons" / subfolder_of(kind), no_such_folder)) {
      if (!fs::exists(entry.path() / "check.json")) continue;
      lessons.push_back(undescribed(entry.path().filename(), kind));
    }
  }
  std::sort(lessons.begin(), lessons.end(), [](const Lesson& one, const Lesson& other) {
    return std::tie(one.kind, one.name) < std::tie(other.kind, other.name);
  });
  return lessons;
}

// Records, programs and hand-ins all go by the name alone.
std::vector<Lesson> lessons_of_course() {
  const std::vector<Lesson> lessons = lessons_in_folders();
  if (lessons.empty()) {
    throw Error(
        text(fs::current_path().string(), " is not a course: it has no lessons/*/check.json"));
  }
  std::map<std::string, fs::path> folders;
  for (const Lesson& lesson : lessons) {
    const auto [first, is_new] = folders.emplace(lesson.name, lesson.folder());
    if (is_new) continue;
    throw Error(text(first->second.string(), " and ", lesson.folder().string(),
                     " have the same name. Rename one"));
  }
  return lessons;
}

bool is_in_full(const std::string& wish, const Lesson& lesson) {
  const Words parts = split(wish, '/');
  return std::count(parts.begin(), parts.end(), lesson.name) > 0;
}

bool is_short_for(const std::string& wish, const Lesson& lesson) {
  const std::string number = lesson.number();
  if (number.empty()) return false;
  return parse_number(wish) == parse_number(number) || text(number, '_', wish) == lesson.name;
}

std::optional<Lesson> first_named(const std::string& wish, const std::vector<Lesson>& lessons) {
  for (const auto fits : {is_in_full, is_short_for}) {
    for (const Lesson& lesson : lessons) {
      if (fits(trimmed(wish), lesson)) return lesson;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Lesson> all_lessons() {
  std::vector<Lesson> lessons = lessons_of_course();
  for (Lesson& lesson : lessons) lesson = read_lesson(lesson.name, lesson.kind);
  std::stable_sort(lessons.begin(), lessons.end(), [](const Lesson& one, const Lesson& other) {
    return std::tuple(!one.core, one.kind, one.order) <
           std::tuple(!other.core, other.kind, other.order);
  });
  return lessons;
}

Lesson find_lesson(const std::string& wish) {
  const std::vector<Lesson> lessons = lessons_of_course();
  if (const auto found = first_named(wish, lessons)) return read_lesson(found->name, found->kind);
  Words places;
  for (const Lesson& lesson : lessons) places.push_back(lesson.place());
  throw Error(text("there is no lesson \"", wish, "\". There are:\n  ", join(places, "\n  ")));
}

std::optional<fs::path> folder_named(const std::string& wish) {
  const std::optional<Lesson> found = first_named(wish, lessons_in_folders());
  return found ? std::optional(found->folder()) : std::nullopt;
}

}  // namespace manygpu::runner
