// The CUDA API: advice, prefetches and attachment of managed memory.
#include <algorithm>
#include <span>

#include "api/call.hpp"
#include "api/capturing.hpp"
#include "checks/bounds.hpp"
#include "cost/paging.hpp"
#include "manygpu/hip/coherence.h"
#include "runtime/memory_operations.hpp"

using namespace manygpu::sim;

namespace {

struct ManagedRange {
  Allocation& allocation;
  PageRange range;

  std::span<ManagedPage> pages() const {
    return std::span(allocation.pages).subspan(range.first, range.end - range.first);
  }
};

ManagedRange managed_range(Call& call, const void* pointer, std::size_t bytes) {
  call.gpu();
  const std::uintptr_t address = address_of(pointer);
  Allocation* allocation = call.sim().memory.find(address);
  if (allocation == nullptr || allocation->kind != MemoryKind::managed) {
    throw Failure{cudaErrorInvalidValue, "The pointer is not to managed memory."};
  }
  require(bytes > 0, cudaErrorInvalidValue,
          "The range is empty. Leave the call out for a GPU that has no work.");
  if (call.sim().settings.check) {
    if (allocation->freed)
      report_use_after_free(call.sim().findings, *allocation, call.side("use"));
    if (!allocation->holds(address, bytes)) {
      report_out_of_bounds(call.sim().findings, *allocation, address, bytes, call.side("use"));
    }
  }
  require(!allocation->freed && allocation->holds(address, bytes), cudaErrorInvalidValue,
          "The range does not lie within one allocation.");
  return {*allocation, pages_of(*allocation, address, bytes)};
}

void require_concurrent_access(Call& call) {
  require(call.sim().preset.concurrent_managed_access, cudaErrorInvalidDevice,
          "This needs concurrent managed access, which Windows and WSL lack. Query "
          "cudaDevAttrConcurrentManagedAccess first.");
}

int place_of(Call& call, cudaMemLocation location) {
  require(location.type >= cudaMemLocationTypeDevice &&
              location.type <= cudaMemLocationTypeHostNumaCurrent,
          cudaErrorInvalidValue, "The location has no type.");
  if (location.type != cudaMemLocationTypeDevice) return on_host;
  require_concurrent_access(call);
  return call.gpu(location.id).number;
}

void advise(ManagedPage& page, cudaMemoryAdvise advice, int place) {
  switch (advice) {
    case cudaMemAdviseSetReadMostly:
    case cudaMemAdviseUnsetReadMostly:
      return page.set_read_mostly(advice == cudaMemAdviseSetReadMostly);
    case cudaMemAdviseSetPreferredLocation:
      page.preferred = place;
      return;
    case cudaMemAdviseUnsetPreferredLocation:
      return page.preferred.reset();
    case cudaMemAdviseSetAccessedBy:
      page.accessed_by |= just(place);
      return;
    case cudaMemAdviseUnsetAccessedBy:
      page.accessed_by &= ~just(place);
      return;
  }
  throw Failure{cudaErrorInvalidValue, "There is no such advice."};
}

// The grain is kept for whole allocations only, so a mixed one counts as fine-grained.
void advise_on_grain(Call& call, Allocation& allocation, std::size_t bytes,
                     cudaMemoryAdvise advice) {
  call.sim().scheduler.run_ahead(call.entry(), all_work(call.sim().gpus));
  allocation.coarse_grained = advice == hipMemAdviseSetCoarseGrain &&
                              (allocation.coarse_grained || bytes == allocation.bytes);
}

// The place on which all pages agree, or cudaInvalidDeviceId. The host's id is on_host.
int common_place(std::span<ManagedPage> pages, std::optional<int> ManagedPage::*field) {
  const std::optional<int> first = pages.front().*field;
  const auto agrees = [&](const ManagedPage& page) { return page.*field == first; };
  return std::all_of(pages.begin(), pages.end(), agrees) ? first.value_or(cudaInvalidDeviceId)
                                                         : cudaInvalidDeviceId;
}

int type_of(int place) {
  if (place == cudaInvalidDeviceId) return cudaMemLocationTypeInvalid;
  return place == on_host ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
}

std::vector<int> attribute_of(std::span<ManagedPage> pages, cudaMemRangeAttribute attribute) {
  switch (attribute) {
    case cudaMemRangeAttributeReadMostly:
      return {std::all_of(pages.begin(), pages.end(), std::mem_fn(&ManagedPage::read_mostly))};
    case cudaMemRangeAttributePreferredLocation:
    case cudaMemRangeAttributePreferredLocationId:
      return {common_place(pages, &ManagedPage::preferred)};
    case cudaMemRangeAttributePreferredLocationType:
      return {type_of(common_place(pages, &ManagedPage::preferred))};
    case cudaMemRangeAttributeLastPrefetchLocation:
    case cudaMemRangeAttributeLastPrefetchLocationId:
      return {common_place(pages, &ManagedPage::last_prefetch)};
    case cudaMemRangeAttributeLastPrefetchLocationType:
      return {type_of(common_place(pages, &ManagedPage::last_prefetch))};
    case cudaMemRangeAttributeAccessedBy: {
      Places common = ~Places{0};
      for (const ManagedPage& page : pages) common &= page.accessed_by;
      std::vector<int> places;
      for (int place = on_host; place < max_gpus; ++place) {
        if ((common & just(place)) != 0) places.push_back(place);
      }
      return places;
    }
  }
  throw Failure{cudaErrorInvalidValue, "There is no such attribute."};
}

void get_attribute(const ManagedRange& range, cudaMemRangeAttribute attribute, void* data,
                   std::size_t data_bytes) {
  const std::size_t count = data_bytes / sizeof(int);
  require(count > 0 && data_bytes % sizeof(int) == 0 &&
              (count == 1 || attribute == cudaMemRangeAttributeAccessedBy),
          cudaErrorInvalidValue, "The size does not match the attribute.");
  std::vector<int> values = attribute_of(range.pages(), attribute);
  values.resize(count, cudaInvalidDeviceId);
  std::copy(values.begin(), values.end(), &result(static_cast<int*>(data)));
}

}  // namespace

