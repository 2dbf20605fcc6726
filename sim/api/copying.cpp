#include "api/copying.hpp"

#include <algorithm>
#include <cstring>
#include <set>
#include <span>

#include "api/capturing.hpp"
#include "checks/bounds.hpp"
#include "checks/communication.hpp"
#include "checks/libraries.hpp"
#include "library/library.hpp"
#include "runtime/memory_operations.hpp"

namespace manygpu::sim {
namespace {

Region locate(Call& call, Rows rows, Extent extent, const char* action) {
  require(rows.start != nullptr, cudaErrorInvalidValue, "A pointer is null.");
  Region region{address_of(rows.start), rows.pitch,      extent.width, extent.rows, nullptr,
                extent.slices,          rows.slice_pitch};
  std::size_t span = 0;
  std::size_t last_slice = 0;
  require(!__builtin_mul_overflow(extent.rows / extent.slices - 1, rows.pitch, &span) &&
              !__builtin_mul_overflow(extent.slices - 1, rows.slice_pitch, &last_slice) &&
              !__builtin_add_overflow(span, last_slice, &span) &&
              !__builtin_add_overflow(span, extent.width, &span) && span <= PTRDIFF_MAX,
          cudaErrorInvalidValue, "The size overflows. Was it negative?");
  const Variable* variable = call.sim().variables.containing(region.address);
  require(variable == nullptr || variable->space == abi::Space::managed, cudaErrorInvalidValue,
          "On the host, the address of a device variable is only its name. Use cudaMemcpyToSymbol, "
          "cudaMemcpyFromSymbol or cudaGetSymbolAddress.");

  Allocation* allocation = region.allocation = call.sim().memory.find(region.address);
  for (std::size_t row = 0;
       allocation == nullptr && call.sim().loans.watches_any() && row < extent.rows; ++row) {
    call.sim().loans.check(address_of(region.row(row)), extent.width,
                           std::strcmp(action, "write") == 0, [&] { return call.side(action); });
  }
  if (allocation != nullptr && !call.sim().captures.all().empty()) allocation->in_a_graph = true;
  if (allocation == nullptr ||
      (!allocation->is_gone() && allocation->holds(region.address, span))) {
    return region;
  }
  if (call.sim().settings.check && allocation->freed) {
    report_use_after_free(call.sim().findings, *allocation, call.side(action));
  } else if (call.sim().settings.check) {
    report_out_of_bounds(call.sim().findings, *allocation, region.address, span, call.side(action));
  }
  throw Failure{cudaErrorInvalidValue, "The range does not lie within one allocation."};
}

void check_for_held_result(Call& call, const Region& source) {
  for (const HostThread::HeldWork& held : call.thread().held_work) {
    if (source.address - address_of(held.result.start) < held.result.bytes &&
        call.sim().settings.check)
      report_wait_inside_group(call.sim().findings, held.call, call.side("reads"));
  }
}

void show_to_checks(Call& call, const CopyRequest& request) {
  const Side side = call.side("copy");
  for (const auto& check : call.sim().checks) check->copy_requested(request, side);
}

// Keeps track of which GPUs' copies of a variable are set. `differs_from` tells whether the new
// bytes may differ from the initial ones.
template <class DiffersFrom>
void note_write_by_host(Call& call, const Region& to, DiffersFrom differs_from) {
  if (!to.on_device() || to.allocation->variable == nullptr) return;
  Variable& variable = *to.allocation->variable;
  variable.set_on |= just(to.allocation->gpu);
  const auto initial =
      std::span(variable.initial).subspan(to.address - to.allocation->base, to.extent());
  if (variable.change || (to.rows == 1 && !differs_from(initial))) return;
  variable.change = {call.side("set"), to.allocation->gpu, call.sim().journal.next_id()};
}

// The GPUs, other than the current one, whose memory a call without a stream uses.
std::set<int> other_gpus(Call& call, std::initializer_list<const Region*> regions) {
  std::set<int> gpus;
  for (const Region* region : regions) {
    if (region->on_device()) gpus.insert(region->allocation->gpu);
  }
  gpus.erase(call.gpu().number);
  return gpus;
}

// Without a stream, work runs in the default streams of the current GPU and of `others` at once.
std::shared_ptr<const Completion> queue_in_default_streams(Call& call, const std::set<int>& others,
                                                           std::unique_ptr<Operation> operation,
                                                           const Activity& activity) {
  Completions before;
  for (const int gpu : others) before.push_back(call.mark(call.default_stream(call.healthy(gpu))));
  auto end = call.queue(call.default_stream(call.gpu()), std::move(operation), activity, before);
  for (const int gpu : others) call.mark(call.default_stream(call.gpu(gpu)), {end});
  return end;
}

void wait_for(Call& call, const std::shared_ptr<const Completion>& end, int gpu) {
  call.wait({end});
  call.healthy(gpu);
}

int home_of(const Region& region) { return region.on_device() ? region.allocation->gpu : on_host; }

// As CUDA describes them: one row has no pitch.
cudaPitchedPtr pitched(const Region& region) {
  if (region.rows == 1) return {region.row(0), 0, 0, 0};
  return {region.row(0), region.pitch, region.width,
          region.slices == 1 ? region.rows : region.slice_pitch / region.pitch};
}

// The two ends of a copy that has been checked.
struct Ends {
  Region to;
  Region from;
  cudaMemcpyKind kind;
};

Work work_of(Call& call, const Ends& ends, bool asynchronous) {
  const bool by_library =
      call.thread().library_call != nullptr && !library_of(call.name()).copies_like_the_program;
  const auto& [to, from, kind] = ends;
  const cudaMemcpy3DParms parameters{nullptr,
                                     {},
                                     pitched(from),
                                     nullptr,
                                     {},
                                     pitched(to),
                                     {to.width, to.rows / to.slices, to.slices},
                                     kind};
  return {[ends, by_library, &topology = call.sim().topology] {
            return std::make_unique<Copy>(topology, ends.to, ends.from, by_library);
          },
          {.kind = Activity::Kind::copy,
           .pageable = to.pageable() || from.pageable(),
           .asynchronous = asynchronous},
          CopyNode{parameters, home_of(to), home_of(from)}};
}

void queue_copy(Call& call, const Ends& ends, StreamIfAsync stream) {
  Stream& in = call.stream(stream.value_or(nullptr));
  const int gpu = in.gpu;
  const auto& [to, from, kind] = ends;
  Work work = work_of(call, ends, stream.has_value());
  if (!stream) forbid_in_captured_stream(call, in, "Use the call's Async form.");
  // A node touches even pageable memory only when it runs.
  if (capture_of(call, in) != nullptr) return call.queue_or_capture(in, std::move(work));

  const Activity& activity = work.activity;
  const double staging = call.sim().cost.staging_seconds(to.bytes());
  auto operation = work.recipe();
  const bool staged = from.pageable() && !to.on_the_host();
  if (staged) {
    if (!stream) wait_for(call, call.mark(in), gpu);
    call.spend(staging, " stages pageable memory");
    static_cast<Copy&>(*operation).stage();
  }

  const bool between_gpus = to.on_device() && from.on_device() && home_of(to) != home_of(from);
  const bool alone = stream || (between_gpus && !call.rules().default_streams_of_peers_join);
  const std::set<int> others = alone ? std::set<int>{} : other_gpus(call, {&to, &from});
  const auto end = stream ? call.queue(in, std::move(operation), activity)
                          : queue_in_default_streams(call, others, std::move(operation), activity);

  const bool returns_early = stream ? !to.pageable() && !(to.on_the_host() && from.on_the_host())
                                    : to.on_device() && (staged || from.on_device());
  const bool must_finish = (staged && call.rules().pageable_copies_finish) ||
                           (!stream && between_gpus && call.rules().copies_between_gpus_finish);
  if (returns_early && !must_finish) return;
  wait_for(call, end, gpu);
  for (const int other : others) call.healthy(other);
  if (to.pageable() && !from.on_the_host()) call.spend(staging, " stages pageable memory");
}

void require_kind(cudaMemcpyKind kind) {
  require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection, "There is no such direction.");
}

Ends checked_copy(Call& call, Rows to, Rows from, Extent extent, cudaMemcpyKind kind) {
  require(extent.width <= to.pitch && extent.width <= from.pitch,
          extent.rows > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue,
          "A row is wider than its pitch. Both are counted in bytes.");

  const Region target = locate(call, to, extent, "write");
  const Region source = locate(call, from, extent, "read");
  check_for_held_result(call, source);
  show_to_checks(call, {kind, target.allocation, source.allocation});
  // Hardware objects only where pageable memory is said to be on a device.
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  require(!(to_device && target.pageable()) && !(from_device && source.pageable()),
          cudaErrorInvalidValue, "The direction does not match the pointers.");
  note_write_by_host(call, target, [&](auto initial) {
    return !source.on_the_host() || std::memcmp(source.row(0), initial.data(), initial.size()) != 0;
  });
  return {target, source, kind};
}

Region checked_fill(Call& call, Rows to, Pattern pattern, Extent extent) {
  require(extent.width <= to.pitch, cudaErrorInvalidValue, "A row is wider than its pitch.");
  const Region target = locate(call, to, extent, "write");
  require(!target.pageable(), cudaErrorInvalidValue,
          "The pointer is to pageable host memory. Use memset for it.");
  note_write_by_host(call, target, [pattern](auto initial) {
    std::size_t offset = 0;
    return std::ranges::any_of(initial,
                               [&](std::byte byte) { return byte != pattern.at(offset++); });
  });
  return target;
}

// A node has no third dimension, so it shows the rows of all slices as one.
Work work_of(const Region& to, Pattern pattern, bool asynchronous) {
  const cudaMemsetParams parameters{
      to.row(0), to.pitch, pattern.value, pattern.bytes, to.width / pattern.bytes, to.rows};
  return {[to, pattern] { return std::make_unique<Fill>(to, pattern); },
          {.kind = Activity::Kind::fill, .asynchronous = asynchronous},
          FillNode{parameters, home_of(to)}};
}

}  // namespace

