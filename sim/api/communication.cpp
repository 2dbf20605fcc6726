// What library/job.hpp promises to the libraries that communicate.
#include <algorithm>
#include <bit>
#include <utility>

#include "api/call.hpp"
#include "checks/bounds.hpp"
#include "checks/communication.hpp"
#include "checks/placement.hpp"
#include "library/job.hpp"
#include "settings/kinds.hpp"
#include "support/exit.hpp"

namespace manygpu::sim {
namespace {

Partners& partners() { return machine().partners; }

HostThread& caller() { return *locals.thread; }

Side library_side(const char* action) {
  return {action, machine().sites.of_caller(caller().stack_top), caller().actor.activity,
          caller().library_call};
}

Side side_of(const Blame& blame) {
  Witness witness = blame.at->witness;
  witness.side.action = blame.action;
  witness.side.detail = blame.detail;
  return partners().translator.side_of(witness);
}

std::vector<Side> waiting_sides(Side call, const Waiting& waiting) {
  call.detail = waiting.awaits;
  call.advice = waiting.advice;
  call.is_the_cause = waiting.near_miss.at != nullptr;
  std::vector<Side> sides{call};
  if (waiting.at != nullptr) sides.push_back(side_of({"started", waiting.at}));
  if (waiting.near_miss.at != nullptr) sides.push_back(side_of(waiting.near_miss));
  return sides;
}

// Returns false where the span must not be touched.
bool check_buffer(Machine& sim, const Allocation& allocation, const Span& span, const Side& call) {
  const std::uintptr_t address = address_of(span.start);
  if (!allocation.freed && allocation.holds(address, span.bytes)) return true;
  if (!sim.findings.checking()) return false;
  if (allocation.freed) {
    report_use_after_free(sim.findings, allocation, call);
  } else {
    report_out_of_bounds(sim.findings, allocation, address, span.bytes, call);
  }
  return false;
}

void lend_span(Machine& sim, Loan loan, const Span& span, bool writes, Side call) {
  call.action = writes ? "write" : "read";
  Allocation* allocation = sim.memory.find(address_of(span.start));
  if (allocation != nullptr) {
    // The rest of a buffer that was registered in part is pageable.
    if (allocation->kind == MemoryKind::registered &&
        !allocation->holds(address_of(span.start), span.bytes)) {
      return;
    }
    if (allocation->kind == MemoryKind::device && !sim.settings.cuda_aware) {
      if (!sim.findings.checking()) crash_as_on_hardware();
      report_device_memory_in_plain_mpi(sim.findings, *allocation, call);
    }
    if (!check_buffer(sim, *allocation, span, call)) return;
    make_current(*allocation);
  }
  if (sim.findings.checking()) sim.loans.add(loan, allocation, span, writes, caller().clock);
}

}  // namespace

LockedCall::LockedCall(const char* name)
    : LibraryCall(name), entry_(std::make_unique<Entry>(machine().hosts)) {
  const Call call(name);
}

LockedCall::~LockedCall() = default;

void without_the_lock(const std::function<void()>& call) {
  Entry(machine().hosts).without_the_lock(call);
}

void give_up(const std::string& cause) {
  const Side call = library_side("call");
  print_error(machine().findings.words().of(
      "error", {"fails", text(call.call, " fails, and ends the program"), cause, {call}}));
  exit_now(static_cast<int>(ExitStatus::failure));
}

void reject_input(const std::string& cause) { exit_with(ExitStatus::bad_input, cause); }

void note_unchecked(const std::string& consequence) {
  const Side call = library_side("call");
  machine().findings.note_once(
      {"unchecked", text(call.call, " is outside what the simulator checks"), consequence, {call}});
}

// ---- Processes ----

Address own_address() {
  partners().post.open();
  return partners().job.own().address();
}

bool meet(const Address& address) {
  partners().post.open();
  return partners().job.meet(address);
}

std::vector<Process> processes_of_job() {
  partners().job.refresh();
  std::vector<Process> processes;
  for (const auto& [process, box] : partners().job.members()) processes.push_back(process);
  return processes;
}

void place_process(int number, int node) { partners().job.place(number, node); }

bool job_is_complete() { return partners().job.is_complete(); }

void order_by_letters_alone(bool alone) {
  partners().host_order.rely_on_letters(alone);
  partners().host_order.publish();
}

// ---- The modelled machine ----

Location location_of_gpu(int gpu) { return partners().job.location_of(gpu); }

Location location_of_memory(const void* pointer) {
  const Allocation* allocation = machine().memory.find(address_of(pointer));
  const bool on_a_gpu = allocation != nullptr && allocation->kind == MemoryKind::device;
  return location_of_gpu(on_a_gpu ? allocation->gpu : on_host);
}

Location location_like(const Location& own, Process process) {
  const Mailbox* box = partners().job.find(process);
  if (box == nullptr) return own;
  const Places opened = box->profile().use.opened;
  const bool on_a_gpu = own.gpu != on_host && opened != 0;
  return {box->profile().node, on_a_gpu ? static_cast<int>(std::bit_width(opened)) - 2 : on_host};
}

bool can_map(const Location& one, const Location& other) {
  return one.node == other.node && one.gpu != on_host && other.gpu != on_host &&
         (one.gpu == other.gpu || joins(machine().settings.peer, one.gpu, other.gpu));
}

double seconds_to_send(const Location& from, const Location& to, double bytes) {
  return machine().cost.message_seconds(from, to, can_map(from, to), bytes);
}

bool current_gpu_is_open() {
  const std::vector<Gpu>& gpus = machine().gpus;
  return caller().device < std::ssize(gpus) && gpus[caller().device].opened();
}

void set_current_gpu(int gpu) { caller().device = gpu; }

bool mpi_is_cuda_aware() { return machine().settings.cuda_aware; }

// ---- Moments and letters ----

Moment this_moment() {
  return std::make_shared<const MomentOfRun>(MomentOfRun{
      caller().release(), caller().now(), partners().translator.witness_of(library_side("call"))});
}

double time_of(const Moment& moment) { return moment->time; }

const std::string& call_at(const Moment& moment) { return moment->witness.side.call; }

void follow(const Moment& moment) { caller().clock.join(moment->clock); }

double host_time() { return caller().now(); }

void spend_until(double time) {
  caller().free_calls = 1;  // This is no call of the program's.
  Call call(__func__);
  if (time > caller().now()) call.spend(time - caller().time, "");
}

void post(Process to, const std::string& box, const Moment& sent, std::string body) {
  partners().post.post(to, box, sent, std::move(body));
}

const std::deque<Letter>& letters_in(const std::string& box) {
  return partners().post.letters_in(box);
}

Letter take_letter(const std::string& box, std::size_t index) {
  return partners().post.take(box, index);
}

void nudge(Process process) {
  if (const Mailbox* box = partners().job.find(process)) box->ring();
}

void collect_letters() { partners().post.collect(); }

// ---- Waits ----

void wait_until(const std::function<Outlook()>& ask, const std::function<Waiting()>& describe) {
  Entry entry(machine().hosts);
  const Side call = library_side("waits");
  machine().scheduler.wait_until(entry, ask, [&] { return waiting_sides(call, describe()); });
}

void poll(Outlook outlook, const std::function<Waiting()>& describe) {
  // A program that computes between its questions is not waiting.
  constexpr double seconds_of_real_work = 2e-6;
  static thread_local double polled_at = 0;
  Machine& sim = machine();
  Entry entry(sim.hosts);
  if (outlook == Outlook::under_way || caller().now() - polled_at > seconds_of_real_work)
    sim.scheduler.stir();
  sim.scheduler.poll(entry, [&] { return waiting_sides(library_side("polls"), describe()); });
  // So that a loop with a bound on its time ends.
  if (job_is_stuck()) caller().time += 1e-3;
  polled_at = caller().now();
}

void while_waiting(std::function<Outlook()> work) {
  machine().scheduler.do_while_waiting(std::move(work));
}

bool job_is_stuck() { return partners().job.is_stuck(); }

// ---- Buffers ----

bool check_gpu_buffer(const Span& span, const char* action, int gpu) {
  Machine& sim = machine();
  const Side call = library_side(action);
  const Allocation* allocation = sim.memory.find(address_of(span.start));
  if (allocation != nullptr && !check_buffer(sim, *allocation, span, call)) return false;
  if (sim.findings.checking()) check_buffer_of_rank(sim.findings, allocation, gpu, call);
  return allocation != nullptr;
}

Loan lend(const std::vector<Span>& reads, const std::vector<Span>& writes, bool outlasts_call) {
  Machine& sim = machine();
  const auto is_cudas = [&](const Span& span) {
    return sim.memory.find(address_of(span.start)) != nullptr;
  };
  // This orders nothing. It shows who may still be using the memory, before wrong data gets out.
  if (sim.findings.checking() &&
      (std::ranges::any_of(reads, is_cudas) || std::ranges::any_of(writes, is_cudas))) {
    Entry entry(sim.hosts);
    sim.scheduler.run_ahead(entry, all_work(sim.gpus));
  }

  const Side call = library_side("call");
  const Loan loan = sim.loans.open(call, caller().release());
  for (const Span& span : reads) lend_span(sim, loan, span, /*writes=*/false, call);
  for (const Span& span : writes) lend_span(sim, loan, span, /*writes=*/true, call);
  if (outlasts_call) sim.loans.watch(loan);
  sim.partners.memory.publish(/*is_news=*/true);
  sim.findings.report_suspicion_unless(/*work_goes_on=*/!sim.scheduler.idle());
  return loan;
}

void give_back(Loan loan) { machine().loans.close(loan, caller().clock); }

// ---- Work in a stream ----

cudaError_t check_stream_of_rank(cudaStream_t stream, int gpu) {
  if (stream == nullptr || stream == cudaStreamLegacy || stream == cudaStreamPerThread)
    return cudaSuccess;
  return api(__func__, [&](Call& call) {
    const Stream& found = call.find_stream(stream);
    if (found.gpu == gpu) return;
    if (call.sim().findings.checking()) {
      report_wrong_device(call.sim().findings, {"stream", found.gpu, found.created},
                          "the communicator belongs to", gpu, call.side("use"));
    }
    throw Failure{cudaErrorInvalidResourceHandle, "The stream belongs to another GPU."};
  });
}

bool is_captured(cudaStream_t stream) {
  const auto found = machine().streams.find(stream);
  return found != machine().streams.end() && machine().captures.of(*found->second) != nullptr;
}

void note_held_work(int gpu, cudaStream_t stream, const Moment& call) {
  Side side = call->witness.side;
  side.activity = caller().actor.activity;
  caller().held_work.push_back({gpu, stream, side});
}

void forget_held_work() { caller().held_work.clear(); }

// ---- Findings and the trace ----

std::string list_of(const std::string& noun, const std::vector<int>& numbers) {
  std::string words = noun + (numbers.size() == 1 ? " " : "s ");
  for (std::size_t i = 0; i < numbers.size(); ++i)
    words += text(i == 0 ? "" : i + 1 == numbers.size() ? " and " : ", ", numbers[i]);
  return words;
}

void report_between(const char* kind, const std::string& message, const std::string& cure,
                    const std::vector<Blame>& sides) {
  Findings& findings = machine().findings;
  if (!findings.checking()) return;
  Finding found{kind, message, cure};
  for (const Blame& blame : sides) found.sides.push_back(side_of(blame));
  const bool only_warns = mistake_kind(kind)->harm == MistakeKind::Harm::always_a_warning;
  only_warns ? findings.warn_once(std::move(found)) : findings.report_mistake(std::move(found));
}

void add_to_trace(const Moment& call, Exchange exchange) {
  if (!machine().journal.tracing()) return;
  exchange.peer = exchange.peer != 0 ? partners().job.number_of(exchange.peer) : -1;
  const Side& side = call->witness.side;
  machine().journal.add(ExchangeEvent{std::move(exchange), side.call, side.site});
}

}  // namespace manygpu::sim
