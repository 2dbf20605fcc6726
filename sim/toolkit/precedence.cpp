#include "toolkit/precedence.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <vector>

#include "library/job.hpp"
#include "library/text.hpp"
#include "toolkit/modules.hpp"

namespace manygpu::toolkit {
namespace {

namespace fs = std::filesystem;
using sim::text;

// Set across the new start, to the program's own LD_PRELOAD.
constexpr const char* own_preload = "MANYGPU_OWN_PRELOAD";

fs::path simulator() { return file_of(reinterpret_cast<const void*>(&sim::give_up)); }
fs::path mpi_layer() { return simulator().replace_filename("libmanygpu_mpi.so"); }

bool comes_from(const fs::path& library, const char* function) {
  return fs::path(file_of(global_function(function))).filename() == library.filename();
}

// A function of each library that the simulator stands in front of.
bool simulator_is_in_front() {
  constexpr std::array functions = {"pthread_create", "__cxa_guard_acquire", "GOMP_parallel",
                                    "ompt_start_tool"};
  return std::all_of(functions.begin(), functions.end(),
                     [](const char* function) { return comes_from(simulator(), function); });
}

bool lacks_mpi_layer() {
  return global_function("PMPI_Init") != nullptr && !comes_from(mpi_layer(), "MPI_Init");
}

std::string obstacle_to_mpi_layer() {
  // The layer would see half of each message.
  if (loaded_modules().front().mentions("PMPI_"))
    return "The program calls PMPI_ functions itself.";
  void* const layer = dlopen(mpi_layer().c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (layer == nullptr) return "The simulator was built without MPI.";
  const bool fits = dlsym(layer, "PMPI_Init") == global_function("PMPI_Init");
  dlclose(layer);
  return fits ? "" : "The simulator was built for another MPI library.";
}

// LD_PRELOAD cannot hold a space or a colon. Such a folder is reached through a descriptor.
std::string preloadable(const fs::path& library) {
  const fs::path folder = fs::canonical(library.parent_path());
  if (folder.string().find_first_of(" :") == std::string::npos) return folder / library.filename();
  const int descriptor = open(folder.c_str(), O_PATH);
  return text("/proc/", getpid(), "/fd/", descriptor, "/", library.filename().string());
}

[[noreturn]] void restart_with(const std::vector<fs::path>& libraries, char** arguments) {
  const char* const inherited = std::getenv("LD_PRELOAD");
  std::string preload = inherited != nullptr ? inherited : "";
  setenv(own_preload, preload.c_str(), /*replace=*/1);
  for (const fs::path& library : libraries) preload += text(" ", preloadable(library));
  setenv("LD_PRELOAD", preload.c_str(), /*replace=*/1);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  execv(reinterpret_cast<const char*>(getauxval(AT_EXECFN)), arguments);
  sim::reject_input(text("the simulator cannot restart the program: ", std::strerror(errno)));
}

// Returns false if this is the first start. Programs that this one runs must not get the simulator.
bool restore_environment() {
  const char* const preload = std::getenv(own_preload);
  if (preload == nullptr) return false;
  if (*preload == '\0') {
    unsetenv("LD_PRELOAD");
  } else {
    setenv("LD_PRELOAD", preload, /*replace=*/1);
  }
  unsetenv(own_preload);
  return true;
}

}  // namespace

void take_precedence(char** arguments) {
  if (restore_environment()) return;
  std::vector<fs::path> libraries;
  if (!simulator_is_in_front()) libraries.push_back(simulator());
  if (lacks_mpi_layer() && obstacle_to_mpi_layer().empty()) libraries.push_back(mpi_layer());
  if (!libraries.empty()) restart_with(libraries, arguments);
}

std::string obstacle_to_checking_mpi() {
  if (!lacks_mpi_layer()) return "";
  const std::string obstacle = obstacle_to_mpi_layer();
  return obstacle.empty() ? "Another library is loaded before the simulator's." : obstacle;
}

}  // namespace manygpu::toolkit
