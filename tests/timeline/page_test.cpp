// What the page shows.
#include <tuple>

#include "page_fixture.hpp"

namespace timeline_test {
namespace {

// Gives a trace a lane of messages. Each is a category, an id and a start, and lasts 10 µs.
void add_messages(Json& trace, int peer,
                  const std::vector<std::tuple<std::string, std::string, int>>& messages) {
  const auto add = [&trace](Json event) {
    event.update({{"pid", 900}, {"tid", 901}});
    trace["traceEvents"].push_back(event);
  };
  add({{"ph", "M"}, {"name", "process_name"}, {"args", {{"name", "Messages"}}}});
  add({{"ph", "M"}, {"name", "thread_name"}, {"args", {{"name", "MPI"}}}});
  for (const auto& [category, id, start] : messages) {
    Json args{{"id", id}, {"bytes", 2048}, {"file", "<img src=x>"}, {"line", 7}};
    if (category != "collective") args["peer"] = peer;
    add({{"ph", "X"},
         {"cat", category},
         {"name", "<img src=x>" + category},
         {"ts", start},
         {"dur", 10},
         {"args", args}});
    trace["otherData"]["end"] = start + 20;
  }
}

TEST_F(Page, OpensOnTheRangeWithTheWorkAndShowsItsLanes) {
  show(trace_of("pipeline"));
  expect_text("#summary", "modelled");
  EXPECT_EQ(pressed_buttons(), Json{"outer"});
  EXPECT_EQ(texts_of(".group h2"), (Json{"Host", "GPU 0", "GPU 1", "Links"}));
  expect_text("#legend", "copy from host");
  expect_text(".advice", "no kernel ran on GPU 2");

  press("0");
  EXPECT_EQ(texts_of(".lane"),
            (Json{"thread 0", "thread 1", "default stream", "stream 1", "stream 2", "stream 1",
                  "stream 2", "host → GPU 0", "host → GPU 1", "GPU 0 → host"}));
}

TEST_F(Page, ShowsTheSourceLineOnHover) {
  show(trace_of("pipeline"));
  hover("slice.label.kind === 'kernel'");
  EXPECT_EQ(texts_of("#tooltip:not([hidden]) code"), Json{"store<<<2, 32, 0, stream>>>(mine);"});
  expect_text("#tooltip .place", "scenes.cu:");
  expect_text("#tooltip", "threads per block32");
  expect_text("#tooltip", "delay after its call");
  mouse("mouseMoved", {{"x", 1}, {"y", 1}});
  EXPECT_EQ(texts_of("#tooltip:not([hidden])"), Json::array());
}

TEST_F(Page, MapsWhoHoldsEachPage) {
  show(trace_of("pages"));
  press("0");
  EXPECT_EQ(
      browser->evaluate("timeline.lanes.at(-1).rows.map((row) => row.slices.map((s) => s.text))"),
      Json::parse(R"([["host"], ["host", "GPU 1", "GPU 0"],
                            ["host", "host, GPU 1", "host, GPU 0, GPU 1"]])"));
  EXPECT_EQ(color_at(point_on("slice.text === 'GPU 1'")), browser->evaluate("GPU_FILLS[1]"));
  expect_text("#legend", "in several placeson GPU 0on GPU 1on the host");
  hover("slice.text === 'GPU 1'");
  expect_text("#tooltip", "page 1");
  expect_text("#tooltip code", "cudaMallocManaged");
}

TEST_F(Page, DrawsEveryMoveOfAPageEvenAtOneTime) {
  Json trace = trace_of("pages");
  Json& events = trace["otherData"]["managed"][0]["page_events"];
  // Three moves at once, two to one GPU that are out of order, and a crowd at once.
  events = Json::parse(
      "[[1, 0, 1, 1], [9, 0, 1, 2], [9, 0, 1, 4], [9, 0, 1, 8], [20, 0, 1, 2], [15, 0, 1, 8]]");
  for (int move = 0; move < 500; ++move) events.push_back({30, 1, 1, 2 << move % 3});
  show(trace);
  go_to("#from=0&to=40");
  EXPECT_EQ(browser->evaluate("timeline.lanes.at(-1).rows[0].slices.map((slice) => slice.text)"),
            (Json{"host", "GPU 0", "GPU 1", "GPU 2", "GPU 2", "GPU 0"}));
  EXPECT_EQ(browser->evaluate(
                "timeline.lanes.at(-1).rows[1].slices.filter((s) => s.end > s.start).length"),
            500);
  const std::string brief = "slice.label.args.move === '3 of 6'";
  EXPECT_EQ(color_at(point_on(brief)), browser->evaluate("GPU_FILLS[1]"));
  hover(brief);
  expect_text("#tooltip", "0 ns, starting at 9 µsdrawnlonger than it lasted");
}

TEST_F(Page, NamesEachMapByTheProgramsLineAndPutsItAboveTheLinks) {
  const Json& trace = trace_of("arrays");
  show(trace);
  press("0");
  EXPECT_EQ(texts_of(".group h2"), (Json{"Host", "GPU 0", "Pages", "Links"}));
  const std::string line =
      "scenes.cu:" + trace["otherData"]["managed"][0]["called_from"]["line"].dump();
  EXPECT_EQ(texts_of(".group:nth-child(3) .lane"),
            (Json{line + " #164 KiB, 1 page", line + " #264 KiB, 1 page"}));
  hover("slice.label.kind === 'page'");
  expect_text("#tooltip code", "ManagedArray<int> first");
}

TEST_F(Page, ShowsTheLengthOfARangeWithoutPointing) {
  Json trace = trace_of("hostile");
  for (Json& event : trace["traceEvents"]) {
    if (event.value("cat", "") == "range") event.update({{"name", "step"}, {"dur", 250}});
  }
  trace["otherData"]["end"] = 1e4;
  show(trace);
  EXPECT_EQ(texts_of("[aria-pressed=true] small"), Json{"250 µs"});
  expect_text("#length", "260 µs in view");
  EXPECT_EQ(browser->evaluate(R"({
      const context = timeline.canvas.getContext('2d');
      const captions = [];
      context.fillText = (text) => captions.push(text);
      timeline.draw();
      return captions.filter((text) => text.startsWith('step'));
    })"),
            Json{"step, 250 µs"});
}

TEST_F(Page, ExplainsARaceBetweenSlicesThatDoNotOverlap) {
  Json trace = trace_of("race", 3);
  show(trace);
  expect_text("#race:not([hidden])", "do not overlap in this run. It is still a race");

  for (Json& event : trace["traceEvents"]) {
    if (event.value("cat", "") == "fill") event["dur"] = trace["otherData"]["end"];
  }
  show(trace);
  EXPECT_EQ(texts_of("#race:not([hidden])"), Json::array());

  show(trace_of("host_race", 3));
  expect_text("#race:not([hidden])", "one side has no slice. It is still a race");
}

TEST_F(Page, FoldsIdleLanes) {
  show(trace_of("threads"));
  press("0");
  const Json folded = texts_of(".group:first-child .lane");
  ASSERT_EQ(folded.size(), 5);
  EXPECT_EQ(folded.back(), "18 more threads");
  hover("slice.row.lane.name === 'thread 22'");
  expect_text("#tooltip", "Host, thread 22");

  expect_text("#fold", "Unfold 18 lanes");
  click("#fold");
  EXPECT_EQ(texts_of(".group:first-child .lane").size(), 22);
  click("#fold");
  EXPECT_EQ(texts_of(".group:first-child .lane"), folded);
}

TEST_F(Page, FollowsTheThemeWhileItIsOpen) {
  show(trace_of("pipeline"));
  const Json range = point_on("slice.label.kind === 'range'");
  const std::string paper = "getComputedStyle(document.body).backgroundColor";
  EXPECT_EQ(browser->evaluate(paper), "rgb(255, 255, 255)");
  EXPECT_EQ(color_at(range), "#3b4658");
  browser->call("Emulation.setEmulatedMedia",
                {{"features", {{{"name", "prefers-color-scheme"}, {"value", "dark"}}}}});
  EXPECT_EQ(browser->evaluate(paper), "rgb(26, 30, 37)");
  EXPECT_EQ(color_at(range), "#c5cedd");
  browser->call("Emulation.setEmulatedMedia", {{"features", Json::array()}});
}

TEST_F(Page, OpensOnAMistake) {
  show(trace_of("deadlock", 3));
  EXPECT_EQ(pressed_buttons(), Json{"mistake"});
  expect_text(".mistake[open]", "scenes.cu:");
  EXPECT_EQ(texts_of("#race:not([hidden])"), Json::array());
}

TEST_F(Page, KeepsHostileNamesAsText) {
  Json trace = trace_of("hostile");
  const std::string markup = "<img src=x>";
  trace["otherData"]["program"] = markup;
  trace["otherData"]["advice"] = {{{"kind", markup}, {"message", markup}, {"diagnosis", markup}}};
  show(trace);
  const std::string name =
      "</script><img src=x onerror=\"document.title='broken'\"><!--<script>\\\uFFFD";
  EXPECT_EQ(pressed_buttons(), Json{name});
  hover("slice.label.kind === 'range'");
  EXPECT_EQ(texts_of("#tooltip h3"), Json{name});
  hover("slice.label.kind === 'kernel'");
  expect_text("#tooltip code", "// </script><img src=x onerror=\"alert(1)\">");
  EXPECT_EQ(texts_of("img"), Json::array());
  EXPECT_EQ(texts_of("title"), Json{markup + ": timeline"});
}

TEST_F(Page, SaysThatARunIssuedNothing) {
  show(trace_of("nothing"));
  expect_text("#summary", "no work was issued");
}

TEST_F(Page, GivesEachProcessItsOwnLanes) {
  std::vector<Json> traces = job_of("pages", 2);
  traces[1]["otherData"]["end"] = 1e6;
  show_job(traces);
  press("0");
  EXPECT_EQ(texts_of("#names h2"), (Json{"process 0", "Host", "GPU 0", "GPU 1", "Pages",
                                         "process 1", "Host", "GPU 0", "GPU 1", "Pages"}));
  expect_text("#summary", "2 processes · 3 simulated GPUs");
  EXPECT_EQ(view("whole.end"), 1e6);
}

TEST_F(Page, GoesToARangeInAllProcesses) {
  std::vector<Json> traces = job_of("pipeline", 2);
  const double delay = traces[0]["otherData"]["end"];
  traces[1]["otherData"]["end"] = 2 * delay;
  for (Json& event : traces[1]["traceEvents"]) {
    if (event.contains("ts")) event["ts"] = event["ts"].get<double>() + delay;
  }
  show_job(traces);
  EXPECT_EQ(texts_of("nav button span"), (Json{"whole run", "GPU work", "outer"}));
  EXPECT_EQ(pressed_buttons(), Json{"outer"});
  EXPECT_GT(view("length"), delay);
}

TEST_F(Page, SaysWhichProcessesAreLeftOutAndWhoseAdviceItIs) {
  std::vector<Json> traces = job_of("pipeline", 3);
  traces[0]["traceEvents"] = traces[0]["otherData"]["advice"] = Json::array();
  traces[1]["otherData"]["job"]["id"] = "yesterday's";
  show_job(traces);
  expect_text("#summary", "2 of 3 processes");
  EXPECT_EQ(texts_of(".gap"), Json{"process 1 is left out: shown.1.json is from another run"});
  EXPECT_EQ(texts_of(".process"), (Json{"process 0", "process 2"}));
  expect_text(".advice summary", "advice: process 2: ");
}

TEST_F(Page, JoinsTheSidesOfAMessageAndThePartsOfACollective) {
  std::vector<Json> traces = job_of("nothing", 2);
  add_messages(traces[0], 1, {{"send", "__proto__", 3}, {"collective", "sum", 41}});
  add_messages(traces[1], 0, {{"receive", "__proto__", 20}, {"collective", "sum", 46}});
  show_job(traces);
  EXPECT_TRUE(is_joined("send"));
  EXPECT_TRUE(is_joined("collective"));
  expect_text("#legend", "sendreceivecollective↘from a send to its receive");

  hover("slice.label.kind === 'send'");
  expect_text("#tooltip", "toprocess 1bytes2 KiB");
  expect_text("#tooltip", "received by <img src=x>receive in process 1, <img src=x>:7");
  EXPECT_EQ(texts_of("img"), Json::array());
  hover("slice.label.kind === 'collective'");
  expect_text("#tooltip", "participants2, in processes 0, 1last to startprocess 1, 5 µs later");
}

TEST_F(Page, DrawsCrowdedArrowsOnlyOnPointing) {
  std::vector<Json> traces = job_of("nothing", 2);
  std::vector<std::tuple<std::string, std::string, int>> sends{{"send", "first", 1000}};
  for (int i = 0; i < 300; ++i) sends.emplace_back("send", std::to_string(i), 2000 + 10 * i);
  add_messages(traces[0], 1, sends);
  add_messages(traces[1], 0, {{"receive", "first", 1400}});
  show_job(traces);
  EXPECT_FALSE(is_joined("send"));
  expect_text("#legend.crowded", "zoom in");
  hover("slice.id === 'first'");
  EXPECT_TRUE(is_joined("send"));
}

// The page of a job that mpirun started.
class Job : public Page {
 protected:
  void SetUp() override {
    if (Path(JOB_SCENES).empty()) GTEST_SKIP() << "Test skipped: MPI was not found";
    Page::SetUp();
  }
};

TEST_F(Job, ShowsEachMessageAndCollectiveAcrossItsProcesses) {
  show_file(run_job("ring").replace_extension("2.json"));
  EXPECT_EQ(pressed_buttons(), Json{"whole run"});
  EXPECT_EQ(texts_of(".process"), (Json{"process 0", "process 1", "process 2"}));
  EXPECT_EQ(
      browser->evaluate(R"(timeline.exchanges.map(({parts}) => {
              return parts.map((part) => `${part.process} ${part.label.name}`).join(', ');
            }).sort())"),
      (Json{"0 MPI_Allreduce, 1 MPI_Allreduce, 2 MPI_Allreduce",
            "0 MPI_Finalize, 1 MPI_Finalize, 2 MPI_Finalize", "0 MPI_Init, 1 MPI_Init, 2 MPI_Init",
            "0 MPI_Isend, 1 MPI_Recv", "0 MPI_Recv, 2 MPI_Isend", "1 MPI_Isend, 2 MPI_Recv"}));
  EXPECT_EQ(browser->evaluate(R"(timeline.exchanges.every(({parts}) => {
              const sources = parts.filter((part) => part.label.kind !== 'receive');
              const targets = parts.filter((part) => part.label.kind !== 'send');
              return sources.every(({start}) => targets.every(({end}) => start <= end));
            }))"),
            true)
      << "data arrives before it is sent";

  hover("slice.label.kind === 'send'");
  expect_text("#tooltip", "toprocess 1bytes1 KiB");
  expect_text("#tooltip code", "MPI_Isend(data,");
  expect_text("#tooltip code:last-child", "MPI_Recv(data + kCount,");
}

