#include "progress.hpp"

#include <algorithm>
#include <array>
#include <iostream>
#include <nlohmann/json.hpp>

#include "error.hpp"
#include "json_text.hpp"

namespace manygpu::runner {
namespace {

using nlohmann::json;

constexpr int progress_version = 1;
constexpr const char* progress_path = ".manygpu/progress.json";
constexpr const char* progress_lock = ".manygpu/lock";

// In the order of the enumerations.
constexpr std::array standing_names{"wrong", "suspect", "open", "unchecked", "passed"};
constexpr std::array outcome_names{"not_passed", "does_not_compile", "cannot_run", "answer_only",
                                   "passed"};

template <typename Enumeration, typename Names>
Enumeration named(const json& name, const Names& names) {
  const auto found = std::find(names.begin(), names.end(), name.get<std::string>());
  if (found == names.end()) throw Error(text("it has the unknown state ", name));
  return static_cast<Enumeration>(found - names.begin());
}

Progress decode(const json& object) {
  if (object.at("version") != progress_version) throw Error("it has an unknown version");
  Progress progress;
  object.at("latest").get_to(progress.latest);
  for (const auto& [name, entry] : object.at("lessons").get<json::object_t>()) {
    Record& record = progress.records[name];
    record.outcome = named<Outcome>(entry.at("outcome"), outcome_names);
    for (const json& standing : entry.at("exercises")) {
      record.standings.push_back(named<Standing>(standing, standing_names));
    }
    entry.at("fingerprint").get_to(record.fingerprint);
    entry.at("hints").get_to(record.hints);
    record.skipped = entry.value("skipped", record.skipped);
    record.edition = entry.value("edition", record.edition);
    record.announced_edition = entry.value("announced_edition", record.announced_edition);
  }
  return progress;
}

json encode(const Progress& progress) {
  json lessons = json::object();
  for (const auto& [name, record] : progress.records) {
    json exercises = json::array();
    for (const Standing standing : record.standings) {
      exercises.push_back(standing_names.at(static_cast<std::size_t>(standing)));
    }
    lessons[name] = {{"outcome", outcome_names.at(static_cast<std::size_t>(record.outcome))},
                     {"exercises", exercises},
                     {"fingerprint", record.fingerprint},
                     {"hints", record.hints},
                     {"skipped", record.skipped},
                     {"edition", record.edition},
                     {"announced_edition", record.announced_edition}};
  }
  return {{"version", progress_version}, {"latest", progress.latest}, {"lessons", lessons}};
}

bool is_from_later_version(const json& object) {
  return object.contains("version") && object.at("version").is_number() &&
         object.at("version") > progress_version;
}

Progress load_while_locked() {
  if (!fs::exists(progress_path)) return {};
  const json object = json::parse(read_text(progress_path), nullptr, /*allow_exceptions=*/false);
  if (is_from_later_version(object)) {
    throw Error(text(progress_path, " has version ", object.at("version"),
                     ", and this program reads version ", progress_version,
                     ". Update the course, or move the file away."));
  }
  try {
    return decode(object);
  } catch (const std::exception&) {
    const fs::path kept = keep_copy(progress_path, "damaged");
    fs::remove(progress_path);
    std::cerr << "note: " << progress_path << " was damaged, and is now " << kept.string()
              << ".\n  Your lessons are as they were. Check each again to have it counted.\n";
    return {};
  }
}

}  // namespace

std::string Record::skipped_in_words() const {
  Words numbers;
  for (const int exercise : skipped) numbers.push_back(text(exercise));
  return text("make skip filled in ", skipped.size() == 1 ? "exercise " : "exercises ",
              join(numbers, ", "));
}

Record Progress::record_of(const Lesson& lesson) const {
  const auto found = records.find(lesson.name);
  return found == records.end() ? Record() : found->second;
}

Progress load_progress() {
  if (!fs::exists(progress_path)) return {};
  const FileLock lock(progress_lock);
  return load_while_locked();
}

void update_progress(const std::function<void(Progress&)>& change) {
  const FileLock lock(progress_lock);
  Progress progress = load_while_locked();
  change(progress);
  write_atomically(progress_path, encode(progress).dump(2) + '\n');
}

std::string encode_export(const Export& contents) {
  json object = encode(contents.progress);
  object["student"] = contents.student;
  object["exported"] = contents.exported;
  object["course"] = contents.course;
  return json_text(object, 2) + '\n';
}

Export decode_export(const std::string& contents) {
  if (trimmed(contents).empty()) throw Error("it is empty");
  if (contents.find('\0') != std::string::npos) throw Error("it is not plain text in UTF-8");
  try {
    const json object = json::parse(contents);
    if (is_from_later_version(object)) {
      throw Error(text("it has version ", object.at("version"), ", and this program reads version ",
                       progress_version));
    }
    return {object.value("student", ""), object.value("exported", ""), object.value("course", ""),
            decode(object)};
  } catch (const json::parse_error& error) {
    throw Error(text("it is damaged, or cut short, at byte ", error.byte));
  } catch (const json::exception&) {
    throw Error("it is not an export of make progress");
  }
}

}  // namespace manygpu::runner
