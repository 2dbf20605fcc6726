#include "mpi/messages.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <utility>

#include "library/text.hpp"
#include "library/wire.hpp"

namespace manygpu::mpi {
namespace {

using sim::Outlook;
using sim::text;

// Open MPI buffers so much between the processes of a node, and other MPIs more.
constexpr std::size_t longest_buffered = 4096;

struct DetachedSend {
  MPI_Request request;
  std::vector<char> copy;
  sim::Moment unsafe;  // Its start, if the job would have hung without the buffering.
};

struct Traffic {
  std::vector<Receive*> receives;  // In the order of their starts.
  std::list<DetachedSend> detached;
  std::uint64_t sends = 0;
  std::map<std::uint64_t, bool> is_matched;  // For each open send: whether its receive has begun.
  bool buffers_at_once = false;              // Since the program has been found to need it.
};

Traffic& traffic() {
  static auto* const all = new Traffic;
  return *all;
}

// A receive that has found its message says so here. Only then is the send sure to end.
constexpr const char* box_of_matches = "mpi matches";

std::string box_of(const Communicator& comm, int sender) { return text(comm.id, " from ", sender); }

std::string id_of(sim::Process sender, const Label& label) {
  return text("mpi ", sender, ".", label.serial);
}

Label label_of(const sim::Letter& letter) { return sim::Reader(letter.body).get<Label>(); }

bool takes(int wanted, int given, int any) { return wanted == any || wanted == given; }

// The real MPI refuses any other.
bool is_valid(const Message& sent) {
  return sent.buffer.count >= 0 && sent.buffer.type != MPI_DATATYPE_NULL && sent.tag >= 0;
}

struct Pending {
  int sender;
  std::size_t index;
};

std::optional<Pending> first_letter(const Communicator& comm, int source, int tag) {
  for (int sender = 0; sender < comm.size(); ++sender) {
    if (!takes(source, sender, MPI_ANY_SOURCE)) continue;
    const auto& letters = sim::letters_in(box_of(comm, sender));
    for (std::size_t index = 0; index < letters.size(); ++index) {
      if (takes(tag, label_of(letters[index]).tag, MPI_ANY_TAG)) return Pending{sender, index};
    }
  }
  return std::nullopt;
}

sim::Waiting waiting_for(const Communicator* comm, int source, int tag) {
  sim::Waiting waiting{
      text("for a message from ", source == MPI_ANY_SOURCE ? "any rank" : text("rank ", source),
           tag == MPI_ANY_TAG ? "" : text(" with tag ", tag)),
      "Each receive needs a send with its rank, tag and communicator. Where ranks exchange data, "
      "use MPI_Sendrecv, or start all with MPI_Irecv and MPI_Isend before waiting for any."};
  if (comm == nullptr) return waiting;
  const auto other = first_letter(*comm, source, MPI_ANY_TAG);
  if (other && tag != MPI_ANY_TAG) {
    const sim::Letter& letter = sim::letters_in(box_of(*comm, other->sender))[other->index];
    waiting.advice =
        text("A message with tag ", label_of(letter).tag, " has been sent, but tag ", tag,
             " is awaited. Give the send and its receive the same tag, or receive the "
             "messages in the order in which they are sent.");
    waiting.near_miss = {"sends", letter.sent, text("with tag ", label_of(letter).tag)};
  }
  return waiting;
}

void warn_of_buffering(const sim::Moment& send) {
  if (send == nullptr) return;
  sim::report_between(
      "buffered-send", text("the job continues only because MPI buffers this ", sim::call_at(send)),
      "A send may wait until its receive has begun, and a longer message does. Use MPI_Sendrecv, "
      "or start the receive first with MPI_Irecv.",
      {{"sends", send}});
}

}  // namespace

// ---- Sends ----

Send::Send(const Message& message, bool outlasts_call)
    : Operation(message.buffer.spans(), {}, outlasts_call),
      message_(message),
      comm_(find_communicator(message.comm)),
      label_{message.tag, traffic().sends++, message.buffer.contents(),
             sim::location_of_memory(message.buffer.start)} {
  if (comm_ != nullptr && (!comm_->has_rank(message.peer) || !is_valid(message))) comm_ = nullptr;
  if (comm_ == nullptr) return;
  traffic().is_matched[label_.serial] = false;
  // The sender does not hear where the message goes, and assumes a place like its own.
  to_ = sim::location_like(label_.from, comm_->processes[message.peer]);
  label_.has_left = sim::book_sending(label_.from, to_, static_cast<double>(label_.contents.bytes),
                                      sim::time_of(start()));
  sim::post(comm_->processes[message.peer], box_of(*comm_, comm_->rank), start(),
            sim::Writer().put(label_).bytes);
}

Send::~Send() { traffic().is_matched.erase(label_.serial); }

int Send::start_standard(MPI_Request* handle) {
  if (label_.contents.bytes <= longest_buffered && is_valid(message_))
    return start_from_copy(handle);
  const auto& [buffer, peer, tag, comm] = message_;
  return PMPI_Issend(buffer.start, buffer.count, buffer.type, peer, tag, comm, handle);
}

int Send::start_from_copy(MPI_Request* handle) {
  const std::vector<char>& copy = copy_.emplace(message_.buffer.packed());
  return PMPI_Issend(copy.data(), static_cast<int>(copy.size()), MPI_PACKED, message_.peer,
                     message_.tag, message_.comm, handle);
}

void Send::note_start() const {
  if (comm_ != nullptr) sim::nudge(comm_->processes[message_.peer]);
}

// The receiver may also be waiting for this process in a way that the simulator cannot see.
bool Send::gives_up_waiting() {
  constexpr std::chrono::seconds longest_wait{3};
  if (!copy_ || copy_->size() > longest_buffered) return false;
  if (comm_ == nullptr || traffic().buffers_at_once) return true;
  const auto now = std::chrono::steady_clock::now();
  if (!first_asked_) first_asked_ = now;
  ended_a_standstill_ = sim::claim_standstill();
  return traffic().buffers_at_once = ended_a_standstill_ || now - *first_asked_ > longest_wait;
}

Outlook Send::outlook() {
  if (buffered_ || is_complete()) return Outlook::over;
  if (comm_ != nullptr && traffic().is_matched[label_.serial]) {
    sim::nudge(comm_->processes[message_.peer]);
    return Outlook::under_way;
  }
  buffered_ = gives_up_waiting();
  if (buffered_) return Outlook::over;
  return comm_ != nullptr ? Outlook::stuck : Outlook::under_way;
}

sim::Waiting Send::waiting() const {
  return {text("for rank ", message_.peer, " to receive a message with tag ", message_.tag),
          "A send may wait until its receive has begun. Use MPI_Sendrecv, or start the receive "
          "first with MPI_Irecv.",
          start()};
}

int Send::abandon(MPI_Request* handle) {
  if (!copy_) return PMPI_Request_free(handle);
  traffic().detached.push_back({std::exchange(*handle, MPI_REQUEST_NULL), std::move(*copy_),
                                ended_a_standstill_ ? start() : nullptr});
  return MPI_SUCCESS;
}

int Send::finish(MPI_Request* handle, MPI_Status* status) {
  if (buffered_) abandon(handle);
  return Operation::finish(handle, status);
}

void Send::take_effect() {
  if (comm_ == nullptr) return;
  const sim::Process peer = comm_->processes[message_.peer];
  const std::size_t bytes = label_.contents.bytes;
  const double arrives = label_.has_left + sim::route_between(label_.from, to_).latency;
  if (bytes > longest_buffered) sim::spend_until(arrives);
  sim::add_to_trace(start(), {"send", id_of(comm_->processes[comm_->rank], label_), bytes,
                              sim::time_of(start()), arrives, peer});
}

// ---- Receives ----

Receive::Receive(const Message& message, bool outlasts_call)
    : Operation({}, message.buffer.spans(), outlasts_call),
      message_(message),
      comm_(find_communicator(message.comm)),
      room_(message.buffer.contents()) {
  if (comm_ != nullptr) traffic().receives.push_back(this);
}

Receive::~Receive() {
  std::vector<Receive*>& receives = traffic().receives;
  receives.erase(std::remove(receives.begin(), receives.end(), this), receives.end());
}

bool Receive::has_arrived() {
  MPI_Status status{};
  if (!arrival_ && is_complete(&status)) arrival_ = status;
  return arrival_.has_value();
}

// Messages from one sender arrive in order, and go to the earliest receive that takes them. Only
// MPI knows which sender a receive from any gets, and tells when that is complete.
bool Receive::find_letter(const std::vector<const Receive*>& undecided) {
  auto found = first_letter(*comm_, message_.peer, message_.tag);
  if (!found) return false;
  const int tag = label_of(sim::letters_in(box_of(*comm_, found->sender))[found->index]).tag;
  const auto comes_first = [&, sender = found->sender](const Receive* other) {
    return other->comm_ == comm_ && takes(other->message_.peer, sender, MPI_ANY_SOURCE) &&
           takes(other->message_.tag, tag, MPI_ANY_TAG);
  };
  if (has_arrived() && arrival_) {
    int cancelled = 0;
    PMPI_Test_cancelled(&*arrival_, &cancelled);
    sim::collect_letters();
    found = first_letter(*comm_, arrival_->MPI_SOURCE, arrival_->MPI_TAG);
    if (cancelled != 0 || !found) return false;
  } else if (message_.peer == MPI_ANY_SOURCE ||
             std::any_of(undecided.begin(), undecided.end(), comes_first)) {
    return true;
  }
  accept(sim::take_letter(box_of(*comm_, found->sender), found->index));
  return false;
}

void Receive::accept(sim::Letter letter) {
  const sim::Moment send = letter.sent;
  const Label label = label_of(letter);
  sim::post(letter.from, box_of_matches, start(), sim::Writer().put(label.serial).bytes);
  letter_ = std::move(letter);
  const Contents& sent = label.contents;
  const bool is_too_long = sent.bytes > room_.bytes;
  if (!is_too_long && sent.fits_type_of(room_)) return;
  sim::report_between(
      "message-mismatch",
      is_too_long ? "a message is longer than its receive allows"
                  : "a message is sent as one type, and received as another",
      "Give both calls the same type, and the receive at least the count of the send. If they are "
      "not meant for each other, give them different tags.",
      {{"sends", send, sent.text()}, {"receives", start(), room_.text()}});
}

Outlook Receive::outlook() {
  if (!has_arrived()) return comm_ != nullptr && !letter_ ? Outlook::stuck : Outlook::under_way;
  if (!letter_) {
    sim::collect_letters();
    move_messages();
  }
  // The sender has to learn that it is done.
  if (letter_) sim::nudge(letter_->from);
  return Outlook::over;
}

sim::Waiting Receive::waiting() const {
  sim::Waiting waiting = waiting_for(comm_.get(), message_.peer, message_.tag);
  waiting.at = start();
  return waiting;
}

void Receive::take_effect() {
  if (!letter_) return;
  const Label label = label_of(*letter_);
  const std::size_t bytes = label.contents.bytes;
  const double posted = sim::time_of(start());
  const double sets_out =
      std::max(sim::time_of(letter_->sent), bytes > longest_buffered ? posted : 0);
  const double arrives =
      sim::book_receiving(label.from, sim::location_of_memory(message_.buffer.start),
                          static_cast<double>(bytes), sets_out, label.has_left);
  sim::follow(letter_->sent);
  sim::spend_until(arrives);
  sim::add_to_trace(start(), {"receive", id_of(letter_->from, label), bytes, posted,
                              std::max(arrives, sim::host_time()), letter_->from});
}

// ---- Both ----

Outlook move_messages() {
  traffic().detached.remove_if([](DetachedSend& send) {
    int received = 0;
    PMPI_Test(&send.request, &received, MPI_STATUS_IGNORE);
    if (received != 0) warn_of_buffering(send.unsafe);
    return received != 0;
  });

  while (!sim::letters_in(box_of_matches).empty()) {
    const auto serial = sim::Reader(sim::take_letter(box_of_matches).body).get<std::uint64_t>();
    const auto send = traffic().is_matched.find(serial);
    if (send != traffic().is_matched.end()) send->second = true;
  }

  // MPI may have answers left to send, for receives that are long over.
  int found = 0;
  PMPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE);

