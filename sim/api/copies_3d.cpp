// The CUDA API: 3D copies and fills.
#include "api/call.hpp"
#include "api/copying.hpp"

using namespace manygpu::sim;

namespace {

// A pitch or a height of 0 is not used, and so stands for that of the extent.
Rows rows_in(const cudaPitchedPtr& box, cudaPos at, cudaExtent extent, cudaError_t if_too_small) {
  const bool has_rows = extent.height > 1 || extent.depth > 1;
  require(!has_rows || extent.width <= box.pitch, if_too_small,
          "A row is wider than its pitch. Both are counted in bytes.");
  require(extent.depth == 1 || extent.height <= box.ysize, if_too_small,
          "The extent is higher than a slice, whose height is the pitched pointer's ysize.");
  const std::size_t pitch = box.pitch != 0 ? box.pitch : at.x + extent.width;
  const std::size_t height = box.ysize != 0 ? box.ysize : at.y + extent.height;
  require(at.x <= pitch && extent.width <= pitch - at.x && at.y <= height &&
              extent.height <= height - at.y,
          cudaErrorInvalidValue,
          "The extent goes beyond the pitch or the ysize of a pitched pointer.");
  require(box.ptr != nullptr, cudaErrorInvalidValue, "A pointer is null.");
  return {pointer_to(address_of(box.ptr) + (at.z * height + at.y) * pitch + at.x), pitch,
          height * pitch};
}

Extent extent_of(cudaExtent extent) {
  std::size_t rows = 0;
  require(!__builtin_mul_overflow(extent.height, extent.depth, &rows), cudaErrorInvalidValue,
          "The size overflows. Was it negative?");
  return {extent.width, rows, extent.depth};
}

// For the parameters of ordinary and of peer copies, whose members have the same names.
template <class Parameters>
Boxes boxes_in(const Parameters& copy) {
  if (copy.srcArray != nullptr || copy.dstArray != nullptr) {
    throw Failure{cudaErrorInvalidValue,
                  "srcArray or dstArray is not null. Start from zeroed parameters."};
  }
  const Extent extent = extent_of(copy.extent);
  if (extent.is_empty()) return {{}, {}, extent};
  return {rows_in(copy.dstPtr, copy.dstPos, copy.extent, cudaErrorInvalidPitchValue),
          rows_in(copy.srcPtr, copy.srcPos, copy.extent, cudaErrorInvalidPitchValue), extent};
}

cudaError_t copy_box(const char* name, const cudaMemcpy3DParms* parameters, StreamIfAsync stream) {
  return api(name, [&](Call& call) {
    const Boxes boxes = boxes_in(given(parameters));
    copy(call, boxes.to, boxes.from, boxes.extent, parameters->kind, stream);
  });
}

cudaError_t copy_box(const char* name, const cudaMemcpy3DPeerParms* parameters,
                     StreamIfAsync stream) {
  return api(name, [&](Call& call) {
    const Boxes boxes = boxes_in(given(parameters));
    copy_between_gpus(call, boxes.to, parameters->dstDevice, boxes.from, parameters->srcDevice,
                      boxes.extent, stream);
  });
}

cudaError_t fill_box(const char* name, cudaPitchedPtr to, int value, cudaExtent size,
                     StreamIfAsync stream) {
  return api(name, [&](Call& call) {
    const Extent extent = extent_of(size);
    if (extent.rows == 1) to.pitch = 0;
    const Rows rows = extent.is_empty() ? Rows{} : rows_in(to, {}, size, cudaErrorInvalidValue);
    fill(call, rows, value, extent, stream);
  });
}

}  // namespace

Boxes manygpu::sim::boxes_of(const cudaMemcpy3DParms& parameters) { return boxes_in(parameters); }

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
  return copy_box(__func__, parameters, std::nullopt);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return copy_box(__func__, parameters, stream);
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* parameters) {
  return copy_box(__func__, parameters, std::nullopt);
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* parameters, cudaStream_t stream) {
  return copy_box(__func__, parameters, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill_box(__func__, to, value, extent, std::nullopt);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill_box(__func__, to, value, extent, stream);
}
