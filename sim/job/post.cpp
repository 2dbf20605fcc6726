#include "job/post.hpp"

#include <set>
#include <utility>

#include "support/background.hpp"

namespace manygpu::sim {

Post::Post(Job& job, Translator& translator, HostThreads& hosts, std::function<void(bool)> wake)
    : job_(job), translator_(translator), hosts_(hosts), wake_(std::move(wake)) {
  on(Topic::library, [this](Process from, Reader& in) {
    std::deque<Letter>& box = boxes_[std::string(in.get_text())];
    const auto sent = std::make_shared<const MomentOfRun>(translator_.get_moment(in, from));
    box.push_back({from, sent, std::string(in.get_text())});
  });
}

void Post::open() {
  if (job_.is_open()) return;
  job_.open();
  start_in_background([this] {
    for (Entry entry(hosts_, Entry::Unlisted{});;) {
      entry.without_the_lock([this] { job_.own().await_ring(); });
      collect();
      wake_(false);
    }
  });
}

void Post::send(Process to, Topic topic, const Writer& letter, bool is_news) {
  job_.refresh();
  const Mailbox* box = job_.find(to);
  if (box == nullptr) return;
  if (is_news) job_.note_move();
  const Envelope envelope{letter.bytes.size(), job_.self(), topic, is_news};
  box->put(Writer().put(envelope).bytes, letter.bytes);
}

void Post::send_to_others(Topic topic, const std::function<void(Writer&, Process)>& write,
                          bool is_news) {
  // Whoever joins meanwhile gets it too. Whoever joins later will find that all others have it.
  std::set<Process> served{job_.self()};
  for (job_.refresh(); served.size() < job_.members().size(); job_.refresh()) {
    for (const auto& [process, box] : job_.members()) {
      if (!served.insert(process).second) continue;
      Writer letter;
      write(letter, process);
      send(process, topic, letter, is_news);
    }
  }
}

bool Post::hand_out(const std::function<bool(Topic)>& wanted) {
  const std::string arrived = job_.own().take_all();
  job_.refresh();  // Afterwards, so that every sender is known.
  bool is_news = false;
  for (Reader rest(arrived); !rest.at_end();) {
    const auto envelope = rest.get<Envelope>();
    Reader letter(rest.take(envelope.bytes));
    if (wanted(envelope.topic)) handlers_.at(envelope.topic)(envelope.from, letter);
    is_news = is_news || envelope.is_news;
  }
  return is_news;
}

void Post::collect_letters() {
  if (job_.has_failed()) on_failure_();
  if (hand_out([](Topic) { return true; })) wake_(true);
}

void Post::collect_only(Topic topic) {
  hand_out([topic](Topic each) { return each == topic; });
}

void Post::post(Process to, const std::string& box, const Moment& sent, std::string body) {
  if (to == job_.self()) {
    boxes_[box].push_back({to, sent, std::move(body)});
    return wake_(true);
  }
  Writer letter;
  letter.put_text(box);
  translator_.put_moment(letter, to, *sent);
  send(to, Topic::library, letter.put_text(body));
}

const std::deque<Letter>& Post::letters_in(const std::string& box) const {
  static const auto* const none = new std::deque<Letter>;
  const auto found = boxes_.find(box);
  return found == boxes_.end() ? *none : found->second;
}

Letter Post::take(const std::string& box, std::size_t index) {
  std::deque<Letter>& letters = boxes_.at(box);
  Letter letter = std::move(letters.at(index));
  letters.erase(letters.begin() + static_cast<std::ptrdiff_t>(index));
  if (letters.empty()) boxes_.erase(box);
  return letter;
}

}  // namespace manygpu::sim
