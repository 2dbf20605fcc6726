// Why a file is not a grid of floats, each with the line of NumPy that makes it one.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "common/text.h"
#include "support/field/npy_header.h"

namespace manygpu {

// A Python string of these bytes, safe to paste and to print.
inline std::string python_string(const std::string& bytes) {
  std::string quoted = "\"";
  for (const unsigned char c : bytes) {
    const bool plain = c >= ' ' && c != 0x7f && c != '"' && c != '\\';
    quoted += plain ? text("%c", c) : text("\\x%02x", c);
  }
  return quoted + '"';
}

// NumPy's name for a type such as "i4".
inline std::string numpy_type_name(const std::string& type) {
  static const std::map<char, const char*> kNumbers{
      {'i', "int"}, {'u', "uint"}, {'f', "float"}, {'c', "complex"}};
  static const std::map<char, const char*> kOthers{
      {'b', "bool"},       {'U', "str"},         {'S', "bytes"}, {'O', "object"},
      {'M', "datetime64"}, {'m', "timedelta64"}, {'V', "void"},  {kNpyRecords[0], "structured"}};
  if (kOthers.count(type[0]) != 0) return kOthers.at(type[0]);
  if (kNumbers.count(type[0]) == 0) return "unknown";
  const size_t bytes = parse_count(type.substr(1)).value_or(0);
  return bytes == 0 ? "unknown" : text("%s%zu", kNumbers.at(type[0]), 8 * bytes);
}

class NpyAdvice {
 public:
  explicit NpyAdvice(const std::string& path)
      : path_(python_string(path)), load_("np.load(" + path_ + ")") {}

  std::string resave(const std::string& cause) const { return cure(cause, load_); }

  // `start` is the file's first bytes.
  std::string other_format(const std::string& start) const {
    if (start.empty()) return "it is empty";
    if (starts_with(start, "PK")) {
      return cure("it is a .npz archive, not a .npy file; this command extracts its first array",
                  "next(iter(" + load_ + ".values()))");
    }
    if (starts_with(start, "\x1f\x8b")) return "it is compressed. Unpack it with gunzip";
    return cure(
        "it is not a .npy file; this command converts a text table (for CSV, add delimiter=\",\")",
        "np.loadtxt(" + path_ + ")");
  }

  std::string other_type(const std::string& type) const {
    const std::string name = numpy_type_name(type);
    std::string array = load_;
    if (name == "object") array = "np.load(" + path_ + ", allow_pickle=True)";
    if (name == "structured") array += "[\"FIELD\"]";
    if (starts_with(name, "complex")) array += ".real";
    return cure("its values are " + name + ", not float32 or float64",
                array + ".astype(np.float64)");
  }

  std::string other_rank(const std::vector<size_t>& shape) const {
    const size_t rank = shape.size();
    const std::string cause = text("its array is %zu-dimensional, but a grid has two axes", rank);
    if (rank < 2) return cure(cause, load_ + ".reshape(ROWS, -1)");
    if (rank - std::count(shape.begin(), shape.end(), 1) == 2) {
      return cure(cause, load_ + ".squeeze()");
    }
    const std::string first = join(std::vector<std::string>(rank - 2, "0"), ", ");
    return cure(cause + "; this command extracts its first slice", load_ + "[" + first + "]");
  }

  std::string not_finite(double value, size_t x, size_t y) const {
    return cure(text("its value at [%zu, %zu] is %s; this command replaces all such values with 0",
                     x, y, std::isnan(value) ? "NaN" : "infinite"),
                "np.nan_to_num(" + load_ + ", posinf=0, neginf=0)");
  }

 private:
  static std::string cure(const std::string& cause, const std::string& array) {
    return cause + ". In NumPy:\n  np.save(\"converted.npy\", " + array + ")";
  }

  std::string path_, load_;
};

}  // namespace manygpu
