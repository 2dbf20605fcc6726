#include "mpi/communicator.hpp"

#include <map>
#include <numeric>

#include "library/text.hpp"

namespace manygpu::mpi {
namespace {

struct Registry {
  std::map<MPI_Comm, std::shared_ptr<Communicator>> communicators;
  std::vector<sim::Process> world;
  int made = 0;  // MPI_COMM_SELF is the first.
};

// Never destroyed, since a static object's destructor may call MPI.
Registry& registry() {
  static auto* const all = new Registry;
  return *all;
}

std::vector<int> world_ranks_of(MPI_Comm handle) {
  int size = 0;
  PMPI_Comm_size(handle, &size);
  std::vector<int> own(size);
  std::vector<int> in_world(size);
  std::iota(own.begin(), own.end(), 0);
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Group world = MPI_GROUP_NULL;
  PMPI_Comm_group(handle, &group);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  PMPI_Group_translate_ranks(group, size, own.data(), world, in_world.data());
  PMPI_Group_free(&group);
  PMPI_Group_free(&world);
  return in_world;
}

// One call can make several communicators, which their first ranks tell apart.
void add(MPI_Comm handle, const std::string& origin) {
  const std::vector<int> ranks = world_ranks_of(handle);
  const auto made = std::make_shared<Communicator>();
  made->id = sim::text(origin, ".", ranks.front());
  made->which = handle == MPI_COMM_WORLD ? " of MPI_COMM_WORLD"
                                         : sim::text(" of communicator no. ", registry().made++);
  for (const int rank : ranks) made->processes.push_back(registry().world.at(rank));
  PMPI_Comm_rank(handle, &made->rank);
  registry().communicators[handle] = made;
}

}  // namespace

std::shared_ptr<Communicator> find_communicator(MPI_Comm handle) {
  const auto found = registry().communicators.find(handle);
  return found == registry().communicators.end() ? nullptr : found->second;
}

void add_first_communicators(const std::vector<sim::Process>& processes) {
  registry().world = processes;
  add(MPI_COMM_WORLD, "mpi world");
  add(MPI_COMM_SELF, "mpi self");
}

void add_communicator(MPI_Comm handle, MPI_Comm parent) {
  const auto known = find_communicator(parent);
  if (known != nullptr && handle != MPI_COMM_NULL)
    add(handle, sim::text(known->id, ".", known->collectives));
}

void remove_communicator(MPI_Comm handle) { registry().communicators.erase(handle); }

}  // namespace manygpu::mpi
