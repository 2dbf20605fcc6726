#include "trace_reader.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <unordered_map>
#include <utility>

namespace manygpu::timeline {
namespace {

using Json = nlohmann::json;

constexpr int format_version = 1;
constexpr std::uint64_t max_gpus = 16;
constexpr std::uint64_t max_processes = 4096;
constexpr std::uint64_t max_pages = std::uint64_t{1} << 24;  // The page keeps a count for each.
constexpr int max_depth = 8;                                 // Copying a Json recurses.

void require(bool holds, const std::string& complaint) {
  if (!holds) throw BadTrace("is damaged: " + complaint);
}

const Json& member(const Json& object, const std::string& key, bool (Json::*is_right)() const) {
  const auto found = object.find(key);
  require(found != object.end(), '"' + key + "\" is missing");
  require(((*found).*is_right)(), '"' + key + "\" is of the wrong type");
  return *found;
}

std::string text_at(const Json& object, const std::string& key) {
  return member(object, key, &Json::is_string);
}

std::uint64_t count_at(const Json& object, const std::string& key) {
  return member(object, key, &Json::is_number_unsigned);
}

double time_at(const Json& object, const std::string& key) {
  const double time = member(object, key, &Json::is_number);
  require(time >= 0, '"' + key + "\" is negative");
  return time;
}

const Json& list_at(const Json& object, const std::string& key) {
  return member(object, key, &Json::is_array);
}

const Json& object_at(const Json& object, const std::string& key) {
  return member(object, key, &Json::is_object);
}

// A place is optional, as is the one that it was called from.
void check_place(const Json& object) {
  if (!object.contains("file")) return;
  text_at(object, "file");
  count_at(object, "line");
  if (object.contains("called_from")) check_place(object_at(object, "called_from"));
}

void check_allocation(const Json& allocation, std::uint64_t gpus) {
  check_place(allocation);
  time_at(allocation, "until");
  const std::uint64_t bytes = count_at(allocation, "bytes");
  const std::uint64_t page_bytes = count_at(allocation, "page_bytes");
  require(bytes > 0 && page_bytes > 0 && bytes / page_bytes < max_pages,
          "an allocation has an impossible size");
  const std::uint64_t pages = (bytes - 1) / page_bytes + 1;

  const Json& events = list_at(allocation, "page_events");
  require(!events.empty(), "an allocation has no page events");
  for (const Json& event : events) {
    require(event.is_array() && event.size() == 4, "a page event is not four numbers");
    const Json named{{"ts", event[0]}, {"first", event[1]}, {"pages", event[2]}, {"by", event[3]}};
    time_at(named, "ts");
    const std::uint64_t first = count_at(named, "first");
    require(first < pages && count_at(named, "pages") <= pages - first,
            "a page event lies outside its allocation");
    require(count_at(named, "by") >> (gpus + 1) == 0, "a GPU that is not there holds a page");
  }
}

void check_job(const Json& job) {
  text_at(job, "id");
  const std::uint64_t processes = count_at(job, "processes");
  require(processes <= max_processes, "there are too many processes");
  require(count_at(job, "process") < processes, "its process is not one of the job's");
}

void check_other_data(const Json& data) {
  if (data.contains("job")) check_job(object_at(data, "job"));
  text_at(data, "program");
  text_at(data, "machine");
  require(time_at(data, "end") > 0, "the run has no length");
  const std::uint64_t gpus = count_at(data, "gpus");
  require(gpus <= max_gpus, "there are too many GPUs");
  for (const char* list : {"mistakes", "advice"}) {
    for (const Json& finding : list_at(data, list)) {
      for (const char* key : {"kind", "message", "diagnosis"}) text_at(finding, key);
    }
  }
  for (const Json& allocation : list_at(data, "managed")) check_allocation(allocation, gpus);
  for (const Json& line : object_at(data, "source")) {
    require(line.is_string(), "a source line is not text");
  }
}

// Gathers the threads of one name into a lane. Slices that differ only in time share a label.
class EventReader {
 public:
  void read(const Json& event) {
    const std::string phase = text_at(event, "ph");
    if (phase == "M") read_heading(event);
    if (phase == "X") read_slice(event);
    if (phase == "s" || phase == "f") read_flow(event, /*starts=*/phase == "s");
  }

  void move_into(Json& run) {
    require(flow_starts_.empty(), "a flow has no end");
    run["lanes"] = std::move(lanes_);
    run["labels"] = std::move(labels_);
    run["flows"] = std::move(flows_);
  }

