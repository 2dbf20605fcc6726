#include "browser.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

namespace timeline_test {

std::optional<Path> find_chromium() {
  if (const char* chosen = std::getenv("CHROMIUM")) return chosen;
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    for (const char* name : {"chromium", "chromium-browser", "google-chrome"}) {
      Path program = Path(folder) / name;
      if (access(program.c_str(), X_OK) == 0) return program;
    }
  }
  return std::nullopt;
}

Browser::Browser(const Path& program) {
  start(program);
  const Json tab = call("Target.createTarget", {{"url", "about:blank"}}).at("targetId");
  session_ = call("Target.attachToTarget", {{"targetId", tab}, {"flatten", true}}).at("sessionId");
  for (const char* method : {"Page.enable", "Runtime.enable", "Log.enable", "Network.enable"}) {
    call(method);
  }
}

// Chromium ends when its pipe does.
Browser::~Browser() {
  close(socket_);
  waitpid(process_, nullptr, 0);
}

void Browser::start(const Path& program) {
  std::vector<std::string> words{program,
                                 "--headless",
                                 "--remote-debugging-pipe",
                                 "--window-size=1280,900",
                                 "--user-data-dir=" + scratch("profile").string(),
                                 "--disable-gpu",
                                 "--disable-quic",
                                 "--no-first-run",
                                 "--disable-background-networking",
                                 "--disable-component-update",
                                 "--disable-sync",
                                 "--log-level=3"};
  if (geteuid() == 0) words.emplace_back("--no-sandbox");  // It refuses root otherwise.
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    throw std::runtime_error("cannot make a socket pair");
  }
  socket_ = ends[0];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int pipe_end : {3, 4}) posix_spawn_file_actions_adddup2(&actions, ends[1], pipe_end);
  const int error =
      posix_spawnp(&process_, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) throw std::runtime_error("cannot start " + program.string());
}

void Browser::open(const Path& page, const std::string& hash) {
  // If only the # part differed from the current address, nothing would be loaded.
  url_ = "file://" + page.string() + "?" + std::to_string(last_id_);
  loaded_ = false;
  call("Page.navigate", {{"url", url_ + hash}});
  while (!loaded_) receive();
}

Json Browser::evaluate(const std::string& expression) {
  const std::string drawn = "new Promise((go) => requestAnimationFrame(() => setTimeout(go)))";
  const Json answer =
      call("Runtime.evaluate", {{"expression", drawn + ".then(() => " + expression + ")"},
                                {"awaitPromise", true},
                                {"returnByValue", true}});
  if (answer.contains("exceptionDetails")) throw std::runtime_error(expression + answer.dump());
  return answer.at("result").value("value", Json());
}

Json Browser::call(const std::string& method, const Json& parameters) {
  Json request{{"id", ++last_id_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) request["sessionId"] = session_;
  const std::string bytes = request.dump() + '\0';
  if (send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) < 0) {
    throw std::runtime_error("Chromium has ended");
  }
  Json answer = receive();
  while (answer.value("id", 0) != last_id_) answer = receive();
  if (answer.contains("error")) throw std::runtime_error(method + answer.dump());
  return answer.at("result");
}

Json Browser::receive() {
  while (unread_.find('\0') == std::string::npos) {
    std::array<char, 4096> buffer;
    const ssize_t bytes = read(socket_, buffer.data(), buffer.size());
    if (bytes <= 0) throw std::runtime_error("Chromium has ended");
    unread_.append(buffer.data(), bytes);
  }
  Json message = Json::parse(unread_.c_str());
  unread_.erase(0, unread_.find('\0') + 1);

  const std::string event = message.value("method", "");
  if (event == "Page.loadEventFired") loaded_ = true;
  if (event == "Runtime.exceptionThrown" || event == "Runtime.consoleAPICalled" ||
      event == "Log.entryAdded" ||
      (event == "Network.requestWillBeSent" && message["params"]["request"]["url"] != url_)) {
    complaints_.push_back(message);
  }
  return message;
}

}  // namespace timeline_test
