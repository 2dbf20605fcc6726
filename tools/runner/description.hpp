// Reads check.json. docs/check-json.md has the format.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <set>
#include <string>

#include "lesson.hpp"

namespace manygpu::runner {

// Fills in all that the lesson's check.json says. Its Error names that file.
Lesson described(Lesson lesson);

// Adds an instructor's `runs`, written as in check.json, and repeats each run that names a seed
// with each of their `seeds`. An older edition has other exercises, and gets only the seeds.
void add_hidden_runs(Lesson& lesson, const nlohmann::json& object);

// It is an Error if the object has another key. A misspelt one would quietly turn a check off.
void allow_only(const nlohmann::json& object, const std::set<std::string>& keys);

}  // namespace manygpu::runner
