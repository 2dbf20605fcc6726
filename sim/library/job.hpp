// What a library that communicates, such as MPI or NCCL, needs of the runtime: other processes,
// letters between them, and waits that the simulator can see.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "library/library.hpp"
#include "library/links.hpp"

#pragma GCC visibility push(default)

namespace manygpu::sim {

class Entry;

// A LibraryCall that also holds the simulator's lock, and so guards the library's own state. The
// checks do not see what runs meanwhile. Waits let go of the lock, those of CUDA's calls too.
//
// All functions of this header need the lock. A step of joint work and a kernel have it already.
class LockedCall : public LibraryCall {
 public:
  explicit LockedCall(const char* name);
  ~LockedCall();
  LockedCall(const LockedCall&) = delete;
  LockedCall& operator=(const LockedCall&) = delete;

 private:
  std::unique_ptr<Entry> entry_;
};

// Lets go of the lock, for a system library's call that may block.
void without_the_lock(const std::function<void()>& call);

// Both end this process at once: with status 1, as a real library would, and with status 2.
[[noreturn]] void give_up(const std::string& cause);
[[noreturn]] void reject_input(const std::string& cause);

// Says once for each line that this call is carried out, but not checked.
void note_unchecked(const std::string& consequence);

// ---- Processes ----

// The system's number for it.
using Process = int;

// All that another process needs in order to meet this one.
struct Address {
  Process process = 0;
  int file = 0;
  std::uint64_t token = 0;
};

Address own_address();
// From now on the two, and all that either has met, are one job. False if there is no such process.
bool meet(const Address& address);
// This one is among them.
std::vector<Process> processes_of_job();

// For a launcher's job: diagnoses name this process by `number`, and it has the GPUs of `node`.
void place_process(int number, int node);
// After that, no stranger is expected to join.
bool job_is_complete();
// Whether letters are all that orders the processes. If not, as at first, whatever the host of one
// has waited for counts as over for all.
void order_by_letters_alone(bool alone);

// ---- The modelled machine ----

// The host of that process, or else a GPU that it has open.
Location location_like(const Location& own, Process process);

// Whether the current GPU has a context.
bool current_gpu_is_open();
// Unlike cudaSetDevice, this opens no context.
void set_current_gpu(int gpu);
bool mpi_is_cuda_aware();

// Makes a GPU current for a while.
class OnGpu {
 public:
  explicit OnGpu(int gpu) { set_current_gpu(gpu); }
  ~OnGpu() { set_current_gpu(before_); }
  OnGpu(const OnGpu&) = delete;
  OnGpu& operator=(const OnGpu&) = delete;

 private:
  int before_ = current_gpu();
};

// ---- Moments and letters ----

// A point in the run of a thread or a stream: its line, its time, and all that is before it.
struct MomentOfRun;
using Moment = std::shared_ptr<const MomentOfRun>;

// Of the calling thread, in this call.
Moment this_moment();
double time_of(const Moment& moment);
const std::string& call_at(const Moment& moment);
// Orders the moment before what the calling thread does next.
void follow(const Moment& moment);
// The calling thread's modelled time.
double host_time();
// Keeps the thread in this call until then.
void spend_until(double time);

// A moment as a party to a finding.
struct Blame {
  const char* action = "";
  Moment at{};
  std::string detail{};  // What the call was given.
};

struct Letter {
  Process from;
  Moment sent;
  std::string body;
};

// `to` may be this process. Letters arrive in an order that agrees with cause and effect.
void post(Process to, const std::string& box, const Moment& sent, std::string body);
// Those that have arrived, oldest first. The reference holds until the next call of this header.
const std::deque<Letter>& letters_in(const std::string& box);
Letter take_letter(const std::string& box, std::size_t index = 0);
// Takes in what has arrived since the call began, or since the last wait.
void collect_letters();
// Has a waiting process ask its question again at once.
void nudge(Process process);

// ---- Waits ----

// What the diagnosis of a deadlock says of one wait.
struct Waiting {
  std::string awaits{};  // "for rank 1"
  std::string advice{};
  Moment at{};        // The call that started what is waited for.
  Blame near_miss{};  // A call that may have been meant to end the wait.
};

enum class Outlook : std::uint8_t {
  over,
  stuck,      // Until another thread or process acts.
  under_way,  // It may end by itself, so this is no deadlock.
};

// The GPUs work meanwhile.
void wait_until(const std::function<Outlook()>& ask, const std::function<Waiting()>& describe);
// For a call that only asks, and has been told no. A loop of those is a wait too.
void poll(Outlook outlook, const std::function<Waiting()>& describe);
// Has `work` called in every wait, of CUDA's too. It says whether something is under way.
void while_waiting(std::function<Outlook()> work);
// For a wait that can give up. True if all processes have waited for a while, and then for only one
// wait of the job. If none gives up, it is a deadlock.
bool claim_standstill();

// ---- Buffers ----

// For a rank on `gpu`: names a buffer that is another GPU's, pageable, too small or freed. Returns
// whether work may touch it.
bool check_gpu_buffer(const Span& span, const char* action, int gpu);

// The library has the buffers from this call on, apart from any thread or stream. If the loan
// `outlasts_call`, the program's accesses to pageable ones are checked too.
using Loan = std::uint32_t;
Loan lend(const std::vector<Span>& reads, const std::vector<Span>& writes, bool outlasts_call);
void give_back(Loan loan);

// ---- Work in a stream that waits for partners ----

// What such work can do during a step. `call` is the one for which it does so.
class Turn {
 public:
  // These check an access that the work then makes itself. False if it must not.
  virtual bool read(const Span& span, const Moment& call) = 0;
  virtual bool write(const Span& span, const Moment& call) = 0;
  // Covers what is before the work, and what it has followed.
  virtual Moment moment(const Moment& call) = 0;
  virtual void follow(const Moment& moment) = 0;
  // When the work will end, as far as is known.
  virtual double& time() = 0;

 protected:
  ~Turn() = default;
};

class JointWork {
 public:
  virtual ~JointWork() = default;
  // Does what it can. Returns true once it has finished.
  virtual bool step(Turn& turn) = 0;
  virtual Waiting waiting() const = 0;
};

// Names a stream that is not of the GPU of the rank for which it is given.
cudaError_t check_stream_of_rank(cudaStream_t stream, int gpu);
bool is_captured(cudaStream_t stream);

// For work that the calling thread holds back for now, so that a wait for its stream is a mistake,
// and so is a copy of its result.
void note_held_work(int gpu, cudaStream_t stream, const Span& result, const Moment& call);
void forget_held_work();

// `stream` belongs to the current device. `make` is called now, or at each launch of a graph.
cudaError_t launch_joint_work(cudaStream_t stream, const std::string& name,
                              std::function<std::unique_ptr<JointWork>()> make);

// ---- Findings and the trace ----

// "rank 1", "ranks 1, 2 and 5".
std::string list_of(const std::string& noun, const std::vector<int>& numbers);

// Returns with check=off, and where the kind is only a warning.
void report_between(const char* kind, const std::string& message, const std::string& cure,
                    const std::vector<Blame>& sides);

// One process's part in a message or a collective.
struct Exchange {
  const char* role;  // "send", "receive" or "collective".
  std::string id;    // The same for all parts.
  std::uint64_t bytes;
  double start;
  double end;
  Process peer = 0;
};
void add_to_trace(const Moment& call, Exchange exchange);

}  // namespace manygpu::sim

#pragma GCC visibility pop
