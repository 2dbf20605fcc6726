#include "checks/warps.hpp"

#include <array>
#include <cinttypes>
#include <cstdio>

#include "support/text.hpp"

namespace manygpu::sim {
namespace {

constexpr const char* undefined_value =
    "The value is undefined, and the simulator gives NaN or a huge integer. That does no harm if "
    "it is never used. Otherwise let ";
constexpr const char* neutral_value =
    ", with a neutral value such as 0 in the lanes that have no data.";

constexpr const char* exact_mask =
    "In HIP a mask must name exactly the lanes that make the call, and ROCm stops the kernel "
    "otherwise, unless NDEBUG is defined. ";

std::string mask_text(LaneMask mask, WarpShape shape) {
  std::array<char, sizeof "0x0123456789abcdef"> digits{};
  const int width = shape.lanes() == WarpShape::most_lanes ? 16 : 8;
  std::snprintf(digits.data(), digits.size(), "0x%0*" PRIx64, width, mask & shape.all_lanes());
  return digits.data();
}

}  // namespace

void report_caller_outside_mask(Findings& findings, const Side& side, unsigned lane, LaneMask mask,
                                WarpShape shape) {
  const bool is_cudas = lane >= WarpShape::cuda_lanes && mask == WarpShape().all_lanes();
  findings.report_mistake(
      {"warp-mask",
       text("the caller, lane ", lane, ", is not in its own mask ", mask_text(mask, shape)),
       is_cudas ? "That mask names 32 lanes, and a warp of this GPU has 64. Write ~0ull for all "
                  "lanes, and use warpSize wherever the code assumes 32."
                : "Each lane that calls a warp function must have its own bit set in the mask. "
                  "Correct the mask, or keep the other lanes out of the call with an `if`.",
       {side}});
}

void warn_of_absent_lane(Findings& findings, const Side& side, unsigned lane, LaneMask mask,
                         WarpShape shape) {
  const bool in_mask = (mask >> lane & 1) != 0;
  findings.warn_once({"absent-lane",
                      text("a shuffle reads lane ", lane, ", which ",
                           in_mask ? "has ended or does not exist"
                                   : "is not in its mask " + mask_text(mask, shape)),
                      text(undefined_value,
                           in_mask ? "whole warps run up to here"
                                   : text("all ", shape.lanes(), " lanes take part"),
                           neutral_value),
                      {side}});
}

void warn_of_inactive_lane(Findings& findings, const Side& side, unsigned lane, bool gives_zero) {
  findings.warn_once(
      {"absent-lane",
       text("a shuffle reads lane ", lane,
            ", which does not make this call, has ended or does not exist"),
       text(gives_zero ? "AMD's GPUs give 0 for such a lane, and so does the simulator. That suits "
                         "a sum, but HIP does not guarantee it. To be portable, let "
                       : undefined_value,
            "whole warps make the call", neutral_value),
       {side}});
}

void report_mask_of_absent_lane(Findings& findings, const Side& side, unsigned lane, LaneMask mask,
                                WarpShape shape) {
  findings.report_mistake({"warp-mask",
                           text("the mask ", mask_text(mask, shape), " names lane ", lane,
                                ", which has ended or does not exist"),
                           text(exact_mask, "Pass __activemask(), or use the form without a mask."),
                           {side}});
}

void report_mask_across_calls(Findings& findings, const Side& one, const Side& other) {
  findings.report_mistake({"warp-mask",
                           "the lanes of one mask make different calls",
                           text(exact_mask, "Move the call out of the branch."),
                           {one, other}});
}

}  // namespace manygpu::sim
