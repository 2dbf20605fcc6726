// What `trace=` writes.
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <set>
#include <vector>

#include "scene.hpp"

namespace timeline_test {
namespace {

std::vector<Json> events_of(const Json& trace, const std::string& phase) {
  std::vector<Json> events;
  for (const Json& event : trace.at("traceEvents")) {
    if (event.at("ph") == phase) events.push_back(event);
  }
  return events;
}

// By "group/lane".
std::map<std::string, std::vector<Json>> slices_by_lane(const Json& trace) {
  std::map<int, std::string> names;
  for (const Json& heading : events_of(trace, "M")) {
    if (heading["args"].contains("name")) names[heading["tid"]] = heading["args"]["name"];
  }
  std::map<std::string, std::vector<Json>> lanes;
  for (const Json& slice : events_of(trace, "X")) {
    lanes[names.at(slice["pid"]) + "/" + names.at(slice["tid"])].push_back(slice);
  }
  return lanes;
}

long long nanoseconds(const Json& time) { return std::llround(time.get<double>() * 1000); }
long long start_of(const Json& event) { return nanoseconds(event.at("ts")); }
long long end_of(const Json& slice) { return start_of(slice) + nanoseconds(slice.at("dur")); }

std::string source_of(const Json& trace, const Json& place) {
  return trace["otherData"]["source"].at(place.at("file").get<std::string>() + ":" +
                                         place.at("line").dump());
}

void expect_nesting(const Json& trace) {
  std::map<int, std::vector<long long>> open_ends;
  for (const Json& slice : events_of(trace, "X")) {
    std::vector<long long>& ends = open_ends[slice["tid"]];
    while (!ends.empty() && ends.back() <= start_of(slice)) ends.pop_back();
    EXPECT_GE(end_of(slice), start_of(slice)) << slice;
    EXPECT_LE(end_of(slice), ends.empty() ? nanoseconds(trace["otherData"]["end"]) : ends.back())
        << slice;
    ends.push_back(end_of(slice));
  }
}

TEST(Trace, NamesItsFormatAndSaysThatTimesAreModelled) {
  const Json& data = trace_of("nothing")["otherData"];
  EXPECT_EQ(data.at("format"), "manygpu-trace");
  EXPECT_EQ(data.at("version"), 1);
  EXPECT_EQ(data.at("times"), "modelled");
  EXPECT_EQ(trace_of("nothing").at("traceEvents"), Json::array());
}

TEST(Trace, HasALaneForEachThreadStreamAndLink) {
  std::set<std::string> names;
  for (const auto& lane : slices_by_lane(trace_of("pipeline"))) names.insert(lane.first);
  const std::set<std::string> expected{
      "Host/thread 0",      "Host/thread 1",     "GPU 0/default stream", "GPU 0/stream 1",
      "GPU 0/stream 2",     "GPU 1/stream 1",    "GPU 1/stream 2",       "Links/host → GPU 0",
      "Links/host → GPU 1", "Links/GPU 0 → host"};
  EXPECT_EQ(names, expected);
}

TEST(Trace, NestsTheSlicesOfEachTrack) {
  expect_nesting(trace_of("pipeline"));
  expect_nesting(trace_of("pages"));
  expect_nesting(trace_of("deadlock", 3));
}

TEST(Trace, DescribesWork) {
  const Json& trace = trace_of("pipeline");
  const std::vector<Json> work = slices_by_lane(trace).at("GPU 1/stream 1");
  ASSERT_EQ(work.size(), 2);
  EXPECT_EQ(work[0]["cat"], "copy_in");
  EXPECT_EQ(work[0]["args"].at("bytes"), 65536);
  EXPECT_EQ(work[1]["name"], "store");
  EXPECT_EQ(work[1]["args"].at("blocks"), 2);
  EXPECT_EQ(work[1]["args"].at("threads_per_block"), 32);
  EXPECT_EQ(source_of(trace, work[1]["args"]), "      store<<<2, 32, 0, stream>>>(mine);");
}

TEST(Trace, SendsAStagedCopyOverOneLinkAfterTheOther) {
  const auto lanes = slices_by_lane(trace_of("pipeline"));
  const Json& down = lanes.at("Links/host → GPU 1").back();
  EXPECT_EQ(down["name"], "cudaMemcpyPeer");
  EXPECT_EQ(end_of(lanes.at("Links/GPU 0 → host").back()), start_of(down));
}

TEST(Trace, EndsADirectCopyOnItsLinkWithTheCopyItself) {
  const Json& trace = trace_of("peer_copy");
  expect_nesting(trace);
  const auto lanes = slices_by_lane(trace);
  const Json& on_link = lanes.at("Links/GPU 0 → GPU 1").at(0);
  const Json& copy = lanes.at("GPU 1/default stream").back();
  EXPECT_GT(start_of(on_link), start_of(copy));
  EXPECT_EQ(end_of(on_link), end_of(copy));
}

TEST(Trace, HasAFlowFromEachCallToItsWork) {
  const Json& trace = trace_of("pipeline");
  std::map<std::pair<int, long long>, Json> slice_at;
  for (const Json& slice : events_of(trace, "X")) slice_at[{slice["tid"], start_of(slice)}] = slice;
  const std::vector<Json> starts = events_of(trace, "s");
  const std::vector<Json> ends = events_of(trace, "f");
  ASSERT_EQ(starts.size(), 9);
  ASSERT_EQ(ends.size(), 9);
  for (std::size_t flow = 0; flow < starts.size(); ++flow) {
    const Json& call = slice_at.at({starts[flow]["tid"], start_of(starts[flow])});
    const Json& work = slice_at.at({ends[flow]["tid"], start_of(ends[flow])});
    EXPECT_EQ(starts[flow]["id"], ends[flow]["id"]);
    EXPECT_EQ(call["cat"], "call");
    EXPECT_EQ(call["args"].at("line"), work["args"].at("line"));
    EXPECT_LT(start_of(call), start_of(work));
  }
}

TEST(Trace, FollowsManagedPages) {
  const Json& trace = trace_of("pages");
  const Json& allocation = trace["otherData"]["managed"].at(0);
  EXPECT_EQ(source_of(trace, allocation), "  cudaMallocManaged(&data, 3 * kPageBytes);");
  std::vector<std::vector<int>> holders(3);
  for (const Json& event : allocation.at("page_events")) holders.at(event[1]).push_back(event[3]);
  const std::vector<std::vector<int>> expected{{0b1}, {0b1, 0b100, 0b10}, {0b1, 0b101, 0b111}};
  EXPECT_EQ(holders, expected);
  EXPECT_EQ(slices_by_lane(trace).at("GPU 1/default stream")[0]["args"].at("faults"), 1);
}

TEST(Trace, CarriesAdvice) {
  EXPECT_EQ(trace_of("pipeline")["otherData"]["advice"].at(0)["message"], "no kernel ran on GPU 2");
}

TEST(Trace, ShowsAMistakeAndWhatItLeftUnfinished) {
  const Json& trace = trace_of("deadlock", 3);
  EXPECT_EQ(trace["otherData"]["mistakes"].at(0)["kind"], "deadlock");
  EXPECT_EQ(events_of(trace, "i").at(0)["name"], "deadlock");

  const auto lanes = slices_by_lane(trace);
  const Json& kernel = lanes.at("GPU 0/default stream").back();
  EXPECT_EQ(kernel["name"], "await");
  EXPECT_EQ(kernel["args"].at("unfinished"), true);
  EXPECT_EQ(kernel["args"].at("mistake"), "deadlock");
  const std::vector<Json>& host = lanes.at("Host/thread 0");
  EXPECT_EQ(host.back()["args"].at("never_started"), true);
  EXPECT_EQ(host.at(1)["name"], "never popped");
  EXPECT_EQ(end_of(host.at(1)), end_of(host.back()));
}

}  // namespace
}  // namespace timeline_test
