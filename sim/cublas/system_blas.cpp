#include "system_blas.hpp"

#include <dlfcn.h>

#include <climits>
#include <cstdlib>
#include <optional>
#include <string>

#include "library/job.hpp"

namespace manygpu::cublas {
namespace {

// OpenBLAS starts a thread for each core as it is loaded, and the simulator would take those for
// the program's. Only the environment can stop that, which is why the BLAS is not simply linked.
void* load_without_threads() {
  constexpr const char* variable = "OPENBLAS_NUM_THREADS";
  std::optional<std::string> before;
  if (const char* value = std::getenv(variable)) before = value;
  setenv(variable, "1", /*replace=*/1);
  void* library = dlopen(MANYGPU_BLAS_NAME, RTLD_NOW);
  if (library == nullptr) library = dlopen(MANYGPU_BLAS_FOLDER "/" MANYGPU_BLAS_NAME, RTLD_NOW);
  before ? setenv(variable, before->c_str(), /*replace=*/1) : unsetenv(variable);
  return library;
}

// The first call comes as this library is loaded, before the program has threads.
void* system_library() {
  static void* const library = load_without_threads();
  return library;
}

void* system_symbol(const std::string& name) {
  return system_library() != nullptr ? dlsym(system_library(), name.c_str()) : nullptr;
}

// A BLAS can have threads all the same: if the program links it too, or if it uses OpenMP.
class ThreadCount {
 public:
  ThreadCount(const char* getter, const char* setter)
      : get_(reinterpret_cast<int (*)()>(as_the_blas_sees(getter))),
        set_(reinterpret_cast<void (*)(int)>(as_the_blas_sees(setter))) {}

  int get() const { return get_ != nullptr ? get_() : 1; }
  void set(int count) const {
    if (count != get()) set_(count);
  }

 private:
  // The program's OpenMP runtime comes before the one that the BLAS was linked with.
  static void* as_the_blas_sees(const char* name) {
    void* const own = system_symbol(name);
    void* const programs = own != nullptr ? dlsym(RTLD_DEFAULT, name) : nullptr;
    return programs != nullptr ? programs : own;
  }

  int (*get_)();
  void (*set_)(int);
};

const ThreadCount openmp_threads("omp_get_max_threads", "omp_set_num_threads");
const ThreadCount openblas_threads("openblas_get_num_threads", "openblas_set_num_threads");

}  // namespace

Symbol::Symbol(const char* precision, const char* routine)
    : address_(system_symbol(text("cblas_", precision, routine))) {}

void require_system_blas() {
  if (blas<float>.gemm != nullptr) return;
  sim::give_up("The simulator's cuBLAS needs " MANYGPU_BLAS_NAME
               ", which cannot be loaded. Install that BLAS again, or rebuild the simulator.");
}

int narrow(Index number) {
  if (number > INT_MAX || number < -INT_MAX) throw TooLargeForBlas{};
  return static_cast<int>(number);
}

// Setting OpenBLAS's count can set OpenMP's too, so that one is read first and restored last.
OneThread::OneThread()
    : openmp_threads_(openmp_threads.get()), own_threads_(openblas_threads.get()) {
  openblas_threads.set(1);
  openmp_threads.set(1);
}

OneThread::~OneThread() {
  openblas_threads.set(own_threads_);
  openmp_threads.set(openmp_threads_);
}

}  // namespace manygpu::cublas
