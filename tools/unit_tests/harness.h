// Unit tests judge each exercise of a lesson by itself, on the simulator. A file of them has:
//
//   #include "tools/unit_tests/harness.h"
//   #define STUB_1 return ...;   // takes the place of exercise 1 while another one is tested
//   #define ENTER_2 ...          // runs before the student's statements of exercise 2
//   #include LESSON_FILE         // the student's program
//   UNIT_TEST(2) { ... }         // calls the function of exercise 2, and says what it expects
//
// The runner builds them into the student's program. With MANYGPU_UNIT_TEST=2 in the environment,
// that test runs in place of main. docs/checks.md says more.
#pragma once

#include <manygpu/report.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#ifdef __HIP__
#include "support/hip/lesson.h"
#else
#include "common/lesson.h"
#endif

namespace unit {

using manygpu::text;

inline int tested_exercise = 0;
inline std::map<int, void (*)()> tests;

// Kernels ask too, so the simulator must not see this read of host memory.
[[gnu::no_sanitize_thread]] inline bool stubbed(int exercise) {
  return tested_exercise != 0 && exercise != tested_exercise;
}

// To see what one block or thread does by itself, a test names it here, and has the others leave:
// #define ENTER_1 if (unit::sits_out(blockIdx.x, threadIdx.x)) return
inline int lone_block = -1, lone_thread = -1;

[[gnu::no_sanitize_thread]] inline bool sits_out(int block, int thread) {
  return (lone_block >= 0 && block != lone_block) || (lone_thread >= 0 && thread != lone_thread);
}

// `fact` is what was seen, and `advice` what to do about it. Without advice, the student reads the
// test's "if_wrong" from check.json.
[[noreturn, gnu::noinline]] inline void fail(const std::string& fact, const std::string& advice) {
  std::printf("\nunit test failed: %s\n", fact.c_str());
  if (!advice.empty()) std::printf("unit test advice: %s\n", advice.c_str());
  std::fflush(stdout);
  std::_Exit(manygpu::kFailed);
}

inline void expect(bool condition, const std::string& fact, const std::string& advice = "") {
  if (!condition) fail(fact, advice);
}

// `what` starts a sentence, as in "With n = 5, the sum". `margin` is relative.
inline void expect_value(const std::string& what, double value, double expected, double margin = 0,
                         const std::string& advice = "") {
  if (std::fabs(value - expected) <= margin * std::fabs(expected)) return;
  fail(text("%s is %.10g, but should be %.10g.", what.c_str(), value, expected), advice);
}

// Element i of `values` must be expected(i). `name` is the array's, as in "With n = 5, c".
template <typename T, typename Expected>
void expect_elements(const std::string& name, const std::vector<T>& values,
                     const Expected& expected, double margin = 0, const std::string& advice = "") {
  for (size_t i = 0; i < values.size(); ++i) {
    const double value = values[i], wanted = expected(i);
    if (value == wanted) continue;
    expect_value(text("%s[%zu]", name.c_str(), i), value, wanted, margin, advice);
  }
}

template <typename T>
double sum_of(const std::vector<T>& terms) {
  return std::accumulate(terms.begin(), terms.end(), 0.0);
}

// The elements of the vector adds.
inline float a_at(size_t i) { return static_cast<float>(i); }
inline float b_at(size_t i) { return static_cast<float>(i % 7) + 0.5f; }
inline float c_at(size_t i) { return a_at(i) + b_at(i); }

// All simulated GPUs, last to first, so that no rank has its GPU's number by chance.
inline std::vector<int> gpus() {
  std::vector<int> devices;
  for (int device = manygpu::require_gpus(); device-- > 0;) devices.push_back(device);
  return devices;
}

#ifndef __HIP__  // The rest of the helpers are in CUDA.

inline void finish_all_gpus() { manygpu::synchronize(gpus()); }

// What an address is: its `type` and its `device`.
inline cudaPointerAttributes attributes_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  CHECK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes;
}

// A new array on the current GPU. It has arrived when this returns.
template <typename T>
manygpu::DeviceArray<T> to_gpu(const std::vector<T>& values) {
  manygpu::DeviceArray<T> array(values.size());
  CHECK(cudaMemcpy(array.data(), values.data(), array.bytes(), cudaMemcpyHostToDevice));
  CHECK(cudaDeviceSynchronize());
  return array;
}

