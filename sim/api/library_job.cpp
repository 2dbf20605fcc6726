// What library/job.hpp promises about processes, letters, waits and findings.
#include <bit>
#include <utility>

#include "api/library_caller.hpp"
#include "checks/unwritten_reads.hpp"
#include "library/job.hpp"
#include "settings/kinds.hpp"
#include "support/exit.hpp"

namespace manygpu::sim {
namespace {

Partners& partners() { return machine().partners; }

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
  machine().findings.note_once({unchecked_call_kind,
                                text(call.call, " is outside what the simulator checks"),
                                consequence,
                                {call}});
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

Location location_like(const Location& own, Process process) {
  const Mailbox* box = partners().job.find(process);
  if (box == nullptr) return own;
  const Places opened = box->profile().use.opened;
  const bool on_a_gpu = own.gpu != on_host && opened != 0;
  return {box->profile().node, on_a_gpu ? static_cast<int>(std::bit_width(opened)) - 2 : on_host};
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
  constexpr std::uint64_t bytes_of_real_work = 4096;
  Machine& sim = machine();
  Entry entry(sim.hosts);
  caller().now();
  const bool has_worked = std::exchange(caller().bytes_since_poll, 0) > bytes_of_real_work;
  if (has_worked || outlook == Outlook::under_way) sim.scheduler.stir();
  sim.scheduler.poll(entry, [&] { return waiting_sides(library_side("polls"), describe()); });
  // So that a loop with a bound on its time ends.
  if (partners().job.is_stuck()) caller().time += 1e-3;
}

void while_waiting(std::function<Outlook()> work) {
  machine().scheduler.do_while_waiting(std::move(work));
}

bool claim_standstill() { return partners().job.claim_standstill(); }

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
