// A headless Chromium with one tab, driven by the DevTools protocol over a socket pair.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "scene.hpp"

namespace timeline_test {

// $CHROMIUM, or else one of its usual names on PATH.
std::optional<Path> find_chromium();

class Browser {
 public:
  explicit Browser(const Path& program);
  ~Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  // Returns once the page has loaded. A `hash` begins with its #.
  void open(const Path& page, const std::string& hash = "");

  // Lets the page draw first. A promise is awaited.
  Json evaluate(const std::string& expression);

  Json call(const std::string& method, const Json& parameters = Json::object());

  // Since the last call: console messages, uncaught exceptions, and requests for anything but the
  // page.
  std::vector<Json> take_complaints() { return std::exchange(complaints_, {}); }

 private:
  void start(const Path& program);
  Json receive();

  pid_t process_ = 0;
  int socket_ = -1;
  std::string unread_;
  int last_id_ = 0;
  std::string session_;
  std::string url_;
  bool loaded_ = false;
  std::vector<Json> complaints_;
};

}  // namespace timeline_test
