#include "plan.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "failure.hpp"
#include "library/quiet_mutex.hpp"
#include "manygpu/abi.h"
#include "single_gpu.hpp"

namespace manygpu::cufft {
namespace {

constexpr int most_gpus = 16;

struct Handles {
  sim::QuietMutex mutex;
  std::map<cufftHandle, std::shared_ptr<Plan>> plans;
  cufftHandle last = 0;
};

// Never destroyed: a plan that the program leaves behind is its leak, and is reported as one.
Handles& handles() {
  static auto* const all = new Handles;
  return *all;
}

std::pair<int, int> architecture(int device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device));
  return {properties.major, properties.minor};
}

// Whether the arrays lie in memory as they would with no embedding at all.
bool is_dense(const Problem& problem, const std::optional<Embedding>& embedding) {
  if (!embedding) return true;
  return !problem.is_real() &&
         (problem.batch == 1 || embedding->distance == product(problem.shape)) &&
         dense_strides(embedding->storage, embedding->stride) == dense_strides(problem.shape);
}

}  // namespace

cufftHandle Plan::create() {
  const std::lock_guard<sim::QuietMutex> lock(handles().mutex);
  handles().plans[++handles().last] = std::make_shared<Plan>();
  return handles().last;
}

std::shared_ptr<Plan> Plan::of(cufftHandle handle) {
  const std::lock_guard<sim::QuietMutex> lock(handles().mutex);
  const auto found = handles().plans.find(handle);
  require(found != handles().plans.end(), CUFFT_INVALID_PLAN,
          "the handle was never created, or has been destroyed");
  return found->second;
}

void Plan::destroy(cufftHandle handle) {
  // Freeing the work areas waits for the GPUs, so the plan has to outlive the lock.
  const std::shared_ptr<Plan> plan = of(handle);
  const std::lock_guard<sim::QuietMutex> lock(handles().mutex);
  handles().plans.erase(handle);
}

void Plan::set_devices(const int* devices, int count) {
  require(!problem_, CUFFT_INVALID_PLAN, "the GPUs must be set before the plan is made");
  require(count >= 2 && count <= most_gpus, CUFFT_INVALID_VALUE,
          "it needs 2 to 16 GPUs; for one GPU, use a plain plan");
  non_null(devices);
  int visible = 0;
  check(cudaGetDeviceCount(&visible));
  require(std::all_of(devices, devices + count,
                      [visible](int device) { return device >= 0 && device < visible; }),
          CUFFT_INVALID_DEVICE, "one of the devices does not exist");
  require(std::all_of(devices, devices + count,
                      [&](int device) { return architecture(device) == architecture(*devices); }),
          CUFFT_INVALID_DEVICE, "the GPUs of a plan must all have one compute capability");
  devices_.assign(devices, devices + count);
}

void Plan::set_work_areas(void* const* areas) {
  const std::size_t count = work_sizes(problem()).size();
  own_work_areas_.clear();
  work_areas_.assign(areas, areas + count);
}

std::vector<std::size_t> Plan::work_sizes(const Problem& problem) const {
  problem.validate();
  if (!has_several_gpus()) return {single_gpu_work_bytes(problem)};
  if (!is_dense(problem, problem.input) || !is_dense(problem, problem.output)) {
    abi::refuse("a cuFFT plan over several GPUs with strides or embedded arrays");
  }
  return Distribution(problem, static_cast<int>(devices_.size())).part_bytes();
}

void Plan::measure(const Problem& problem, std::size_t* work_bytes) const {
  const std::vector<std::size_t> sizes = work_sizes(problem);
  std::copy(sizes.begin(), sizes.end(), non_null(work_bytes));
}

void Plan::make(const Problem& problem, std::size_t* work_bytes) {
  require(!problem_, CUFFT_INVALID_PLAN, "the handle already holds a plan");
  const std::vector<std::size_t> sizes = work_sizes(problem);

  std::vector<Memory> areas;
  for (std::size_t gpu = 0; allocates_work_areas_ && gpu < sizes.size(); ++gpu) {
    std::optional<OnDevice> current;
    if (has_several_gpus()) current.emplace(devices_[gpu]);
    areas.push_back(allocate(sizes[gpu]));
  }
  if (has_several_gpus()) multi_gpu_.emplace(problem, devices_);

  owner_ = sim::current_gpu();
  made_ = sim::origin_of_this_call();
  problem_ = problem;
  own_work_areas_ = std::move(areas);
  for (const Memory& area : own_work_areas_) work_areas_.push_back(area.get());
  if (work_bytes != nullptr) std::copy(sizes.begin(), sizes.end(), work_bytes);
}

const Problem& Plan::problem() const {
  if (!problem_) throw Failure{CUFFT_INVALID_PLAN, "the handle holds no plan yet"};
  return *problem_;
}

const MultiGpu& Plan::multi_gpu() const {
  problem();
  if (!multi_gpu_) abi::refuse("cufftXt descriptors with a plan for one GPU");
  return *multi_gpu_;
}

std::unique_ptr<Array> Plan::allocate_array(int format) const {
  multi_gpu().rules().allow_allocation(format);
  return std::make_unique<Array>(devices_, multi_gpu().distribution().part_bytes(), format);
}

void Plan::require_ready(std::optional<cufftType> type) const {
  const cufftType planned = problem().type;
  require(type.value_or(planned) == planned, CUFFT_INVALID_PLAN,
          "the plan is for another type of transform");
  require(!work_areas_.empty(), CUFFT_NO_WORKSPACE,
          "automatic allocation is off, and no work area has been set");
}

void Plan::require_own_gpu(const void* in, const void* out) const {
  const auto reject = [this](const std::string& other, int gpu, const std::string& cure) {
    const std::string message = "the plan belongs to another GPU: it was made on GPU " +
                                std::to_string(owner_) + ", but " + other + " GPU " +
                                std::to_string(gpu);
    sim::report_library_mistake(
        "foreign-plan", message,
        "A cuFFT plan belongs to the GPU that was current when it was made. " + cure, {made_});
    throw Failure{CUFFT_INVALID_DEVICE, message};
  };
  const char* const one_each =
      "Give each GPU a plan of its own, and call cudaSetDevice before making it and before "
      "running it.";

  const int current = sim::current_gpu();
  if (current != owner_) reject("it is run on", current, one_each);
  for (const void* array : {in, out}) {
    if (const auto gpu = sim::unreachable_owner_of(array)) reject("its data is on", *gpu, one_each);
  }
  if (const auto gpu = sim::unreachable_owner_of(work_areas_.front()))
    reject("its work area is on", *gpu, "Allocate its work area on that GPU too.");
}

void Plan::transform(std::optional<cufftType> type, void* in, void* out, int direction) const {
  require_ready(type);
  require(!has_several_gpus(), CUFFT_INTERNAL_ERROR,
          "a plan for several GPUs runs on descriptors, with cufftXtExecDescriptor");
  require_own_gpu(in, out);
  transform_on_one_gpu(problem(), in, out, direction, work_areas_.front(), stream_);
}

void Plan::transform_arrays(std::optional<cufftType> type, cudaLibXtDesc* in, cudaLibXtDesc* out,
                            int direction) const {
  require_ready(type);
  require(in != nullptr && out != nullptr, CUFFT_INVALID_PLAN, "a descriptor is a null pointer");
  multi_gpu().transform(Array::of(in), Array::of(out), direction, work_areas_.data(), stream_);
}

}  // namespace manygpu::cufft
