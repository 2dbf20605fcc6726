#include "findings/diagnosis.hpp"

#include <algorithm>

#include "findings/vocabulary.hpp"
#include "settings/kinds.hpp"
#include "support/text.hpp"

namespace manygpu::sim {
namespace {

std::string padded(std::string words, std::size_t width) {
  words.resize(width + 2, ' ');
  return words;
}

}  // namespace

std::string Diagnosis::said(const std::string& text) const {
  return hip_ ? in_hips_words(text) : text;
}

std::string Diagnosis::who_is(const Side& side) const {
  const Activity& activity = journal_[side.activity];
  std::string who = what_is(side);
  if (side.gpu_thread) {
    who += text(" (block ", side.gpu_thread->block, ", thread ", side.gpu_thread->thread, ")");
  }
  if (const auto process = process_of(side)) who += text(", process ", *process);
  if (activity.stream >= 0) {
    who += text(", GPU ", activity.gpu);
    if (!activity.added_by_hand) who += text(", ", activity.stream_name());
  }
  if ((activity.kind == Activity::Kind::host_thread && !journal_.job) ||
      activity.host_thread != 0) {
    who += text(", host thread ", activity.host_thread);
  }
  const auto place = [this](Site site) { return place_of(site).text(); };
  if (activity.kind == Activity::Kind::kernel && side.site != activity.site &&
      (side.gpu_thread || place(side.site) != place(activity.site))) {
    const char* how = activity.in_graph() ? "captured" : "launched";
    who += text(", ", activity.added_by_hand ? "added" : how, " at ", place(activity.site));
  }
  if (activity.in_graph()) {
    who += text(", in a graph launched at ", place(journal_.as_issued(side.activity).site));
  }
  return side.detail.empty() ? who : text(who, ": ", said(side.detail));
}

std::optional<int> Diagnosis::process_of(const Side& side) const {
  if (const auto& stranger = journal_[side.activity].stranger) return stranger->number;
  if (journal_.job) return journal_.job->process;
  return std::nullopt;
}

std::string Diagnosis::what_is(const Side& side) const {
  if (!side.call.empty()) return said(side.call);
  const Activity& activity = journal_[side.activity];
  if (activity.kind == Activity::Kind::host_thread) return "host code";
  return activity.kind == Activity::Kind::kernel ? activity.title() : said(activity.title());
}

Place Diagnosis::place_of(const MemoryNote& memory) const {
  if (memory.declared.file.empty()) return place_of(memory.allocated);
  return {memory.declared, {}};
}

void Diagnosis::prepare_places(const std::vector<Finding>& findings) const {
  std::vector<Site> sites;
  for (const Finding& finding : findings) {
    if (finding.memory) sites.push_back(finding.memory->allocated);
    for (const Side& side : finding.sides) {
      sites.push_back(side.site);
      sites.push_back(journal_[side.activity].site);
      sites.push_back(journal_.as_issued(side.activity).site);
    }
  }
  symbolizer_.prepare(sites);
}

std::string Diagnosis::of(const std::string& label, const Finding& finding) const {
  prepare_places({finding});
  const auto place = [this](const Side& side) { return place_of(side.site).text(); };
  std::size_t action_width = 0;
  std::size_t place_width = 0;
  for (const Side& side : finding.sides) {
    action_width = std::max(action_width, side.action.size());
    place_width = std::max(place_width, place(side).size());
  }

  // The kind of a failed call is its status, which the message has already given.
  const bool names_its_kind = mistake_kind(finding.kind) == nullptr &&
                              finding.message.find(finding.kind) != std::string::npos;
  std::string lines = text(label, ": ", said(finding.message));
  lines += names_its_kind ? "\n" : text(" [", said(finding.kind), "]\n");
  for (const Side& side : finding.sides) {
    lines += text("  ", padded(side.action, action_width), padded(place(side), place_width),
                  who_is(side), "\n");
  }
  if (const auto& memory = finding.memory) {
    const std::string name = memory->name.empty() ? "memory" : text("`", memory->name, "`");
    lines +=
        text("  ", name, memory->declared.file.empty() ? " allocated at " : " declared at ",
             place_of(*memory).text(), " (", size_text(memory->bytes), " ", memory->where, ")\n");
  }
  return text(lines, "  ", said(finding.cure), "\n");
}

}  // namespace manygpu::sim