TEST_F(Job, ShowsItsMistakeOnce) {
  show_file(run_job("early_send", 3));
  expect_text("#summary", "3 processes");
  EXPECT_EQ(texts_of(".gap"), Json::array());
  const Json mistake =
      Json::parse(contents_of(scratch("early_send.1.json")))["otherData"]["mistakes"].at(0);
  EXPECT_EQ(texts_of(".mistake summary"),
            Json{"mistake: " + mistake["message"].get<std::string>() + " [host-race]"});
  EXPECT_EQ(pressed_buttons(), Json{"mistake"});
}

// Counts rectangles, since the time of a frame depends on what else the machine is doing.
TEST_F(Page, DrawsAHundredThousandHairlinesAsOneRectangle) {
  show(trace_of("nothing"));
  const Json boxes = browser->evaluate(R"({
    const slices = Array.from({length: 100000}, (_, i) => [i, 0.5, 0]);
    const labels = [{name: 'step', kind: 'kernel', args: {}}];
    const lane = {group: 'GPU 0', name: 'stream 1', slices};
    const [{rows: [row]}] = workLanes({lanes: [lane], labels, flows: []});
    const boxes = [];
    const whole = {start: 0, end: slices.length};
    forEachVisible(row.slices, whole, 1000, (_, left, right) => boxes.push([left, right]));
    return boxes;
  })");
  EXPECT_EQ(boxes, Json::parse("[[0, 1000]]"));
}

}  // namespace
}  // namespace timeline_test