  bool under_way = false;
  std::vector<const Receive*> undecided;
  for (Receive* receive : traffic().receives) {
    if (receive->request == MPI_REQUEST_NULL) continue;
    if (!receive->letter_ && receive->find_letter(undecided)) undecided.push_back(receive);
    const sim::Process sender = receive->letter_ ? receive->letter_->from : 0;
    if (under_way || sender == 0 || receive->has_arrived()) continue;
    sim::nudge(sender);  // It has more pieces to send.
    under_way = true;
  }
  return under_way || !undecided.empty() ? Outlook::under_way : Outlook::stuck;
}

std::optional<sim::Letter> take_probed_letter(MPI_Comm comm, const MPI_Status& status) {
  const auto known = find_communicator(comm);
  if (known == nullptr) return std::nullopt;
  sim::collect_letters();
  move_messages();
  const auto found = first_letter(*known, status.MPI_SOURCE, status.MPI_TAG);
  if (!found) return std::nullopt;
  return sim::take_letter(box_of(*known, found->sender), found->index);
}

Outlook outlook_of_probe(const Message& wanted) {
  const auto comm = find_communicator(wanted.comm);
  const bool is_coming = comm == nullptr || first_letter(*comm, wanted.peer, wanted.tag);
  return is_coming ? Outlook::under_way : Outlook::stuck;
}

sim::Waiting waiting_for(const Message& wanted) {
  return waiting_for(find_communicator(wanted.comm).get(), wanted.peer, wanted.tag);
}

void settle_messages() {
  const auto world = find_communicator(MPI_COMM_WORLD);
  const auto unread =
      world != nullptr ? first_letter(*world, MPI_ANY_SOURCE, MPI_ANY_TAG) : std::nullopt;
  if (world != nullptr && unread) {
    sim::report_between(
        "buffered-send", "a message is never received",
        "The job ends only because MPI buffers a short message. Add its receive, or check its rank "
        "and its tag.",
        {{"sends", sim::letters_in(box_of(*world, unread->sender))[unread->index].sent},
         {"ends", sim::this_moment()}});
  }
  for (DetachedSend& send : traffic().detached) {
    int received = 0;
    PMPI_Request_get_status(send.request, &received, MPI_STATUS_IGNORE);
    if (received != 0) warn_of_buffering(send.unsafe);
    PMPI_Request_free(&send.request);
  }
}

}  // namespace manygpu::mpi
