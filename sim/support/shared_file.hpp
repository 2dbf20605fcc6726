// Memory that processes share. It has no name, so it goes with its last user however that ends, and
// no other job can come across it.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace manygpu::sim {

class SharedFile {
 public:
  static std::unique_ptr<SharedFile> create(std::size_t bytes);
  // Null unless that process has such a file open, under that number.
  static std::unique_ptr<SharedFile> open(int process, int number);
  static bool is_held(int process, int number);

  explicit SharedFile(int number) : number_(number) {}
  ~SharedFile();
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;

  int number() const { return number_; }
  std::size_t size() const;
  void resize(std::size_t bytes) const;

  // Over whatever is at `place`, unless that is null. The mapping outlives this object.
  std::byte* map(std::byte* place, std::size_t bytes) const;

  void write(std::size_t offset, std::string_view bytes) const;
  std::string read(std::size_t offset, std::size_t bytes) const;

 private:
  int number_;
};

}  // namespace manygpu::sim
