#include "job/shared_events.hpp"

#include "support/text.hpp"

namespace manygpu::sim {

SharedEvents::SharedEvents(Job& job, Translator& translator, Post& post)
    : job_(job), translator_(translator), post_(post) {
  post.on(Topic::event_news, [this](Process from, Reader& in) { get_notice(from, in); });
  post.on(Topic::event_request, [this](Process from, Reader& in) { answer(from, in); });
}

std::string SharedEvents::request(const Key& event) {
  std::string box = text("event ", serials_++);
  post_.send(event.first, Topic::event_request, Writer().put(event.second).put_text(box));
  return box;
}

void SharedEvents::answer(Process to, Reader& in) {
  const Key event{job_.self(), in.get<std::uintptr_t>()};
  if (const auto mark = latest_[event]) {
    Writer letter;
    put_notice(letter, {event.first, event.second, serials_, Occasion::passed_on, mark->done},
               *mark);
    post_.send(to, Topic::event_news, letter);
    if (!mark->done) unfinished_.push_back({serials_, mark});
    ++serials_;
  }
  post_.post(to, std::string(in.get_text()), std::make_shared<const MomentOfRun>(), "");
}

void SharedEvents::record(const Key& event, const std::shared_ptr<const Completion>& mark) {
  latest_[event] = mark;
  const Notice notice{event.first, event.second, serials_++, Occasion::made, mark->done};
  if (!mark->done) unfinished_.push_back({notice.serial, mark});
  post_.send_to_others(Topic::event_news,
                       [&](Writer& out, Process) { put_notice(out, notice, *mark); });
}

void SharedEvents::publish() {
  unfinished_.remove_if([this](const OwnRecord& record) {
    if (!record.mark->done) return false;
    post_.send_to_others(Topic::event_news, [&](Writer& out, Process) {
      put_notice(out, {.serial = record.serial, .done = true}, *record.mark);
    });
    return true;
  });
}

void SharedEvents::put_notice(Writer& out, const Notice& notice, const Completion& mark) const {
  out.put(notice);
  if (notice.done) translator_.put_clock(out.put(mark.time), mark.clock);
}

void SharedEvents::get_notice(Process from, Reader& in) {
  const auto notice = in.get<Notice>();
  std::shared_ptr<Completion>& mark = awaited_[{from, notice.serial}];
  if (mark == nullptr) mark = std::make_shared<Completion>();
  if (notice.occasion != Occasion::happened) {
    std::shared_ptr<const Completion>& latest = latest_[{notice.owner, notice.handle}];
    if (notice.occasion == Occasion::made || latest == nullptr) latest = mark;
  }
  if (!notice.done) return;
  mark->time = in.get<double>();
  mark->clock = translator_.get_clock(in);
  mark->done = true;
  awaited_.erase({from, notice.serial});
  publish();  // It may be one that this process has passed on.
}

}  // namespace manygpu::sim