 private:
  void read_heading(const Json& event) {
    const std::string heading = text_at(event, "name");
    if (heading != "process_name" && heading != "thread_name") return;
    const std::string name = text_at(object_at(event, "args"), "name");
    const std::uint64_t process = count_at(event, "pid");
    if (heading == "process_name") {
      groups_[process] = name;
      return;
    }
    require(groups_.count(process) != 0, "a thread's process has no name");
    const auto [lane, is_new] = lane_by_name_.try_emplace({process, name}, lanes_.size());
    if (is_new) {
      lanes_.push_back({{"group", groups_[process]}, {"name", name}, {"slices", Json::array()}});
    }
    lane_by_thread_[count_at(event, "tid")] = lane->second;
  }

  void read_slice(const Json& event) {
    Json args = object_at(event, "args");
    check_place(args);
    Json slice{time_at(event, "ts"), time_at(event, "dur"), nullptr};
    // In the label, the id of a message would keep it from being shared.
    if (args.contains("id")) slice.push_back(text_at(args, "id"));
    args.erase("id");
    if (args.contains("peer")) count_at(args, "peer");

    Json label{{"name", text_at(event, "name")}, {"kind", text_at(event, "cat")}, {"args", args}};
    const auto [entry, is_new] = label_numbers_.try_emplace(label.dump(), labels_.size());
    if (is_new) labels_.push_back(std::move(label));
    slice[2] = entry->second;
    lanes_[lane_of(event)]["slices"].push_back(std::move(slice));
  }

  void read_flow(const Json& event, bool starts) {
    const std::uint64_t id = count_at(event, "id");
    Json point{lane_of(event), time_at(event, "ts")};
    if (starts) {
      flow_starts_[id] = std::move(point);
      return;
    }
    const auto start = flow_starts_.extract(id);
    require(!start.empty(), "a flow has no start");
    flows_.push_back(Json::array({std::move(start.mapped()), std::move(point)}));
  }

  std::size_t lane_of(const Json& event) const {
    const auto lane = lane_by_thread_.find(count_at(event, "tid"));
    require(lane != lane_by_thread_.end(), "an event's thread has no name");
    return lane->second;
  }

  std::map<std::uint64_t, std::string> groups_;
  std::map<std::pair<std::uint64_t, std::string>, std::size_t> lane_by_name_;
  std::map<std::uint64_t, std::size_t> lane_by_thread_;
  std::unordered_map<std::string, std::size_t> label_numbers_;
  std::map<std::uint64_t, Json> flow_starts_;
  Json lanes_ = Json::array();
  Json labels_ = Json::array();
  Json flows_ = Json::array();
};

bool too_deep(const Json& json, int depth = 0) {
  if (!json.is_structured()) return false;
  return depth == max_depth || std::any_of(json.begin(), json.end(), [depth](const auto& inner) {
           return too_deep(inner, depth + 1);
         });
}

Json parse(const std::string& text) {
  try {
    Json trace = Json::parse(text);
    require(!too_deep(trace), "it is nested too deeply");
    return trace;
  } catch (const Json::exception& error) {
    const std::string reason = error.what();  // "[json.exception.…] parse error at line …"
    throw BadTrace("is cut short, or is not JSON in UTF-8:" + reason.substr(reason.find(']') + 1));
  }
}

void check_format(const Json& trace) {
  const Json::json_pointer format("/otherData/format");
  if (!trace.contains(format) || trace[format] != "manygpu-trace") {
    throw BadTrace("is not a trace of the ManyGPU simulator");
  }
  const std::uint64_t version = count_at(trace["otherData"], "version");
  if (version != format_version) {
    throw BadTrace("has version " + std::to_string(version) +
                   " of the format; this program reads " + std::to_string(format_version));
  }
}

}  // namespace

Json run_in_trace(const std::string& trace_json) {
  const Json trace = parse(trace_json);
  check_format(trace);
  Json run = trace["otherData"];
  check_other_data(run);

  EventReader reader;
  std::size_t number = 0;
  for (const Json& event : list_at(trace, "traceEvents")) {
    ++number;
    try {
      reader.read(event);
    } catch (const BadTrace& error) {
      throw BadTrace(error.what() + (" in event " + std::to_string(number)));
    }
  }
  reader.move_into(run);
  return run;
}

}  // namespace manygpu::timeline
