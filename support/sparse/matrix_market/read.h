// Reads a matrix or vectors from a path. A bad file ends the program with kBadInput and the cause.
#pragma once

#include <sys/stat.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string>
#include <vector>

#include "common/capacity.h"
#include "common/status.h"
#include "support/sparse/matrix_market/parse.h"

namespace manygpu {
namespace matrix_market {

class OpenFile {
 public:
  explicit OpenFile(const std::string& path) : stream_(std::fopen(path.c_str(), "rb")) {
    struct stat found = {};
    if (stream_ == nullptr || fstat(fileno(stream_), &found) != 0) {
      stop(kBadInput, "cannot read %s: %s", path.c_str(), std::strerror(errno));
    }
    if (S_ISREG(found.st_mode)) size_ = found.st_size;
  }
  ~OpenFile() { std::fclose(stream_); }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  std::FILE* stream() const { return stream_; }
  // Nothing for a pipe.
  std::optional<size_t> size() const { return size_; }

 private:
  std::FILE* stream_;
  std::optional<size_t> size_;
};

// As one word for a shell.
[[gnu::cold]] inline std::string quoted_path(const std::string& path) {
  std::string word = "'";
  for (const char c : path) c == '\'' ? word += "'\\''" : word += c;
  return word + "'";
}

// The script lies beside this header, unless the program has left the place where it was built.
// <filesystem> would add half a second to each build of a lesson that includes the reader.
[[gnu::cold]] inline std::string converter() {
  const std::string header = __FILE__;
  const std::string beside = header.substr(0, header.rfind('/') + 1) + "to_mtx.py";
  char script[PATH_MAX];
  return realpath(beside.c_str(), script) != nullptr
             ? quoted_path(script)
             : "COURSE/support/sparse/matrix_market/to_mtx.py";
}

// Another command cannot read a pipe again, and has descriptors of its own.
[[gnu::cold]] inline std::string path_for_command(const std::string& path, const OpenFile& file) {
  const bool descriptor =
      path == "/dev/stdin" || starts_with(path, "/dev/fd/") || starts_with(path, "/proc/");
  return file.size() && !descriptor ? quoted_path(path) : "FILE";
}

template <typename Parse>
auto read_file(const std::string& path, const Progress& progress, const Parse& parse) {
  const OpenFile file(path);
  try {
    Lines lines(file.stream(), file.size(), progress);
    return parse(&lines);
  } catch (const NeedsConversion& bad) {
    stop(kBadInput,
         "%s: %s. This command needs SciPy, and writes its matrices and vectors beside it as .mtx "
         "files: python3 %s %s",
         path.c_str(), bad.what(), converter().c_str(), path_for_command(path, file).c_str());
  } catch (const BadFile& bad) {
    stop(kBadInput, "%s: %s", path.c_str(), bad.what());
  } catch (const std::bad_alloc&) {
    stop(kBadInput, "%s: not enough host memory to read it", path.c_str());
  }
}

}  // namespace matrix_market

// The matrix is square, finite and symmetric, with both triangles stored and each row sorted.
// It may also be a CompactCsr<double>.
template <typename Matrix = Csr<double>>
Matrix read_matrix(const std::string& path, const Progress& progress = {}) {
  return matrix_market::read_file(path, progress, [](matrix_market::Lines* lines) {
    return matrix_market::parse_matrix<Matrix>(lines, free_host_bytes());
  });
}

// A right-hand side for a matrix with that many rows.
inline std::vector<double> read_vector(const std::string& path, size_t rows) {
  return matrix_market::read_file(path, {}, [&](matrix_market::Lines* lines) {
    return matrix_market::parse_vector(lines, rows, free_host_bytes());
  });
}

// One or more vectors of that many rows: the columns of the file. Messages call them `name`.
inline Columns read_columns(const std::string& path, size_t rows,
                            const char* name = "the right-hand side") {
  return matrix_market::read_file(path, {}, [&](matrix_market::Lines* lines) {
    return matrix_market::parse_columns(lines, rows, name, free_host_bytes());
  });
}

}  // namespace manygpu
