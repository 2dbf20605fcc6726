#include "support/shared_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "support/exit.hpp"
#include "support/text.hpp"

namespace manygpu::sim {
namespace {

void require_success(bool succeeded) {
  if (succeeded) return;
  exit_with(ExitStatus::failure,
            text("the simulator cannot share memory between processes: ", std::strerror(errno)));
}

std::string path_of(int process, int number) { return text("/proc/", process, "/fd/", number); }

// One call of the system moves at most 2 GiB.
template <class Move>
void in_parts(std::size_t bytes, Move move) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t moved = TEMP_FAILURE_RETRY(move(done));
    require_success(moved > 0);
    done += moved;
  }
}

}  // namespace

std::unique_ptr<SharedFile> SharedFile::create(std::size_t bytes) {
  auto file = std::make_unique<SharedFile>(memfd_create("manygpu", MFD_CLOEXEC));
  require_success(file->number() >= 0);
  file->resize(bytes);
  return file;
}

bool SharedFile::is_held(int process, int number) {
  std::error_code absent;
  return std::filesystem::read_symlink(path_of(process, number), absent)
      .string()
      .starts_with("/memfd:manygpu");
}

std::unique_ptr<SharedFile> SharedFile::open(int process, int number) {
  if (!is_held(process, number)) return nullptr;
  const int opened = ::open(path_of(process, number).c_str(), O_RDWR | O_CLOEXEC);
  require_success(opened >= 0 || errno != EMFILE);
  return opened < 0 ? nullptr : std::make_unique<SharedFile>(opened);
}

SharedFile::~SharedFile() { close(number_); }

std::size_t SharedFile::size() const {
  struct stat status {};
  require_success(fstat(number_, &status) == 0);
  return status.st_size;
}

void SharedFile::resize(std::size_t bytes) const {
  require_success(ftruncate(number_, static_cast<off_t>(bytes)) == 0);
}

std::byte* SharedFile::map(std::byte* place, std::size_t bytes) const {
  void* start = mmap(place, bytes, PROT_READ | PROT_WRITE,
                     MAP_SHARED | (place != nullptr ? MAP_FIXED : 0), number_, 0);
  require_success(start != MAP_FAILED);
  return static_cast<std::byte*>(start);
}

void SharedFile::write(std::size_t offset, std::string_view bytes) const {
  in_parts(bytes.size(), [&](std::size_t done) {
    return pwrite(number_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
  });
}

std::string SharedFile::read(std::size_t offset, std::size_t bytes) const {
  std::string found(bytes, '\0');
  in_parts(bytes, [&](std::size_t done) {
    return pread(number_, &found[done], bytes - done, static_cast<off_t>(offset + done));
  });
  return found;
}

}  // namespace manygpu::sim
