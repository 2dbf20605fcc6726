// The command line that all lessons share. It needs no CUDA.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "common/flags.h"
#include "common/range.h"

namespace manygpu {

// A lesson's description of itself.
struct Lesson {
  const char* name;
  const char* summary;
  const char* size_means;
  size_t default_size;
  size_t default_repeat;
  Words variants = {};
  size_t max_size = size_t{1} << 48;  // beyond any memory, yet safe to multiply by a few bytes
  const char* launcher = "";          // what starts two ranks, if they are processes
};

struct Options {
  std::string lesson;
  std::vector<int> devices;  // the GPU of each rank
  size_t gpus = 0;           // the value of --gpus, or 0
  size_t size = 0;
  bool size_is_given = false;
  size_t repeat = 0;
  std::string variant;  // empty unless one was asked for
  bool json = false;

  int ranks() const { return static_cast<int>(devices.size()); }
  bool runs(const std::string& name) const { return variant.empty() || variant == name; }
};

inline bool read_devices(const std::string& list, std::vector<int>* devices) {
  devices->clear();
  for (const std::string& item : split_list(list)) {
    const std::optional<size_t> device = parse_count(item);
    if (!device || *device > 9999) return false;
    devices->push_back(static_cast<int>(*device));
  }
  return devices->size() <= kMaxRanks;
}

// Reads the common flags, and the lesson's own `flags`.
inline Options read_options(const Lesson& lesson, const Words& words, Flags flags = {}) {
  Options options;
  options.lesson = lesson.name;
  options.size = lesson.default_size;
  options.repeat = lesson.default_repeat;
  bool help = false;

  flags.add_count("--gpus", "ranks, assigned to the GPUs round-robin (default one per GPU)",
                  &options.gpus, 1, kMaxRanks);
  flags.add("--devices", "LIST", "the GPU of each rank, such as 0,2,2",
            text("1 to %d GPU numbers separated by commas", kMaxRanks),
            [&](const std::string& list) { return read_devices(list, &options.devices); });
  flags.add_count("--size", lesson.size_means, &options.size, 1, lesson.max_size);
  flags.add_count("--repeat", "timed runs after a warm-up; reports the median", &options.repeat, 1,
                  10'000'000);
  if (lesson.variants.empty()) {
    flags.add("--variant", "NAME", "this lesson has none", "nothing in a lesson with no variants",
              [](const std::string&) { return false; });
  } else {
    flags.add_choice("--variant", "one way alone", &options.variant, lesson.variants);
  }
  flags.add_switch("--json", "print one JSON object", &options.json);
  flags.add_switch("--help", "print this", &help);
  options.size = 0;
  flags.read(words);
  options.size_is_given = options.size != 0;
  if (!options.size_is_given) options.size = lesson.default_size;

  if (help) {
    std::printf("usage: %s [flags]\n\n%s\n\n%s\nCounts may be written as 64M or 1e6.\n",
                lesson.name, lesson.summary, flags.help().c_str());
    std::printf("example: %s%s --gpus 2 --size %zu\n", lesson.launcher, lesson.name,
                lesson.default_size / 4);
    std::exit(kPassed);
  }
  if (options.gpus != 0 && !options.devices.empty() && options.gpus != options.devices.size()) {
    stop(kBadInput, "--gpus asks for %zu ranks, but --devices lists %d", options.gpus,
         options.ranks());
  }
  return options;
}

// The GPU of each rank, on a machine with `visible` GPUs.
inline std::vector<int> deal_ranks(const Options& options, int visible) {
  for (const int device : options.devices) {
    if (device >= visible) {
      stop(kBadInput, "GPU %d does not exist: the last visible one is GPU %d", device, visible - 1);
    }
  }
  if (!options.devices.empty()) return options.devices;
  std::vector<int> devices(options.gpus != 0 ? options.gpus : std::min(visible, kMaxRanks));
  for (size_t rank = 0; rank < devices.size(); ++rank) {
    devices[rank] = static_cast<int>(rank) % visible;
  }
  return devices;
}

}  // namespace manygpu
