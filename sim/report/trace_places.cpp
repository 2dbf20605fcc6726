#include "report/trace_places.hpp"

#include <filesystem>
#include <fstream>
#include <set>

namespace manygpu::sim {
namespace {

std::vector<std::string> lines_of(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return {};  // /dev/stdin would block.
  std::vector<std::string> lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

}  // namespace

TracePlaces::TracePlaces(const Run& run) : words_(run.words()) {
  std::set<Site> sites;
  for (const auto& [id, activity] : run.journal().activities()) sites.insert(activity.site);
  for (const auto& [id, range] : run.journal().ranges()) sites.insert(range.site);
  for (const ExchangeEvent& event : run.journal().exchanges()) sites.insert(event.site);
  for (const Allocation& allocation : run.memory.allocations()) {
    if (allocation.kind == MemoryKind::managed) sites.insert(allocation.site);
  }
  words_.prepare_sites({sites.begin(), sites.end()});
}

Json TracePlaces::args_for(Site site) {
  const auto [entry, is_new] = by_site_.try_emplace(site);
  if (is_new) entry->second = args_for(words_.place_of(site));
  return entry->second;
}

Json TracePlaces::args_for(const Place& place) {
  Json args = Json::object();
  if (place.line.file.empty()) return args;
  add_place(args, place);
  quote(place.line);
  quote(place.called_from);
  return args;
}

void TracePlaces::quote(const Line& line) {
  const auto [file, is_new] = files_.try_emplace(line.file);
  std::vector<std::string>& lines = file->second;
  if (is_new) lines = lines_of(line.file);
  if (line.number < 1 || line.number > std::ssize(lines)) return;
  quotes_[line.text()] = lines[line.number - 1];
}

}  // namespace manygpu::sim
