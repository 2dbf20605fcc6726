// MPI's sends, receives and probes.
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "library/text.hpp"
#include "mpi/messages.hpp"

using namespace manygpu::mpi;
using manygpu::sim::LockedCall;
using manygpu::sim::Outlook;

namespace {

enum class Mode : std::uint8_t { standard, from_copy, synchronous, buffered };

// MPI's own message has no line, and names the call that stands in for the program's.
void note_bad_rank(const Message& message, bool may_be_any) {
  const auto comm = find_communicator(message.comm);
  if (comm == nullptr || comm->has_rank(message.peer) || message.peer == MPI_PROC_NULL ||
      (may_be_any && message.peer == MPI_ANY_SOURCE)) {
    return;
  }
  manygpu::sim::LibraryCall("MPI").note_failure(
      "MPI_ERR_RANK",
      manygpu::sim::text("There is no rank ", message.peer, ": the communicator has ", comm->size(),
                         ", numbered from 0. At an edge, give MPI_PROC_NULL."));
}

int start_send(const Message& message, Mode mode, bool outlasts_call, MPI_Request* handle) {
  note_bad_rank(message, /*may_be_any=*/false);
  const auto start_real = [&] {
    const auto& [buffer, peer, tag, comm] = message;
    const auto real = mode == Mode::buffered ? PMPI_Ibsend : PMPI_Issend;
    return real(buffer.start, buffer.count, buffer.type, peer, tag, comm, handle);
  };
  if (message.peer == MPI_PROC_NULL) return start_real();

  auto send = std::make_unique<Send>(message, outlasts_call);
  // Its end tells the sender that the receive has begun, and no letter comes back to say so.
  if (mode == Mode::synchronous) manygpu::sim::order_by_letters_alone(false);
  const int result = mode == Mode::standard    ? send->start_standard(handle)
                     : mode == Mode::from_copy ? send->start_from_copy(handle)
                                               : start_real();
  if (mode == Mode::from_copy) send->give_back_buffers();
  return track(std::move(send), *handle, result);
}

int start_receive(const Message& message, bool outlasts_call, MPI_Request* handle) {
  note_bad_rank(message, /*may_be_any=*/true);
  const auto& [buffer, peer, tag, comm] = message;
  auto receive =
      peer == MPI_PROC_NULL ? nullptr : std::make_unique<Receive>(message, outlasts_call);
  const int result = PMPI_Irecv(const_cast<void*>(buffer.start), buffer.count, buffer.type, peer,
                                tag, comm, handle);
  return track(std::move(receive), *handle, result);
}

int send(const char* name, const Message& message, Mode mode) {
  const LockedCall call(name);
  MPI_Request handle = MPI_REQUEST_NULL;
  const int result = start_send(message, mode, /*outlasts_call=*/false, &handle);
  return result != MPI_SUCCESS ? result : wait_for(&handle, MPI_STATUS_IGNORE);
}

int start_send(const char* name, const Message& message, Mode mode, MPI_Request* handle) {
  const LockedCall call(name);
  return start_send(message, mode, /*outlasts_call=*/true, handle);
}

int send_and_receive(const Message& out, const Message& in, Mode mode, MPI_Status* status) {
  MPI_Request sending = MPI_REQUEST_NULL;
  MPI_Request receiving = MPI_REQUEST_NULL;
  int result = start_send(out, mode, /*outlasts_call=*/true, &sending);
  if (result == MPI_SUCCESS) result = start_receive(in, /*outlasts_call=*/false, &receiving);
  if (result == MPI_SUCCESS) result = wait_for(&receiving, status);
  return result != MPI_SUCCESS ? result : wait_for(&sending, MPI_STATUS_IGNORE);
}

// The program may free the type, and still start the request.
std::shared_ptr<const Message> with_own_type(Message message) {
  if (message.buffer.contents().element_bytes != 0) return std::make_shared<Message>(message);
  PMPI_Type_dup(message.buffer.type, &message.buffer.type);
  return {new Message(message), [](Message* kept) {
            PMPI_Type_free(&kept->buffer.type);
            delete kept;
          }};
}

template <class Kind>
int make_persistent(const Message& message, const MPI_Request* handle, int result) {
  if (result != MPI_SUCCESS || message.peer == MPI_PROC_NULL) return result;
  const std::shared_ptr<const Message> kept = with_own_type(message);
  track_persistent(*handle,
                   [kept] { return std::make_unique<Kind>(*kept, /*outlasts_call=*/true); });
  return result;
}

Outlook probe(const Message& wanted, MPI_Status* status, int& result) {
  const bool under_way = move_messages() == Outlook::under_way;
  int found = 0;
  result = PMPI_Iprobe(wanted.peer, wanted.tag, wanted.comm, &found, status);
  if (found != 0 || result != MPI_SUCCESS) return Outlook::over;
  return under_way ? Outlook::under_way : outlook_of_probe(wanted);
}

// The messages that matching probes have set aside.
struct Probed {
  MPI_Comm comm;
  std::optional<manygpu::sim::Letter> letter;
};

std::map<MPI_Message, Probed>& probed() {
  static auto* const all = new std::map<MPI_Message, Probed>;
  return *all;
}

// A plain probe has just found one.
int set_aside(int peer, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status) {
  MPI_Status own{};
  const int result = PMPI_Mprobe(peer, tag, comm, message, &own);
  if (status != MPI_STATUS_IGNORE) *status = own;
  if (peer != MPI_PROC_NULL) probed()[*message] = {comm, take_probed_letter(comm, own)};
  return result;
}

int start_probed(const Buffer& buffer, MPI_Message* message, bool outlasts_call,
                 MPI_Request* handle) {
  std::unique_ptr<Receive> receive;
  if (auto entry = probed().extract(*message)) {
    auto& [comm, letter] = entry.mapped();
    receive = std::make_unique<Receive>(Message{buffer, MPI_PROC_NULL, 0, comm}, outlasts_call);
    if (letter) receive->accept(std::move(*letter));
  }
  const int result =
      PMPI_Imrecv(const_cast<void*>(buffer.start), buffer.count, buffer.type, message, handle);
  return track(std::move(receive), *handle, result);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

// A ready send is no different from a standard one, if the program is right.
#define MANYGPU_SENDS(Name, Iname, mode)                                                           \
  MANYGPU_MPI MPI_##Name(const void* from, int count, MPI_Datatype type, int peer, int tag,        \
                         MPI_Comm comm) {                                                          \
    return send(__func__, {{from, count, type}, peer, tag, comm}, mode);                           \
  }                                                                                                \
  MANYGPU_MPI MPI_##Iname(const void* from, int count, MPI_Datatype type, int peer, int tag,       \
                          MPI_Comm comm, MPI_Request* handle) {                                    \
    return start_send(__func__, {{from, count, type}, peer, tag, comm}, mode, handle);             \
  }                                                                                                \
  MANYGPU_MPI MPI_##Name##_init(const void* from, int count, MPI_Datatype type, int peer, int tag, \
                                MPI_Comm comm, MPI_Request* handle) {                              \
    const LockedCall call(__func__);                                                               \
    return make_persistent<Send>({{from, count, type}, peer, tag, comm}, handle,                   \
                                 PMPI_##Name##_init(from, count, type, peer, tag, comm, handle));  \
  }

MANYGPU_SENDS(Send, Isend, Mode::standard)
MANYGPU_SENDS(Rsend, Irsend, Mode::standard)
MANYGPU_SENDS(Ssend, Issend, Mode::synchronous)
MANYGPU_SENDS(Bsend, Ibsend, Mode::buffered)

MANYGPU_MPI MPI_Recv(void* to, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
                     MPI_Status* status) {
  const LockedCall call(__func__);
  MPI_Request handle = MPI_REQUEST_NULL;
  const int result =
      start_receive({{to, count, type}, peer, tag, comm}, /*outlasts_call=*/false, &handle);
  return result != MPI_SUCCESS ? result : wait_for(&handle, status);
}

MANYGPU_MPI MPI_Irecv(void* to, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
                      MPI_Request* handle) {
  const LockedCall call(__func__);
  return start_receive({{to, count, type}, peer, tag, comm}, /*outlasts_call=*/true, handle);
}

MANYGPU_MPI MPI_Recv_init(void* to, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
                          MPI_Request* handle) {
  const LockedCall call(__func__);
  return make_persistent<Receive>({{to, count, type}, peer, tag, comm}, handle,
                                  PMPI_Recv_init(to, count, type, peer, tag, comm, handle));
}

MANYGPU_MPI MPI_Sendrecv(const void* from, int from_count, MPI_Datatype from_type, int receiver,
                         int send_tag, void* to, int to_count, MPI_Datatype to_type, int sender,
                         int receive_tag, MPI_Comm comm, MPI_Status* status) {
  const LockedCall call(__func__);
  return send_and_receive({{from, from_count, from_type}, receiver, send_tag, comm},
                          {{to, to_count, to_type}, sender, receive_tag, comm}, Mode::standard,
                          status);
}

MANYGPU_MPI MPI_Sendrecv_replace(void* both, int count, MPI_Datatype type, int receiver,
                                 int send_tag, int sender, int receive_tag, MPI_Comm comm,
                                 MPI_Status* status) {
  const LockedCall call(__func__);
  return send_and_receive({{both, count, type}, receiver, send_tag, comm},
                          {{both, count, type}, sender, receive_tag, comm}, Mode::from_copy,
                          status);
}

MANYGPU_MPI MPI_Probe(int peer, int tag, MPI_Comm comm, MPI_Status* status) {
  const LockedCall call(__func__);
  const Message wanted{{}, peer, tag, comm};
  int result = MPI_SUCCESS;
  manygpu::sim::wait_until([&] { return probe(wanted, status, result); },
                           [&] { return waiting_for(wanted); });
  return result;
}

MANYGPU_MPI MPI_Iprobe(int peer, int tag, MPI_Comm comm, int* found, MPI_Status* status) {
  const LockedCall call(__func__);
  const Message wanted{{}, peer, tag, comm};
  int result = MPI_SUCCESS;
  const Outlook outlook = probe(wanted, status, result);
  *found = outlook == Outlook::over ? 1 : 0;
  if (*found == 0) manygpu::sim::poll(outlook, [&] { return waiting_for(wanted); });
  return result;
}

MANYGPU_MPI MPI_Mprobe(int peer, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status) {
  const LockedCall call(__func__);
  const int result = MPI_Probe(peer, tag, comm, status);
  return result != MPI_SUCCESS ? result : set_aside(peer, tag, comm, message, status);
}

MANYGPU_MPI MPI_Improbe(int peer, int tag, MPI_Comm comm, int* found, MPI_Message* message,
                        MPI_Status* status) {
  const LockedCall call(__func__);
  const int result = MPI_Iprobe(peer, tag, comm, found, status);
  return result != MPI_SUCCESS || *found == 0 ? result
                                              : set_aside(peer, tag, comm, message, status);
}

MANYGPU_MPI MPI_Mrecv(void* to, int count, MPI_Datatype type, MPI_Message* message,
                      MPI_Status* status) {
  const LockedCall call(__func__);
  MPI_Request handle = MPI_REQUEST_NULL;
  const int result = start_probed({to, count, type}, message, /*outlasts_call=*/false, &handle);
  return result != MPI_SUCCESS ? result : wait_for(&handle, status);
}

MANYGPU_MPI MPI_Imrecv(void* to, int count, MPI_Datatype type, MPI_Message* message,
                       MPI_Request* handle) {
  const LockedCall call(__func__);
  return start_probed({to, count, type}, message, /*outlasts_call=*/true, handle);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
