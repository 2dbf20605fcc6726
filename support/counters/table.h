// What is printed about counters: the list of metrics, and a table of their values.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "common/backend.h"
#include "common/report.h"
#include "support/counters/source.h"

namespace manygpu {

struct Reading {
  std::string metric;
  double value = 0;
};

using Readings = std::vector<Reading>;

// Thousands of metrics share a few sets of endings, so each set is printed once, above its metrics.
inline void print_catalogue(const std::vector<Metric>& catalogue) {
  std::map<Words, std::vector<const Metric*>> by_endings;
  for (const Metric& metric : catalogue) by_endings[metric.endings].push_back(&metric);
  for (const auto& [endings, metrics] : by_endings) {
    if (endings != Words{""})
      std::printf("# These need a suffix: %s\n", join(endings, " ").c_str());
    for (const Metric* metric : metrics) {
      std::printf("%-24s %s\n", metric->base.c_str(), metric->meaning.c_str());
    }
  }
}

// For each rank, a row a metric and a column a launch.
class CounterTable {
 public:
  void add(const std::string& launch, const std::vector<Readings>& by_rank) {
    columns_.push_back({launch, by_rank});
  }

  // In JSON each value is a field, such as "small.rank0.dram__bytes_read.sum".
  void print(const Options& options, Report* report) const {
    for (int rank = 0; rank < options.ranks(); ++rank) {
      if (options.json) {
        add_fields(rank, report);
      } else {
        say_rank(rank, options.devices[rank], *report);
      }
    }
  }

 private:
  struct Column {
    std::string launch;
    std::vector<Readings> by_rank;
  };

  void add_fields(int rank, Report* report) const {
    for (const Column& column : columns_) {
      for (const auto& [metric, value] : column.by_rank[rank]) {
        report->add(text("%s.rank%d.%s", column.launch.c_str(), rank, metric.c_str()).c_str(),
                    value);
      }
    }
  }

  void say_rank(int rank, int device, const Report& report) const {
    const Readings& rows = columns_.front().by_rank[rank];
    if (rows.empty()) return;
    int width = 20;
    for (const Reading& row : rows) width = std::max(width, static_cast<int>(row.metric.size()));

    std::string line = text("  %-*s", width + 2, text("rank %d, GPU %d", rank, device).c_str());
    for (const Column& column : columns_) line += text(" %13s", column.launch.c_str());
    report.say(line);
    for (size_t row = 0; row < rows.size(); ++row) {
      const std::string& metric = rows[row].metric;
      line = text("    %-*s", width, metric.c_str());
      for (const Column& column : columns_) line += cell(column.by_rank[rank], row);
      const bool is_time = metric.find("cycles") != std::string::npos;
      report.say(line + (is_time ? kTimeLabel : ""));
    }
  }

  static std::string cell(const Readings& readings, size_t row) {
    if (row >= readings.size()) return text(" %13s", "-");
    const double value = readings[row].value;
    return text(" %13.*f", value == std::floor(value) ? 0 : 2, value);
  }

  std::vector<Column> columns_;
};

}  // namespace manygpu
