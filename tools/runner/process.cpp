#include "process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <functional>
#include <iostream>
#include <utility>

#include "error.hpp"
#include "files.hpp"
#include "limits.hpp"

namespace manygpu::runner {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int poll_milliseconds = 10;

int checked(int result) {
  if (result < 0) throw Error(text("cannot run a program: ", std::strerror(errno)));
  return result;
}

[[noreturn]] void become(Command command, int output, int errors) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);  // An endless loop must not outlive the runner.
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  if (const Limits* const limits = Limits::in_force()) limits->impose();
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  replace_process(std::move(command));
}

// Looks at one program now and then, if Limits are in force.
class Watch {
 public:
  const std::string& excess() const { return excess_; }

  bool sees_excess(std::uint64_t printed_bytes) {
    if (limits_ != nullptr && excess_.empty() && Clock::now() >= next_look_) {
      excess_ = limits_->excess(printed_bytes);
      next_look_ = Clock::now() + interval;
    }
    return !excess_.empty();
  }

  // The last look does not depend on when the others happened to be.
  void finish(std::uint64_t printed_bytes) {
    next_look_ = {};
    if (limits_ != nullptr) limits_->clean_up(sees_excess(printed_bytes));
  }

 private:
  static constexpr std::chrono::milliseconds interval{100};

  Limits* limits_ = Limits::in_force();
  Clock::time_point next_look_ = Clock::now() + interval;
  std::string excess_;
};

}  // namespace

// A pipe from a child, and what has come through it.
class Capture {
 public:
  // Of more than twice `kept_bytes`, only the start and the end are kept.
  explicit Capture(std::size_t kept_bytes = chunk_bytes) : Capture(open_pipe(), kept_bytes) {}

  int childs_end() const { return childs_end_.get(); }
  void close_childs_end() { childs_end_.close(); }
  bool is_open() const { return our_end_.get() >= 0; }
  pollfd request() const { return {our_end_.get(), POLLIN, 0}; }

  // Takes some of what is there, without waiting. Returns whether there was anything.
  bool take() {
    std::array<char, chunk_bytes> buffer{};
    const ssize_t count = read(our_end_.get(), buffer.data(), buffer.size());
    if (count == 0) our_end_.close();
    if (count <= 0) return false;
    all_bytes_ += count;
    (start_.size() < kept_bytes_ ? start_ : end_).append(buffer.data(), count);
    if (end_.size() > kept_bytes_) end_.erase(0, end_.size() - kept_bytes_);
    return true;
  }

  std::string contents() const { return start_ + end_; }
  std::uint64_t all_bytes() const { return all_bytes_; }

 private:
  static constexpr std::size_t chunk_bytes = 1 << 16;

  Capture(std::array<int, 2> ends, std::size_t kept_bytes)
      : our_end_(ends[0]), childs_end_(ends[1]), kept_bytes_(kept_bytes) {
    checked(fcntl(our_end_.get(), F_SETFL, O_NONBLOCK));
  }

  static std::array<int, 2> open_pipe() {
    std::array<int, 2> ends{};
    checked(pipe2(ends.data(), O_CLOEXEC));
    return ends;
  }

  Descriptor our_end_, childs_end_;
  std::size_t kept_bytes_;
  std::uint64_t all_bytes_ = 0;
  std::string start_, end_;
};

// It leads a process group, so that all that it starts can be ended with it, and so that the
// terminal's signals reach it only through the runner. The newest child is destroyed first.
class Process::Child {
 public:
  explicit Child(const Command& command) : id_(checked(fork())) {
    setpgid(id_, id_);  // Both sides do it, since either may run first.
    if (id_ == 0) become(command, output_.childs_end(), errors_.childs_end());
    foreground = id_;
    on_suspension_before_ = std::signal(SIGTSTP, suspend_together);
    output_.close_childs_end();
    errors_.close_childs_end();
  }

  ~Child() {
    if (!has_ended()) end();
    std::signal(SIGTSTP, on_suspension_before_);
    foreground = foreground_before_;
  }

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  bool has_ended() {
    if (reaped_ == 0) reaped_ = waitpid(id_, &status_, WNOHANG);
    return reaped_ != 0;
  }

  // Waits a moment for output. Returns whether there was any.
  bool listen() {
    if (reaped_ != 0 && !is_heard()) return false;
    std::array requests{output_.request(), errors_.request()};
    poll(requests.data(), requests.size(), poll_milliseconds);
    const bool took_output = output_.take();
    return errors_.take() || took_output;
  }

