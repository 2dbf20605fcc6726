// Checks that the problem fits in memory before the first large allocation, so that it fails early.
#pragma once

#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include "common/devices.h"
#include "common/text.h"

namespace manygpu {

inline std::vector<std::string> words_of_file(const std::string& path) {
  std::vector<std::string> words;
  if (std::FILE* file = std::fopen(path.c_str(), "r")) {
    for (char word[4096]; std::fscanf(file, "%4095s", word) == 1;) words.emplace_back(word);
    std::fclose(file);
  }
  return words;
}

// The number that follows `key` in a file, or with no key its first word, unless that is "max".
inline double number_in_file(const std::string& path, const std::string& key, double otherwise) {
  const std::vector<std::string> words = words_of_file(path);
  for (size_t i = 0; i < words.size() && words[i] != "max"; ++i) {
    if (key.empty() || (i > 0 && words[i - 1] == key)) return std::stod(words[i]);
  }
  return otherwise;
}

// Linux overcommits memory, so a successful malloc does not mean that it is there. A container or a
// job also has a cgroup, of version 1 or 2, which sets a limit, as may each group above it.
inline double free_host_bytes(const std::string& root = "") {
  double bytes = 1024 * number_in_file(root + "/proc/meminfo", "MemAvailable:", HUGE_VAL);
  for (const std::string& line : words_of_file(root + "/proc/self/cgroup")) {
    const bool v2 = starts_with(line, "0::");
    if (!v2 && line.find(":memory:") == std::string::npos) continue;
    const std::string mount = root + (v2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory");
    const std::string path = line.substr(line.find('/')) + "/";
    for (size_t end = 0; end != std::string::npos; end = path.find('/', end + 1)) {
      const std::string file = mount + path.substr(0, end) + "/memory.";
      double left = number_in_file(file + (v2 ? "max" : "limit_in_bytes"), "", HUGE_VAL) -
                    number_in_file(file + (v2 ? "current" : "usage_in_bytes"), "", 0);
      for (const std::string cache : {"active_file", "inactive_file"}) {  // Linux can drop these.
        if (left < bytes) left += number_in_file(file + "stat", (v2 ? "" : "total_") + cache, 0);
      }
      bytes = std::clamp(left, 0.0, bytes);
    }
  }
  return bytes;
}

inline double free_device_bytes() {
  size_t free = 0, total = 0;
  CHECK(cudaMemGetInfo(&free, &total));
  return static_cast<double>(free);
}

[[noreturn]] inline void out_of_host_memory(double bytes) {
  stop(kBadInput, "not enough host memory: %s needed, %s free. Try a smaller --size or input",
       format_bytes(bytes).c_str(), format_bytes(free_host_bytes()).c_str());
}

[[noreturn]] inline void out_of_device_memory(double bytes) {
  stop(kBadInput, "not enough memory on GPU %d: %s needed, %s free. Try a smaller --size or input",
       current_device(), format_bytes(bytes).c_str(), format_bytes(free_device_bytes()).c_str());
}

// `device_bytes` is the size of the whole problem, which the ranks share evenly.
inline void require_memory(const std::vector<int>& devices, double device_bytes,
                           double host_bytes) {
  for (const int device : devices) {
    const DeviceScope scope(device);
    const double bytes = device_bytes * ranks_on(device, devices) / devices.size();
    if (bytes > free_device_bytes()) out_of_device_memory(bytes);
  }
  if (host_bytes > free_host_bytes()) out_of_host_memory(host_bytes);
}

}  // namespace manygpu
