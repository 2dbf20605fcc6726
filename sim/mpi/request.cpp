// Requests, and the calls that start, complete and free them.
#include "mpi/request.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "library/text.hpp"
#include "mpi/messages.hpp"

namespace manygpu::mpi {
namespace {

using sim::Outlook;

struct Requests {
  // MPI may give one handle to all operations that are complete from the start.
  std::multimap<MPI_Request, std::unique_ptr<Operation>> open;
  std::map<MPI_Request, Prepare> persistent;
};

Requests& requests() {
  static auto* const all = new Requests;
  return *all;
}

Operation* find_operation(MPI_Request handle) {
  const auto found = requests().open.lower_bound(handle);
  return found != requests().open.end() && found->first == handle ? found->second.get() : nullptr;
}

std::unique_ptr<Operation> take_operation(MPI_Request handle) {
  if (find_operation(handle) == nullptr) return nullptr;
  return std::move(requests().open.extract(requests().open.lower_bound(handle)).mapped());
}

bool is_active(MPI_Request handle) {
  return handle != MPI_REQUEST_NULL &&
         (find_operation(handle) != nullptr || requests().persistent.count(handle) == 0);
}

Outlook outlook_of(MPI_Request handle) {
  if (Operation* operation = find_operation(handle)) return operation->outlook();
  int complete = 0;
  PMPI_Request_get_status(handle, &complete, MPI_STATUS_IGNORE);
  return complete != 0 ? Outlook::over : Outlook::under_way;
}

int finish(MPI_Request* handle, MPI_Status* status) {
  const std::unique_ptr<Operation> operation = take_operation(*handle);
  return operation != nullptr ? operation->finish(handle, status) : PMPI_Wait(handle, status);
}

// The requests of one call, which is after all of them or after any.
class Batch {
 public:
  Batch(int count, MPI_Request* handles, bool needs_all)
      : count_(count), handles_(handles), needs_all_(needs_all) {}

  void wait() {
    sim::wait_until([this] { return look(); }, [this] { return waiting(); });
  }

  bool test() {
    const Outlook outlook = look();
    if (outlook == Outlook::over) return true;
    sim::poll(outlook, [this] { return waiting(); });
    return false;
  }

  int finish_all(MPI_Status* statuses) const {
    int result = MPI_SUCCESS;
    for (int i = 0; i < count_; ++i) result = finish_into(statuses, i, i, result);
    return result;
  }

  int finish_some(int* finished, int* indices, MPI_Status* statuses) const {
    *finished = over_.empty() ? MPI_UNDEFINED : static_cast<int>(over_.size());
    std::copy(over_.begin(), over_.end(), indices);
    int result = MPI_SUCCESS;
    for (int i = 0; i < *finished; ++i) result = finish_into(statuses, i, indices[i], result);
    return result;
  }

  int finish_one(int* index, MPI_Status* status) const {
    MPI_Request none = MPI_REQUEST_NULL;
    *index = over_.empty() ? MPI_UNDEFINED : over_.front();
    return finish(over_.empty() ? &none : &handles_[*index], status);
  }

 private:
  Outlook look() {
    bool under_way = move_messages() == Outlook::under_way;
    over_.clear();
    first_open_ = nullptr;
    bool any_open = false;
    for (int i = known_over_; i < count_ && !(needs_all_ && any_open); ++i) {
      if (needs_all_) known_over_ = i;
      if (!is_active(handles_[i])) continue;
      const Outlook outlook = outlook_of(handles_[i]);
      if (outlook == Outlook::over) over_.push_back(i);
      if (outlook == Outlook::stuck && first_open_ == nullptr)
        first_open_ = find_operation(handles_[i]);
      under_way = under_way || outlook == Outlook::under_way;
      any_open = any_open || outlook != Outlook::over;
    }
    if (!any_open || (!needs_all_ && !over_.empty())) return Outlook::over;
    return under_way ? Outlook::under_way : Outlook::stuck;
  }

  sim::Waiting waiting() const {
    return first_open_ != nullptr ? first_open_->waiting() : sim::Waiting{};
  }

  int finish_into(MPI_Status* statuses, int place, int index, int result_so_far) const {
    MPI_Status* status = statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[place];
    const int result = finish(&handles_[index], status);
    if (status != MPI_STATUS_IGNORE) status->MPI_ERROR = result;
    return result == MPI_SUCCESS ? result_so_far : MPI_ERR_IN_STATUS;
  }

