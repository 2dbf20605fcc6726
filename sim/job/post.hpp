// Carries letters between the processes of a job, and hands each to the part that it is for.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>

#include "host/host_threads.hpp"
#include "job/translator.hpp"

namespace manygpu::sim {

enum class Topic : std::uint8_t {
  library,
  accesses,
  signals,
  awaited_work,
  memory_request,
  event_request,
  event_news,
  standstill,
  mistake,
};

class Post {
 public:
  // `wake` is told whether something has happened, or whether waiters should just look again.
  Post(Job& job, Translator& translator, HostThreads& hosts, std::function<void(bool)> wake);

  // Opens the job. From now on a thread takes in letters, whatever the program is doing.
  void open();

  using Handler = std::function<void(Process from, Reader& in)>;
  void on(Topic topic, Handler handler) { handlers_[topic] = std::move(handler); }
  // Called once the job has failed, in place of any more letters.
  void on_failure(std::function<void()> handler) { on_failure_ = std::move(handler); }

  // A letter that is no news cannot end a wait, and does not put off the finding of a deadlock.
  void send(Process to, Topic topic, const Writer& letter, bool is_news = true);
  // To each other member, whatever `write` puts into its letter.
  void send_to_others(Topic topic, const std::function<void(Writer&, Process)>& write,
                      bool is_news = true);

  // Hands out all that has arrived.
  void collect() {
    if (job_.is_open()) collect_letters();
  }
  // The same for one topic. All other letters are dropped.
  void collect_only(Topic topic);

  // ---- Letters that wait in a box until somebody takes them ----

  void post(Process to, const std::string& box, const Moment& sent, std::string body);
  const std::deque<Letter>& letters_in(const std::string& box) const;
  Letter take(const std::string& box, std::size_t index);

 private:
  struct Envelope {
    std::size_t bytes = 0;
    Process from = 0;
    Topic topic = Topic::library;
    bool is_news = false;
  };

  void collect_letters();
  bool hand_out(const std::function<bool(Topic)>& wanted);

  Job& job_;
  Translator& translator_;
  HostThreads& hosts_;
  std::function<void(bool)> wake_;
  std::function<void()> on_failure_;
  std::map<Topic, Handler> handlers_;
  std::map<std::string, std::deque<Letter>> boxes_;
};

}  // namespace manygpu::sim
