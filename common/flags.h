// A table of command-line flags: their help, their checks, and where their values go.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "common/status.h"
#include "common/text.h"

namespace manygpu {

using Words = std::vector<std::string>;

class Flags {
 public:
  // Stores a flag's value, and returns whether it was valid.
  using Reader = std::function<bool(const std::string&)>;

  // `expected` completes the sentence "--name takes …". With no `placeholder` it takes nothing.
  void add(const char* name, const std::string& placeholder, const std::string& help,
           const std::string& expected, const Reader& read) {
    flags_.push_back({name, placeholder, help, expected, read});
  }

  void add_switch(const char* name, const char* help, bool* value) {
    add(name, "", help, "no value", [=](const std::string&) { return *value = true; });
  }

  // The help shows the present value as the default, if it is within the bounds.
  void add_count(const char* name, const char* help, size_t* value, size_t least, size_t most) {
    const bool has_default = least <= *value && *value <= most;
    add(name, "N", has_default ? text("%s (default %zu)", help, *value) : help,
        text("a whole number from %zu to %zu", least, most), [=](const std::string& word) {
          const std::optional<size_t> count = parse_count(word);
          if (count) *value = *count;
          return count && least <= *count && *count <= most;
        });
  }

  void add_fraction(const char* name, const char* help, double* value) {
    add(name, "X", text("%s (default %g)", help, *value), "a number above 0 and below 1",
        [=](const std::string& word) {
          *value = parse_number(word).value_or(0);
          return 0 < *value && *value < 1;
        });
  }

  void add_choice(const char* name, const char* help, std::string* value, const Words& choices) {
    const std::string list = join(choices, ", ");
    const std::string usual = value->empty() ? "" : " (default " + *value + ")";
    add(name, "NAME", help + (": " + list) + usual, "one of " + list, [=](const std::string& word) {
      *value = word;
      return std::count(choices.begin(), choices.end(), word) > 0;
    });
  }

  void add_path(const char* name, const char* help, std::string* value) {
    add(name, "FILE", help, "a file's path", [=](const std::string& word) {
      *value = word;
      return !word.empty() && !starts_with(word, "--");  // That is the next flag.
    });
  }

  // Understands "--name value" and "--name=value". Ends the program at the first bad argument.
  void read(const Words& words) const {
    for (size_t i = 0; i < words.size(); ++i) {
      const size_t equals = words[i].find('=');
      const Flag& flag = find(words[i].substr(0, equals));
      const bool takes_value = !flag.placeholder.empty();
      std::string value;
      if (equals != std::string::npos) {
        value = words[i].substr(equals + 1);
      } else if (takes_value) {
        if (++i == words.size()) stop(kBadInput, "%s needs %s", flag.name, flag.expected.c_str());
        value = words[i];
      }
      if ((!takes_value && !value.empty()) || !flag.read(value)) {
        stop(kBadInput, "%s takes %s, not \"%s\"", flag.name, flag.expected.c_str(), value.c_str());
      }
    }
  }

  std::string help() const {
    std::string lines;
    for (const Flag& flag : flags_) {
      lines +=
          text("  %-19s %s\n", (flag.name + (" " + flag.placeholder)).c_str(), flag.help.c_str());
    }
    return lines;
  }

 private:
  struct Flag {
    const char* name;
    std::string placeholder, help, expected;
    Reader read;
  };

  const Flag& find(const std::string& name) const {
    for (const Flag& flag : flags_) {
      if (name == flag.name) return flag;
    }
    stop(kBadInput, "unknown flag \"%s\"; --help lists the flags", name.c_str());
  }

  std::vector<Flag> flags_;
};

}  // namespace manygpu