  // Politely at first: a compiler removes its files, a launcher ends its processes, and the
  // simulator says which kernel was running. `goes_too_far` ends that patience.
  void end(const std::function<bool()>& goes_too_far = [] { return false; }) {
    const auto deadline = Clock::now() + std::chrono::seconds(5);
    kill(-id_, SIGTERM);
    while ((!has_ended() || is_heard()) && Clock::now() < deadline && !goes_too_far()) {
      listen();
    }
    kill(-id_, SIGKILL);
    if (!has_ended()) kill(id_, SIGKILL);  // It may have left its group.
    while (!has_ended()) listen();
  }

  std::uint64_t printed_bytes() const { return output_.all_bytes() + errors_.all_bytes(); }

  Exit exit() const {
    if (reaped_ < 0) throw Error("cannot get a program's exit status");
    const bool signaled = WIFSIGNALED(status_);
    return {signaled ? Exit::Cause::signal : Exit::Cause::returned,
            signaled ? WTERMSIG(status_) : WEXITSTATUS(status_), output_.contents(),
            errors_.contents()};
  }

 private:
  // Whether any process still has the pipes.
  bool is_heard() const { return output_.is_open() || errors_.is_open(); }

  // Ctrl-Z reaches the newest child. An older one is a compiler or a short run, and goes on.
  static void suspend_together(int /*signal*/) {
    kill(-foreground, SIGSTOP);
    raise(SIGSTOP);
    kill(-foreground, SIGCONT);
  }

  static inline volatile std::sig_atomic_t foreground = 0;

  Capture output_, errors_;
  pid_t id_;
  pid_t foreground_before_ = foreground;
  void (*on_suspension_before_)(int) = nullptr;
  pid_t reaped_ = 0;  // What waitpid() returned.
  int status_ = 0;
};

void replace_process(Command command) {
  for (std::string& setting : command.environment) putenv(setting.data());
  std::vector<char*> arguments;
  arguments.reserve(command.words.size() + 1);
  for (std::string& word : command.words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  dprintf(STDERR_FILENO, "cannot run %s: %s\n", arguments[0], std::strerror(errno));
  _exit(not_started);
}

Process::Process(Command command) : command_(std::move(command)) {
  if (Limits::in_force() == nullptr) child_ = std::make_unique<Child>(command_);
}

Process::~Process() = default;

Exit Process::wait(std::chrono::seconds limit) {
  const auto deadline = Clock::now() + limit;
  const auto may_go_on = [&] { return Clock::now() < deadline && !HeldSignals::one_has_come(); };

  if (!child_) child_ = std::make_unique<Child>(command_);
  Child& child = *child_;
  Watch watch;
  const auto goes_too_far = [&] { return watch.sees_excess(child.printed_bytes()); };
  while (!child.has_ended() && may_go_on() && !goes_too_far()) child.listen();
  const bool cut_short = !child.has_ended();
  if (cut_short) child.end(goes_too_far);
  watch.finish(child.printed_bytes());
  while (child.listen() && may_go_on()) {
  }

  Exit exit = child.exit();
  if (HeldSignals::one_has_come()) {
    const std::string note = interruption_note(exit.errors);
    if (!note.empty()) std::cerr << '\n' << note;  // The terminal has left ^C on its line.
    throw Interruption();
  }
  if (!watch.excess().empty()) {
    return {Exit::Cause::signal, SIGKILL, exit.output, exit.errors, watch.excess()};
  }
  if (cut_short) exit.cause = Exit::Cause::time_limit;
  return exit;
}

std::string output_of(const Command& command) {
  Capture output(std::string::npos);
  const pid_t child = checked(fork());
  if (child == 0) become(command, output.childs_end(), STDERR_FILENO);
  output.close_childs_end();
  while (output.is_open()) {
    pollfd request = output.request();
    poll(&request, 1, /*timeout=*/-1);
    output.take();
  }
  waitpid(child, nullptr, 0);
  return output.contents();
}

std::string interruption_note(const std::string& errors) {
  std::string note;
  for (const std::string& line : split(errors, '\n')) {
    if (!note.empty()) {
      if (!starts_with(line, " ")) break;
      note += line + '\n';
    } else if (ends_with(line, "[interrupted]")) {
      // The program may have left a line unfinished.
      const std::size_t start = line.rfind("note: ");
      note = line.substr(start == std::string::npos ? 0 : start) + '\n';
    }
  }
  return note;
}

}  // namespace manygpu::runner
