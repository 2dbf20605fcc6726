// Each test calls the function of one exercise. harness.h has what a test can use.
#include "tools/unit_tests/harness.h"

// Takes the place of exercise 1 while another exercise is tested. It gives the right answer, but in
// one thread, so it is not a solution.
#define STUB_1                                                                            \
  for (size_t i = 0; blockIdx.x + threadIdx.x == 0 && i < n; ++i) values[i] *= values[i]; \
  return

// Runs before the student's statements, so that a test can watch one thread by itself.
#define ENTER_1 \
  if (unit::sits_out(blockIdx.x, threadIdx.x)) return

#include LESSON_FILE

UNIT_TEST(1) {
  const DeviceArray<float> values = to_gpu(std::vector<float>{3, -2, 5});
  square<<<2, 2>>>(values.data(), values.size());
  const float squares[] = {9, 4, 25};
  expect_elements("values", from_gpu(values.data(), values.size()),
                  [&](size_t i) { return squares[i]; });

  unit::lone_thread = 0;
  square<<<1, 3>>>(values.data(), values.size());
  expect(from_gpu(values.data(), values.size())[1] == 4, "Thread 0 has changed values[1].",
         "Each value has a thread of its own.");
}

// While another exercise is unsolved, only this test gives points, so it checks the technique too.
UNIT_TEST(2) {
  std::vector<Slice> slices;
  for (const int device : gpus()) {
    CHECK(cudaSetDevice(device));
    slices.push_back({device, to_gpu(std::vector<float>(1000, 3))});
  }
  seconds_of("test", [&] { square_on_all(slices); });
  expect_value("The number of kernels that the host has not waited for",
               manygpu::sim::read_report_figure("ranges/test/host/unawaited"), 0);
  expect_value("The number of waits before the last launch",
               manygpu::sim::read_report_figure("ranges/test/host/early_waits"), 0, 0,
               "Launch on all GPUs first, and only then wait for them.");
  for (const Slice& slice : slices) {
    expect_elements(text("On GPU %d, values", slice.device),
                    from_gpu(slice.values.data(), slice.values.size()), [](size_t) { return 9; });
  }
}