cudaError_t cudaMemAdvise(const void* pointer, std::size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  return api(__func__, [&](Call& call) {
    const ManagedRange range = managed_range(call, pointer, bytes);
    if (call.rules().has_coarse_grained_memory &&
        (advice == hipMemAdviseSetCoarseGrain || advice == hipMemAdviseUnsetCoarseGrain)) {
      return advise_on_grain(call, range.allocation, bytes, advice);
    }
    const bool takes_place = advice == cudaMemAdviseSetPreferredLocation ||
                             advice == cudaMemAdviseSetAccessedBy ||
                             advice == cudaMemAdviseUnsetAccessedBy;
    const int place = takes_place ? place_of(call, location) : on_host;
    // Queued work would have run by now on hardware, and must not feel advice that came after it.
    call.sim().scheduler.run_ahead(call.entry(), all_work(call.sim().gpus));
    for (ManagedPage& page : range.pages()) advise(page, advice, place);
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, std::size_t bytes, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    require_flags(flags, 0);
    const ManagedRange range = managed_range(call, pointer, bytes);
    require_concurrent_access(call);
    const int place = place_of(call, location);
    call.queue(call.stream(stream),
               std::make_unique<Prefetch>(range.allocation, range.range, place),
               {.kind = Activity::Kind::prefetch,
                .copied = {on_host, place, bytes},
                .asynchronous = true});
    for (ManagedPage& page : range.pages()) page.last_prefetch = place;
  });
}

cudaError_t cudaMemRangeGetAttribute(void* data, std::size_t data_bytes,
                                     cudaMemRangeAttribute attribute, const void* pointer,
                                     std::size_t bytes) {
  return api(__func__, [&](Call& call) {
    get_attribute(managed_range(call, pointer, bytes), attribute, data, data_bytes);
  });
}

cudaError_t cudaMemRangeGetAttributes(void** data, std::size_t* data_bytes,
                                      cudaMemRangeAttribute* attributes, std::size_t count,
                                      const void* pointer, std::size_t bytes) {
  return api(__func__, [&](Call& call) {
    require(data != nullptr && data_bytes != nullptr && attributes != nullptr,
            cudaErrorInvalidValue, "An array is null.");
    const ManagedRange range = managed_range(call, pointer, bytes);
    for (std::size_t i = 0; i < count; ++i)
      get_attribute(range, attributes[i], data[i], data_bytes[i]);
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, std::size_t bytes,
                                     unsigned flags) {
  return api(__func__, [&](Call& call) {
    using Attachment = Allocation::Attachment;
    Allocation& allocation = managed_range(call, pointer, 1).allocation;
    const Stream& in = call.stream(stream);
    forbid_in_captured_stream(call, in);
    require(address_of(pointer) == allocation.base && (bytes == 0 || bytes == allocation.bytes),
            cudaErrorInvalidValue, "Only a whole allocation can be attached.");
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                (flags == cudaMemAttachSingle && !in.is_default()),
            cudaErrorInvalidValue, "These flags cannot be used with this stream.");
    allocation.attached_stream = in.agent;
    allocation.attachment = flags == cudaMemAttachSingle ? Attachment::stream
                            : flags == cudaMemAttachHost ? Attachment::host
                                                         : Attachment::global;
  });
}