void copy(Call& call, Rows to, Rows from, Extent extent, cudaMemcpyKind kind,
          StreamIfAsync stream) {
  call.stream(stream.value_or(nullptr));
  require_kind(kind);
  if (!extent.is_empty()) queue_copy(call, checked_copy(call, to, from, extent, kind), stream);
}

Work copy_work(Call& call, Rows to, Rows from, Extent extent, cudaMemcpyKind kind) {
  require_kind(kind);
  require(!extent.is_empty(), cudaErrorInvalidValue, "A memcpy node must copy at least one byte.");
  const Ends ends = checked_copy(call, to, from, extent, kind);
  for (Allocation* allocation : {ends.to.allocation, ends.from.allocation}) {
    if (allocation != nullptr) allocation->in_a_graph = true;
  }
  return work_of(call, ends, /*asynchronous=*/true);
}

Work fill_work(Call& call, Rows to, Pattern pattern, Extent extent) {
  const Region target = checked_fill(call, to, pattern, extent);
  target.allocation->in_a_graph = true;
  return work_of(target, pattern, /*asynchronous=*/true);
}

void copy_between_gpus(Call& call, Rows to, int to_gpu, Rows from, int from_gpu, Extent extent,
                       StreamIfAsync stream) {
  const int in_gpu = call.find_stream(stream.value_or(nullptr)).gpu;
  std::set<int> others{call.open(to_gpu).number, call.open(from_gpu).number};
  others.erase(in_gpu);
  if (extent.is_empty()) return;
  const Region target = locate(call, to, extent, "write");
  const Region source = locate(call, from, extent, "read");
  show_to_checks(
      call, {cudaMemcpyDeviceToDevice, target.allocation, source.allocation, to_gpu, from_gpu});
  require(!target.pageable() && !source.pageable(), cudaErrorInvalidValue,
          "Both ends must be device memory.");
  note_write_by_host(call, target, [](auto /*initial*/) { return true; });
  if (stream) {
    forbid_in_captured_stream(call, call.stream(*stream),
                              "Use cudaMemcpyAsync or cudaMemcpy3DAsync, which infer the GPUs from "
                              "the pointers (unified virtual addressing).");
    return queue_copy(call, {target, source, cudaMemcpyDeviceToDevice}, stream);
  }

  // CUDA's header says that it waits for all work of these GPUs, but hardware does not.
  queue_in_default_streams(
      call, others,
      std::make_unique<Copy>(call.sim().topology, target, source, /*by_library=*/false),
      {.kind = Activity::Kind::copy});
}

void fill(Call& call, Rows to, int value, Extent extent, StreamIfAsync stream) {
  Stream& in = call.stream(stream.value_or(nullptr));
  if (extent.is_empty()) return;
  const Pattern pattern{static_cast<unsigned char>(value)};
  const Region target = checked_fill(call, to, pattern, extent);
  Work work = work_of(target, pattern, stream.has_value());
  if (stream) return call.queue_or_capture(in, std::move(work));
  forbid_in_captured_stream(call, in, "Use the call's Async form.");
  const std::set<int> others =
      call.rules().default_streams_of_peers_join ? other_gpus(call, {&target}) : std::set<int>{};
  const auto end = queue_in_default_streams(call, others, work.recipe(), work.activity);
  if (!target.on_device()) wait_for(call, end, in.gpu);
}

cudaError_t copy_library_rows(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t width, std::size_t rows,
                              cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, rows, cudaMemcpyDefault, stream);
}

}  // namespace manygpu::sim
