// A program of the catalogue, as the test driver sees it.
#pragma once

#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

namespace catalogue {

struct Listing {
  std::string name;
  std::string kind;  // Empty for a correct idiom.
  std::string settings;
  std::string file;
  bool is_warning = false;
  int processes = 1;  // Those that a launcher starts. A case may also fork.

  // The lines of this case that end in the comment `mark`.
  std::set<int> lines_marked(const std::string& mark) const;
  // What follows `mark` in each comment that starts with it.
  std::vector<std::string> words_marked(const std::string& mark) const;
};

struct Outcome {
  int status;
  std::string output;     // Both stdout and stderr.
  nlohmann::json report;  // The first process's. Not an object if it wrote none.

  // Those of all processes that wrote one, in no order.
  std::vector<nlohmann::json> reports;

  // The entries of one list, such as "warnings", in all the reports, each once.
  nlohmann::json findings(const char* list) const;
};

std::vector<Listing> list_cases(const std::string& program);

// `settings` are the simulator's.
Outcome run_with_report(const std::vector<std::string>& command, const std::string& settings);

// `settings` are the simulator's; the case's own are added to them.
Outcome run_case(const std::string& program, const Listing& listing, bool mended,
                 const std::string& settings);

}  // namespace catalogue
