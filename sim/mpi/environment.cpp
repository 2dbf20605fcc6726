// MPI's start and end, its clock, its nodes, and the making of communicators.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <thread>

#include "library/text.hpp"
#include "mpi/collective.hpp"
#include "mpi/messages.hpp"

using namespace manygpu::mpi;
namespace sim = manygpu::sim;

namespace {

// Set only where MANYGPU_SIM_NODES has the one host stand for several.
std::optional<int> pretended_node;

// Handles and constants differ between MPIs, so another one would crash on ours.
void require_own_mpi() {
#ifdef OPEN_MPI
  constexpr bool built_for_open_mpi = true;
#else
  constexpr bool built_for_open_mpi = false;
#endif
  constexpr std::size_t longest_of_any_mpi = 8192;
  std::array<char, longest_of_any_mpi> version{};
  int length = 0;
  PMPI_Get_library_version(version.data(), &length);
  if ((std::string_view(version.data()).find("Open MPI") == 0) == built_for_open_mpi) return;
  sim::reject_input(
      "the program uses a different MPI from the one that the simulator was built with. Build the "
      "simulator again, with MPICXX naming this MPI's mpicxx");
}

void choose_node(int rank) {
  const char* const setting = std::getenv("MANYGPU_SIM_NODES");
  if (setting == nullptr) return;
  char* end = nullptr;
  const long nodes = std::strtol(setting, &end, 10);
  if (nodes >= 1 && *end == '\0') {
    pretended_node = static_cast<int>(rank % nodes);
    return;
  }
  // One says why, and the launcher ends the others.
  if (rank != 0) PMPI_Barrier(MPI_COMM_WORLD);
  sim::reject_input(sim::text("MANYGPU_SIM_NODES takes a number from 1, not \"", setting, "\""));
}

void form_job() {
  int rank = 0;
  int size = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  choose_node(rank);
  const sim::Address own = sim::own_address();
  sim::place_process(rank, pretended_node.value_or(0));

  std::vector<sim::Address> addresses(size);
  blocking([&] {
    return PMPI_Allgather(&own, sizeof own, MPI_BYTE, addresses.data(), sizeof own, MPI_BYTE,
                          MPI_COMM_WORLD);
  });
  int all_met = sim::meet(addresses.front()) ? 1 : 0;
  blocking(
      [&] { return PMPI_Allreduce(MPI_IN_PLACE, &all_met, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD); });
  if (all_met == 0) {
    if (rank != 0) return;
    return sim::note_unchecked(
        "The processes are on several hosts. Each has its buffers checked, but the simulator sees "
        "no mismatch or deadlock between them, and they share no clock.");
  }

  std::vector<sim::Process> processes(size);
  std::transform(addresses.begin(), addresses.end(), processes.begin(),
                 [](const sim::Address& address) { return address.process; });
  add_first_communicators(processes);
  sim::order_by_letters_alone(true);
  // MPI's rules of progress hold while this thread waits for a GPU, too.
  sim::while_waiting([main_thread = std::this_thread::get_id()] {
    return std::this_thread::get_id() == main_thread ? move_messages() : sim::Outlook::stuck;
  });
  collective(MPI_COMM_WORLD, {}, [] { return MPI_SUCCESS; });
}

// Both ways to start have one name, since the processes need not agree on the way.
int start(const std::function<int()>& real) {
  const sim::LockedCall call("MPI_Init");
  require_own_mpi();
  // Open MPI spins in a blocking call unless it knows that cores are scarce. Here they always are.
  setenv("OMPI_MCA_mpi_yield_when_idle", "1", /*replace=*/0);
  const int result = blocking(real);
  if (result == MPI_SUCCESS) form_job();
  return result;
}

int make_communicator(const char* name, MPI_Comm parent, const MPI_Comm* made,
                      const std::function<int()>& real) {
  const sim::LockedCall call(name);
  const int result = collective(parent, {}, real);
  if (result == MPI_SUCCESS) add_communicator(*made, parent);
  return result;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

MANYGPU_MPI MPI_Init(int* argc, char*** argv) {
  return start([&] { return PMPI_Init(argc, argv); });
}

MANYGPU_MPI MPI_Init_thread(int* argc, char*** argv, int wanted, int* provided) {
  return start([&] { return PMPI_Init_thread(argc, argv, wanted, provided); });
}

// Open MPI's launcher can crash if a process fails while others wait in the real call. So they wait
// in the simulator's.
MANYGPU_MPI MPI_Finalize() {
  const sim::LockedCall call(__func__);
  report_open_requests();
  collective(MPI_COMM_WORLD, {}, [] { return MPI_SUCCESS; });
  sim::while_waiting(nullptr);
  settle_messages();
  return blocking(PMPI_Finalize);
}

extern "C" [[gnu::visibility("default")]] double MPI_Wtime() {
  const sim::LockedCall call(__func__);
  return sim::host_time();
}

MANYGPU_MPI MPIX_Query_cuda_support() { return sim::mpi_is_cuda_aware() ? 1 : 0; }

MANYGPU_MPI MPI_Get_processor_name(char* name, int* length) {
  if (!pretended_node) return PMPI_Get_processor_name(name, length);
  *length = std::snprintf(name, MPI_MAX_PROCESSOR_NAME, "node%d", *pretended_node);
  return MPI_SUCCESS;
}

MANYGPU_MPI MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm* made) {
  return make_communicator(__func__, comm, made, [&] {
    if (!pretended_node || (type != MPI_COMM_TYPE_SHARED && type != MPI_UNDEFINED))
      return PMPI_Comm_split_type(comm, type, key, info, made);
    return PMPI_Comm_split(comm, type == MPI_UNDEFINED ? type : *pretended_node, key, made);
  });
}

#define MANYGPU_MAKES(Name, parameters, ...)                                                  \
  MANYGPU_MPI MPI_##Name parameters {                                                         \
    return make_communicator(__func__, comm, made, [&] { return PMPI_##Name(__VA_ARGS__); }); \
  }

MANYGPU_MAKES(Comm_dup, (MPI_Comm comm, MPI_Comm* made), comm, made)
MANYGPU_MAKES(Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm* made), comm, info, made)
MANYGPU_MAKES(Comm_split, (MPI_Comm comm, int color, int key, MPI_Comm* made), comm, color, key,
              made)
MANYGPU_MAKES(Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm* made), comm, group, made)
MANYGPU_MAKES(Cart_sub, (MPI_Comm comm, const int* kept, MPI_Comm* made), comm, kept, made)
MANYGPU_MAKES(Cart_create,
              (MPI_Comm comm, int dimensions, const int* sizes, const int* periodic, int reorder,
               MPI_Comm* made),
              comm, dimensions, sizes, periodic, reorder, made)

MANYGPU_MPI MPI_Comm_free(MPI_Comm* comm) {
  const sim::LockedCall call(__func__);
  remove_communicator(*comm);
  return blocking([&] { return PMPI_Comm_free(comm); });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
