// How manygpu-timeline treats its files.
#include <gtest/gtest.h>

#include <fstream>

#include "scene.hpp"

namespace timeline_test {
namespace {

void expect_refusal(const Outcome& outcome, const std::string& words) {
  EXPECT_EQ(outcome.status, 2);
  EXPECT_NE(outcome.output.find(words), std::string::npos) << outcome.output;
}

void expect_bad_trace(const std::string& trace, const std::string& words) {
  const Path page = scratch("kept.html");
  std::ofstream(page) << "the page before";
  expect_refusal(convert(trace, page), words);
  EXPECT_EQ(contents_of(page), "the page before");
}

std::string trace_with(const std::string& pointer, const Json& value) {
  Json trace = trace_of("pages");
  trace.at(Json::json_pointer(pointer)) = value;
  return trace.dump();
}

TEST(Converter, RefusesWhatIsNotATrace) {
  expect_bad_trace("", "is cut short");
  expect_bad_trace(trace_of("pages").dump().substr(0, 500), "is cut short");
  expect_bad_trace("[1, 2]", "is not a trace of the ManyGPU simulator");
  expect_bad_trace(R"({"traceEvents": []})", "is not a trace of the ManyGPU simulator");
  expect_bad_trace(std::string(100000, '[') + std::string(100000, ']'), "nested too deeply");
  expect_bad_trace(trace_with("/otherData/version", 2), "has version 2");
}

TEST(Converter, SaysWhatIsDamaged) {
  expect_bad_trace(trace_with("/traceEvents", 7), "\"traceEvents\" is of the wrong type");
  expect_bad_trace(trace_with("/traceEvents/2", nullptr), "\"ph\" is missing in event 3");
  expect_bad_trace(trace_with("/traceEvents/2/tid", 99), "thread has no name");
  expect_bad_trace(trace_with("/traceEvents/4/dur", -1), "\"dur\" is negative");
  expect_bad_trace(trace_with("/otherData/managed/0/page_bytes", 0), "impossible size");
  expect_bad_trace(trace_with("/otherData/managed/0/page_events/0/2", 4), "outside its allocation");
  expect_bad_trace(trace_with("/otherData/managed/0/page_events/0/3", 16), "GPU that is not there");
}

TEST(Converter, NamesAFileThatItCannotUse) {
  expect_refusal(convert_file(scratch("absent.json"), scratch("page.html")), "absent.json");
  expect_refusal(convert_file(scratch(""), scratch("page.html")), "cannot read");
  const std::string trace = trace_of("pages").dump();
  expect_refusal(convert(trace, scratch("absent/page.html")), "cannot write");
  expect_refusal(convert(trace, scratch("trace.json")), "would overwrite the trace");
}

void expect_page(const std::string& trace, const std::string& output) {
  const Outcome outcome = convert_file(scratch(trace), scratch("job.html"));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.output, output);
}

TEST(Converter, DrawsTheSamePageFromAnyFileOfAJob) {
  for (const auto& [first, last] :
       {std::pair("a.json", "a.2.json"), {"b", "b.2"}, {"c.2.json", "c.2.2.json"}}) {
    write_job(job_of("pages", 3), scratch(first));
    expect_page(first, "");
    const std::string page = contents_of(scratch("job.html"));
    EXPECT_NE(page.find(R"("process":1)"), std::string::npos);
    expect_page(last, "");
    EXPECT_TRUE(contents_of(scratch("job.html")) == page) << last;
  }
}

TEST(Converter, SaysWhyAProcessIsLeftOut) {
  std::vector<Json> traces = job_of("pages", 5);
  traces[1]["otherData"]["job"]["id"] = "yesterday's";
  traces[2] = trace_of("pages");
  traces[3] = traces[0];
  write_job(traces, scratch("gaps.json"));
  std::filesystem::remove(scratch("gaps.4.json"));
  expect_page("gaps.json",
              "manygpu-timeline: process 1 is left out: gaps.1.json is from another run\n"
              "manygpu-timeline: process 2 is left out: gaps.2.json is from another run\n"
              "manygpu-timeline: process 3 is left out: gaps.3.json is the trace of process 0\n"
              "manygpu-timeline: process 4 is left out: gaps.4.json is missing\n");

  write_job({job_of("pages", 2)[1]}, scratch("mine.json"));
  expect_page("mine.json",
              "manygpu-timeline: process 0 is left out: its file cannot be found, since mine.json "
              "has been renamed\n");
}

TEST(Converter, FindsProcessesThatJoinedAfterTheGivenOneEnded) {
  std::vector<Json> traces = job_of("pages", 3);
  traces[0]["otherData"]["job"]["processes"] = 2;
  write_job(traces, scratch("late.json"));
  expect_page("late.json", "");
  EXPECT_NE(contents_of(scratch("job.html")).find(R"("process":2)"), std::string::npos);
}

TEST(Converter, ReadsNoOtherFileForAProgramThatRanByItself) {
  write_job({trace_of("pages"), "not a trace"}, scratch("alone.json"));
  expect_page("alone.json", "");
}

TEST(Converter, NamesTheFileOfAJobThatItCannotUse) {
  const Path first = scratch("bad.json");
  std::vector<Json> traces = job_of("pages", 2);
  write_job(traces, first);
  expect_refusal(convert_file(first, scratch("bad.1.json")), "would overwrite the trace");

  traces[1]["otherData"]["job"]["process"] = 2;
  write_job(traces, first);
  expect_refusal(convert_file(first, scratch("bad.html")), "bad.1.json is damaged: its process");
  std::filesystem::resize_file(scratch("bad.1.json"), 500);
  expect_refusal(convert_file(first, scratch("bad.html")), "bad.1.json is cut short");
  EXPECT_FALSE(std::filesystem::exists(scratch("bad.html")));
}

TEST(Converter, LeavesNoDraftBehind) {
  const Path folder = scratch("only");
  std::filesystem::create_directories(folder / "taken");
  expect_refusal(convert(trace_of("pages").dump(), folder / "taken"), "cannot write");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
}

}  // namespace
}  // namespace timeline_test
