// Events that several processes record and wait for.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "job/post.hpp"
#include "order/completion.hpp"

namespace manygpu::sim {

class SharedEvents {
 public:
  // The process that created the event, and its handle there.
  using Key = std::pair<Process, std::uintptr_t>;

  SharedEvents(Job& job, Translator& translator, Post& post);

  // Has the owner send the event's latest record. Then a letter arrives in the box that this names.
  std::string request(const Key& event);

  // By this process.
  void record(const Key& event, const std::shared_ptr<const Completion>& mark);
  // By any process; null if there is none yet.
  std::shared_ptr<const Completion> latest_record(const Key& event) { return latest_[event]; }

  // Tells the others of this process's records that have now happened.
  void publish();

 private:
  // A record is announced when it is made, and again when it has happened.
  // The owner also passes the latest one on to a process that opens the event.
  enum class Occasion : std::uint8_t { made, passed_on, happened };
  struct Notice {
    Process owner = 0;
    std::uintptr_t handle = 0;
    std::uint64_t serial = 0;
    Occasion occasion = Occasion::happened;
    bool done = false;
  };

  struct OwnRecord {
    std::uint64_t serial;
    std::shared_ptr<const Completion> mark;
  };

  void put_notice(Writer& out, const Notice& notice, const Completion& mark) const;
  void get_notice(Process from, Reader& in);
  void answer(Process to, Reader& in);

  Job& job_;
  Translator& translator_;
  Post& post_;

  std::map<Key, std::shared_ptr<const Completion>> latest_;
  std::list<OwnRecord> unfinished_;
  std::map<std::pair<Process, std::uint64_t>, std::shared_ptr<Completion>> awaited_;
  std::uint64_t serials_ = 0;
};

}  // namespace manygpu::sim