  int count_;
  MPI_Request* handles_;
  bool needs_all_;
  int known_over_ = 0;  // So many, from the first on.
  std::vector<int> over_;
  const Operation* first_open_ = nullptr;
};

}  // namespace

bool Operation::is_complete(MPI_Status* status) const {
  int complete = 0;
  PMPI_Request_get_status(request, &complete, status);
  return complete != 0;
}

void Operation::settle() {
  if (!std::exchange(is_settled_, true)) take_effect();
  give_back_buffers();
}

int Operation::finish(MPI_Request* handle, MPI_Status* status) {
  settle();
  return PMPI_Wait(handle, status);
}

int track(std::unique_ptr<Operation> operation, MPI_Request handle, int result) {
  if (result != MPI_SUCCESS || operation == nullptr) return result;
  operation->request = handle;
  operation->note_start();
  requests().open.emplace(handle, std::move(operation));
  return result;
}

void track_persistent(MPI_Request handle, Prepare prepare) {
  requests().persistent[handle] = std::move(prepare);
}

int wait_for(MPI_Request* handle, MPI_Status* status) {
  Batch(1, handle, /*needs_all=*/true).wait();
  return finish(handle, status);
}

void report_open_requests() {
  std::vector<sim::Moment> starts;
  for (const auto& [handle, operation] : requests().open) {
    if (!operation->is_settled()) starts.push_back(operation->start());
  }
  if (starts.empty()) return;
  const sim::Moment first = *std::min_element(
      starts.begin(), starts.end(),
      [](const auto& one, const auto& other) { return sim::time_of(one) < sim::time_of(other); });
  sim::report_between(
      "open-request", sim::text("a request of ", sim::call_at(first), " was never waited for"),
      "Complete every request with MPI_Wait or MPI_Waitall, those of sends too. Until then MPI may "
      "still use the buffer.",
      {{"starts", first}, {"ends", sim::this_moment()}});
}

}  // namespace manygpu::mpi

using manygpu::mpi::Batch;
using manygpu::sim::LockedCall;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

MANYGPU_MPI MPI_Wait(MPI_Request* handle, MPI_Status* status) {
  const LockedCall call(__func__);
  return manygpu::mpi::wait_for(handle, status);
}

MANYGPU_MPI MPI_Waitall(int count, MPI_Request* handles, MPI_Status* statuses) {
  const LockedCall call(__func__);
  Batch batch(count, handles, /*needs_all=*/true);
  batch.wait();
  return batch.finish_all(statuses);
}

MANYGPU_MPI MPI_Waitany(int count, MPI_Request* handles, int* index, MPI_Status* status) {
  const LockedCall call(__func__);
  Batch batch(count, handles, /*needs_all=*/false);
  batch.wait();
  return batch.finish_one(index, status);
}

MANYGPU_MPI MPI_Waitsome(int count, MPI_Request* handles, int* finished, int* indices,
                         MPI_Status* statuses) {
  const LockedCall call(__func__);
  Batch batch(count, handles, /*needs_all=*/false);
  batch.wait();
  return batch.finish_some(finished, indices, statuses);
}

MANYGPU_MPI MPI_Test(MPI_Request* handle, int* done, MPI_Status* status) {
  const LockedCall call(__func__);
  *done = Batch(1, handle, /*needs_all=*/true).test() ? 1 : 0;
  return *done != 0 ? manygpu::mpi::finish(handle, status) : MPI_SUCCESS;
}

MANYGPU_MPI MPI_Testall(int count, MPI_Request* handles, int* done, MPI_Status* statuses) {
  const LockedCall call(__func__);
  Batch batch(count, handles, /*needs_all=*/true);
  *done = batch.test() ? 1 : 0;
  return *done != 0 ? batch.finish_all(statuses) : MPI_SUCCESS;
}

MANYGPU_MPI MPI_Testany(int count, MPI_Request* handles, int* index, int* done,
                        MPI_Status* status) {
  const LockedCall call(__func__);
  Batch batch(count, handles, /*needs_all=*/false);
  *done = batch.test() ? 1 : 0;
  *index = MPI_UNDEFINED;
  return *done != 0 ? batch.finish_one(index, status) : MPI_SUCCESS;
}

MANYGPU_MPI MPI_Testsome(int count, MPI_Request* handles, int* finished, int* indices,
                         MPI_Status* statuses) {
  const LockedCall call(__func__);
  Batch batch(count, handles, /*needs_all=*/false);
  *finished = 0;
  return batch.test() ? batch.finish_some(finished, indices, statuses) : MPI_SUCCESS;
}

MANYGPU_MPI MPI_Request_get_status(MPI_Request handle, int* done, MPI_Status* status) {
  const LockedCall call(__func__);
  *done = Batch(1, &handle, /*needs_all=*/true).test() ? 1 : 0;
  if (*done == 0) return MPI_SUCCESS;
  if (auto* operation = manygpu::mpi::find_operation(handle)) operation->settle();
  int really_done = 0;  // A buffered send is not.
  return PMPI_Request_get_status(handle, &really_done, status);
}

MANYGPU_MPI MPI_Startall(int count, MPI_Request* handles) {
  using namespace manygpu::mpi;
  const LockedCall call(__func__);
  for (MPI_Request* handle = handles; handle != handles + count; ++handle) {
    // MPI may replace the handle at a start.
    auto entry = requests().persistent.extract(*handle);
    std::unique_ptr<Operation> operation = entry ? entry.mapped()() : nullptr;
    const int result = PMPI_Start(handle);
    if (entry) track_persistent(*handle, std::move(entry.mapped()));
    if (track(std::move(operation), *handle, result) != MPI_SUCCESS) return result;
  }
  return MPI_SUCCESS;
}

MANYGPU_MPI MPI_Start(MPI_Request* handle) {
  const LockedCall call(__func__);
  return MPI_Startall(1, handle);
}

MANYGPU_MPI MPI_Request_free(MPI_Request* handle) {
  using namespace manygpu::mpi;
  const LockedCall call(__func__);
  requests().persistent.erase(*handle);
  const std::unique_ptr<Operation> operation = take_operation(*handle);
  return operation != nullptr ? operation->abandon(handle) : PMPI_Request_free(handle);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
