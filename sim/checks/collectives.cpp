#include "checks/collectives.hpp"

#include "support/text.hpp"

namespace manygpu::sim {
namespace {

constexpr const char* collective_kind = "block-collective";

std::string shape_text(dim3 shape) {
  if (shape.z > 1) return text(shape.x, " x ", shape.y, " x ", shape.z);
  return shape.y > 1 ? text(shape.x, " x ", shape.y) : text(shape.x);
}

// A collective sees only the dimensions that it declares. The last of those may be shorter in the
// block, as long as no thread that it needs is missing.
bool fits_block(const abi::BlockCollective& collective, dim3 block, uint3 thread) {
  const dim3 shape = collective.shape;
  const dim3 seen(block.x, shape.y > 1 ? block.y : 1, shape.z > 1 ? block.z : 1);
  const bool rows_match = seen.y * seen.z == 1 || seen.x == shape.x;
  const bool planes_match = seen.z == 1 || seen.y == shape.y;
  const bool has_rank = thread.x < shape.x && (shape.y == 1 || thread.y < shape.y) &&
                        (shape.z == 1 || thread.z < shape.z);
  return rows_match && planes_match && has_rank &&
         static_cast<int>(seen.x * seen.y * seen.z) >= collective.needed_threads;
}

}  // namespace

std::optional<Finding> find_misfit(const abi::BlockCollective& collective, dim3 block, uint3 thread,
                                   bool storage_is_local) {
  if (!fits_block(collective, block, thread)) {
    return Finding{collective_kind,
                   text(collective.name, " is declared for ", shape_text(collective.shape),
                        " threads, and runs in a block of ", shape_text(block)),
                   "Its template arguments must give the block's size in each dimension. Use the "
                   "same constants there and in the launch."};
  }
  if (!storage_is_local) return std::nullopt;
  return Finding{collective_kind,
                 text("the TempStorage of ", collective.name, " is a local variable"),
                 "The threads exchange their values through it, and each has its own copy of a "
                 "local variable. Declare it __shared__."};
}

void warn_of_lane_missing_from_reduction(Findings& findings, const Side& side, unsigned lane) {
  findings.warn_once(
      {"absent-lane",
       text("a CUB reduction needs lane ", lane, ", which has ended or does not exist"),
       "The result is undefined, and the simulator gives NaN or a huge integer. Let every thread "
       "make the call, with a neutral value such as 0 where it has no data, or pass the number of "
       "valid threads.",
       {side}});
}

}  // namespace manygpu::sim