// Copies in `stream`, and waits for that stream only. So the simulator names a race if other work
// may still be writing the values.
template <typename T>
std::vector<T> from_gpu(const T* values, size_t count, cudaStream_t stream = nullptr) {
  std::vector<T> copy(count);
  CHECK(cudaMemcpyAsync(copy.data(), values, count * sizeof(T), cudaMemcpyDefault, stream));
  CHECK(cudaStreamSynchronize(stream));
  return copy;
}

// A cooperative launch.
template <typename... Arguments>
void start_grid(void (*kernel)(Arguments...), int blocks, int threads, cudaStream_t stream,
                Arguments... arguments) {
  void* addresses[] = {static_cast<void*>(&arguments)...};
  CHECK(cudaLaunchCooperativeKernel(kernel, blocks, threads, addresses, 0, stream));
}

// Makes a call, and knows how it drove the GPUs. Figures are those of a range in docs/report.md;
// bytes and times are there once the work has finished.
class Watched {
 public:
  template <typename Call>
  explicit Watched(const Call& call) : range_(text("unit test %d", ++count)) {
    const manygpu::NvtxRange range(range_.c_str());
    call();
  }

  // Such as "total/kernels" or "host/waits".
  double figure(const std::string& path) const {
    const double value =
        manygpu::sim::read_report_figure(("ranges/" + range_ + "/" + path).c_str());
    expect(!std::isnan(value), "The simulator's report has no figure " + path + ".");
    return value;
  }
  double on_gpu(int device, const char* field) const {
    return figure(text("gpus/%d/%s", device, field));
  }

  void expect_no_waits() const {
    const double waits = figure("host/waits");
    expect(waits == 0,
           text("The host waited for a GPU %s, but it must not wait here.",
                waits == 1 ? "once" : text("%.0f times", waits).c_str()),
           "While the host waits, it cannot queue more work. Let a stream wait for an event "
           "instead. cudaMemcpy and cudaFree make the host wait too.");
  }

  void expect_all_finished() const {
    expect(figure("host/unawaited") == 0,
           text("It returned without waiting for %.0f of its kernels and copies.",
                figure("host/unawaited")),
           "Wait for every stream that you have used. cudaDeviceSynchronize waits for the current "
           "GPU only.");
  }

  void expect_no_default_stream() const {
    expect(figure("host/default_stream_calls") == 0, "Some work went into a default stream.",
           "Name the rank's stream in every launch, copy and event record. A call that names no "
           "stream, such as cudaMemcpy, uses the default stream.");
  }

  // Each GPU needs enough work for this to show: some tens of microseconds.
  void expect_gpus_overlap() const {
    expect(figure("total/host_threads") <= 1 || figure("host/locked_waits") == 0,
           "The GPUs ran one after another, since threads hold a lock while their GPUs work.",
           "Only one thread at a time can be in a critical section. Launch and wait outside it.");
    for (const int device : gpus()) {
      expect(on_gpu(device, "busy_seconds") > 0, text("GPU %d had nothing to do.", device));
      expect(on_gpu(device, "parallel_seconds") >= 0.25 * on_gpu(device, "busy_seconds"),
             "The GPUs ran one after another.", "Start work on all GPUs before you wait for any.");
    }
  }

 private:
  static inline int count = 0;
  std::string range_;
};

inline void expect_only_queued(const Watched& call) {
  call.expect_no_waits();
  call.expect_no_default_stream();
}

#endif

}  // namespace unit

#define UNIT_TEST(exercise)                                                 \
  namespace unit {                                                          \
  void test_##exercise();                                                   \
  const bool listed_##exercise = (tests[exercise] = test_##exercise, true); \
  }                                                                         \
  void unit::test_##exercise()

// The linker's --wrap=main starts the program here.
extern "C" int __real_main(int argc, char** argv);
// NOLINTNEXTLINE(misc-definitions-in-headers): a program has one file of unit tests.
extern "C" int __wrap_main(int argc, char** argv) {
  const char* const wish = std::getenv("MANYGPU_UNIT_TEST");
  if (wish == nullptr) return __real_main(argc, argv);
  unit::tested_exercise = static_cast<int>(manygpu::parse_count(wish).value_or(0));
  if (unit::tests.count(unit::tested_exercise) == 0) {
    manygpu::stop(manygpu::kBadInput, "there is no unit test for exercise \"%s\"", wish);
  }
  unit::tests[unit::tested_exercise]();
  std::puts("\nunit test passed");
  return manygpu::kPassed;
}
