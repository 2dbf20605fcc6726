// The page, as Chromium shows it. Every test also fails on a console message or a request.
#include <gtest/gtest.h>

#include <memory>
#include <tuple>

#include "browser.hpp"

namespace timeline_test {
namespace {

class Page : public testing::Test {
 protected:
  static void TearDownTestSuite() { browser.reset(); }

  void SetUp() override {
    const std::optional<Path> chromium = find_chromium();
    if (!chromium) GTEST_SKIP() << "Test skipped: Chromium is not on PATH, nor named in CHROMIUM";
    if (!browser) browser = std::make_unique<Browser>(*chromium);
  }

  void TearDown() override {
    if (browser) {
      EXPECT_EQ(Json(browser->complaints()), Json::array());
    }
  }

  static void show_file(const Path& trace) {
    const Outcome outcome = convert_file(trace, scratch("page.html"));
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    browser->open(scratch("page.html"));
  }

  static void show_job(const std::vector<Json>& traces) {
    write_job(traces, scratch("shown.json"));
    show_file(scratch("shown.json"));
  }

  static void show(const Json& trace) { show_job({trace}); }

  static Json texts_of(const std::string& selector) {
    return browser->evaluate("[...document.querySelectorAll('" + selector +
                             "')].map((node) => node.textContent)");
  }

  static void expect_text(const std::string& selector, const std::string& words) {
    const std::string text = texts_of(selector).at(0);
    EXPECT_NE(text.find(words), std::string::npos) << text;
  }

  // The middle of what can be seen of the first slice for which `condition` holds.
  static Json point_on(const std::string& condition) {
    return browser->evaluate(R"({
      const box = timeline.boxOf(slicesOf(timeline.lanes).find((slice) => )" +
                             condition + R"());
      const {x, y, width} = timeline.canvas.getBoundingClientRect();
      const middle = (Math.max(box.left, 0) + Math.min(box.right, width)) / 2;
      return {x: x + middle, y: y + box.top + box.height / 2};
    })");
  }

  static void mouse(const char* type, Json event, const Json& more = Json::object()) {
    event["type"] = type;
    event.update(more);
    browser->call("Input.dispatchMouseEvent", event);
  }

  static void hover(const std::string& condition) { mouse("mouseMoved", point_on(condition)); }

  static void press(const char* key) {
    browser->call("Input.dispatchKeyEvent", {{"type", "keyDown"}, {"key", key}});
  }

  static double view(const std::string& part) { return browser->evaluate("timeline.view." + part); }

  static Json colour_at(const Json& point) {
    return browser->evaluate("{ const point = " + point.dump() + R"(;
      const {x, y} = timeline.canvas.getBoundingClientRect();
      const context = timeline.canvas.getContext('2d');
      const pixel = context.getImageData(point.x - x, point.y - y - 7, 1, 1);
      return '#' + [...pixel.data.slice(0, 3)].map((v) => v.toString(16).padStart(2, 0)).join('');
    })");
  }

  // Whether a line joins the first exchange that has a slice of this kind, in a job of two.
  static bool is_joined(const std::string& kind) {
    return browser->evaluate("{ const kind = '" + kind + R"(';
      const exchange = timeline.exchanges.find((exchange) => partOf(exchange, kind));
      const [from, to] = exchange.parts.map((part) => {
        return timeline.pointOf(part, part.label.kind === 'send' ? part.start : part.end);
      });
      const [x, y] = [(from.x + to.x) / 2, (from.y + to.y) / 2];
      // Chromium complains if one canvas is read twice.
      const copy = new OffscreenCanvas(4, 4).getContext('2d');
      copy.drawImage(timeline.canvas, 2 - x, 2 - y);
      const {data} = copy.getImageData(0, 0, 4, 4);
      return data.some((red, index) => index % 4 === 0 && red < 200 && data[index + 3] > 0);
    })");
  }

  static inline std::unique_ptr<Browser> browser;
};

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
  EXPECT_EQ(texts_of("[aria-pressed=true]"), Json{"outer"});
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
  expect_text("#tooltip", "since its call");
  mouse("mouseMoved", {{"x", 1}, {"y", 1}});
  EXPECT_EQ(texts_of("#tooltip:not([hidden])"), Json::array());
}

TEST_F(Page, ZoomsAndPans) {
  show(trace_of("pipeline"));
  const double length = view("length");
  press("+");
  EXPECT_LT(view("length"), length);
  const double start = view("start");
  press("ArrowRight");
  EXPECT_GT(view("start"), start);

  press("0");
  const double whole = view("length");
  const Json point = point_on("slice.label.kind === 'kernel'");
  mouse("mouseWheel", point, {{"deltaX", 0}, {"deltaY", -300}});
  EXPECT_DOUBLE_EQ(view("length"), whole / 2);
  EXPECT_NEAR(point_on("slice.label.kind === 'kernel'")["x"], point["x"], 3);

  const double before_drag = view("start");
  mouse("mousePressed", point, {{"button", "left"}});
  mouse("mouseMoved", point, {{"button", "left"}, {"x", point["x"].get<double>() - 50}});
  mouse("mouseReleased", point, {{"button", "left"}});
  EXPECT_GT(view("start"), before_drag);
}

TEST_F(Page, MapsWhoHoldsEachPage) {
  show(trace_of("pages"));
  press("0");
  EXPECT_EQ(
      browser->evaluate("timeline.lanes.at(-1).rows.map((row) => row.slices.map((s) => s.text))"),
      Json::parse(R"([["host"], ["host", "GPU 1", "GPU 0"],
                            ["host", "host, GPU 1", "host, GPU 0, GPU 1"]])"));
  EXPECT_EQ(colour_at(point_on("slice.text === 'GPU 1'")), browser->evaluate("GPU_FILLS[1]"));
  expect_text("#legend", "on GPU 0on GPU 1on severalon the host");
  hover("slice.text === 'GPU 1'");
  expect_text("#tooltip", "page 1 of 3");
  expect_text("#tooltip code", "cudaMallocManaged");
}

TEST_F(Page, OpensOnAMistake) {
  show(trace_of("deadlock", 3));
  EXPECT_EQ(texts_of("[aria-pressed=true]"), Json{"mistake"});
  expect_text(".mistake[open]", "scenes.cu:");
}

TEST_F(Page, KeepsHostileNamesAsText) {
  Json trace = trace_of("hostile");
  const std::string markup = "<img src=x>";
  trace["otherData"]["program"] = markup;
  trace["otherData"]["advice"] = {{{"kind", markup}, {"message", markup}, {"diagnosis", markup}}};
  show(trace);
  const std::string name =
      "</script><img src=x onerror=\"document.title='broken'\"><!--<script>\\\uFFFD";
  EXPECT_EQ(texts_of("[aria-pressed=true]"), Json{name});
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
  EXPECT_EQ(texts_of("nav button"), (Json{"whole run", "GPU work", "outer"}));
  EXPECT_EQ(texts_of("[aria-pressed=true]"), Json{"outer"});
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
  expect_text("#tooltip", "parts2, in processes 0, 1last to startprocess 1, 5 µs later");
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
  EXPECT_EQ(texts_of("[aria-pressed=true]"), Json{"whole run"});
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
  EXPECT_EQ(texts_of("[aria-pressed=true]"), Json{"mistake"});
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
