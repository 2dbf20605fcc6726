// How a reader moves through the page: by mouse, keys, fingers and address, and in an iframe.
#include <fstream>

#include "page_fixture.hpp"

namespace timeline_test {
namespace {

constexpr char first_kernel[] = "slice.label.kind === 'kernel'";

// Waits until a JavaScript condition holds, but for at most 20 seconds.
bool becomes_true(Browser& browser, const std::string& condition) {
  return browser.evaluate("(async () => { const holds = () => Boolean(" + condition + R"();
    for (let tries = 0; tries < 1000 && !holds(); ++tries) {
      await new Promise((go) => setTimeout(go, 20));
    }
    return holds();
  })())");
}

void touch(Browser& browser, const char* type, const Json& fingers) {
  browser.call("Input.dispatchTouchEvent", {{"type", type}, {"touchPoints", fingers}});
}

// Two fingers, each `distance` to one side of a point.
Json fingers_around(const Json& point, double distance) {
  const double x = point["x"];
  return {{{"id", 0}, {"x", x - distance}, {"y", point["y"]}},
          {{"id", 1}, {"x", x + distance}, {"y", point["y"]}}};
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

TEST_F(Page, ShowsDetailsOnATapAndZoomsOnAPinch) {
  show(trace_of("pipeline"));
  const Json point = point_on(first_kernel);
  browser->evaluate("{ onpointerup = () => (window.early = Boolean(timeline.selected)); }");
  touch(*browser, "touchStart", Json::array({point}));
  touch(*browser, "touchEnd", Json::array());
  EXPECT_EQ(browser->evaluate("early"), false) << "the tap's click could hit the details' buttons";
  EXPECT_TRUE(becomes_true(*browser, "timeline.selected"));
  EXPECT_EQ(texts_of("#facts code"), Json{"store<<<2, 32, 0, stream>>>(mine);"});
  click("#previous");
  expect_text("#facts h3", "cudaMemcpyAsync");
  click("#close");
  EXPECT_EQ(texts_of("#facts"), Json{""});

  const double length = view("length");
  touch(*browser, "touchStart", fingers_around(point, 30));
  touch(*browser, "touchMove", fingers_around(point, 60));
  touch(*browser, "touchEnd", Json::array());
  EXPECT_NEAR(view("length"), length / 2, length / 100);
  EXPECT_EQ(texts_of("#facts"), Json{""}) << "a pinch is not a tap";
}

TEST_F(Page, ReadsDetailsOutForTheKeyboard) {
  show(trace_of("pipeline"));
  const std::string live = "[aria-live=polite]";
  browser->evaluate("document.querySelector('[tabindex=\"0\"]').focus()");
  press("Enter");
  expect_text(live, "outerlaneHost, thread 0");
  press("ArrowDown");
  expect_text(live, "innerlaneHost, thread 0");
  press("ArrowDown");
  expect_text(live, "cudaMemcpyAsync");
  press("ArrowRight");
  expect_text(live, "launch store");
  const double length = view("length");
  press("Enter");
  EXPECT_LT(view("length"), length);
  press("ArrowRight");
  EXPECT_EQ(browser->evaluate("overlap(timeline.selected, timeline.view)"), true);
  press("Escape");
  EXPECT_EQ(texts_of(live), Json{""});
}

TEST_F(Page, PutsTheViewIntoTheAddressAndRestoresIt) {
  show(trace_of("pipeline"));
  const Json entries = browser->evaluate("history.length");
  click("nav button");
  EXPECT_TRUE(becomes_true(*browser, "location.hash === '#whole%20run'"));

  press("+");
  click("#fold");
  browser->evaluate("selectFirst(timeline)");
  ASSERT_TRUE(becomes_true(*browser, "location.hash.includes('slice=')"));
  EXPECT_EQ(browser->evaluate("history.length"), entries);
  const Json texts = texts_of("#facts, #fold, .lane");
  const double start = view("start");
  const double length = view("length");

  browser->open(scratch("page.html"), browser->evaluate("location.hash"));
  EXPECT_NEAR(view("start"), start, 0.001);
  EXPECT_NEAR(view("length"), length, 0.002);
  EXPECT_EQ(texts_of("#facts, #fold, .lane"), texts);
}

TEST_F(Page, FollowsTheAddressAndIgnoresGarbageInIt) {
  show(trace_of("pipeline"));
  browser->open(scratch("page.html"), "#GPU%20work");
  EXPECT_EQ(pressed_buttons(), Json{"GPU work"});
  go_to("#whole%20run");
  EXPECT_EQ(pressed_buttons(), Json{"whole run"});
  go_to("#from=10&to=30");
  EXPECT_EQ(view("start"), 10);
  EXPECT_EQ(view("length"), 20);

  for (const char* garbage : {"#%", "#<img src=x>", "#from=9&to=1", "#from=0&to=Infinity",
                              "#from=x&slice=length.0.99&scroll=x", "#range=__proto__&slice=0"}) {
    go_to(garbage);
    EXPECT_EQ(texts_of("[aria-pressed=true] span, #facts, img"), (Json{"outer", ""})) << garbage;
  }
}

TEST_F(Page, LetsThePageAroundItScrollAndChooseTheTheme) {
  ASSERT_EQ(convert(trace_of("pages").dump(), scratch("page.html")).status, 0);
  std::ofstream(scratch("outer.html"))
      << "<body style='height: 3000px'><iframe id=frame width=360 height=700></iframe>";
  browser->open(scratch("outer.html"));
  // Unlike another file, a srcdoc has the origin of the page around it, which can then look inside.
  browser->evaluate("new Promise((go) => { frame.onload = () => go(); frame.srcdoc = " +
                    Json(contents_of(scratch("page.html"))).dump() + "; })");
  browser->evaluate("{ window.inner = frames[0].document; }");
  EXPECT_EQ(browser->evaluate("inner.documentElement.scrollWidth"), 360);
  const Json entries = browser->evaluate("history.length");
  const std::string length = "inner.getElementById('length').textContent";
  const std::string chart = "inner.getElementById('chart')";
  const Json before = browser->evaluate(length);
  const Json point =
      browser->evaluate("({x: 250, y: " + chart + ".getBoundingClientRect().y + 60, deltaX: 0})");

  constexpr int control_key = 2;
  mouse("mouseWheel", point, {{"deltaY", -300}, {"modifiers", control_key}});
  EXPECT_TRUE(becomes_true(*browser, "inner.location.hash.includes('from=')"));
  const Json zoomed = browser->evaluate(length);
  EXPECT_NE(zoomed, before);
  EXPECT_EQ(browser->evaluate("history.length"), entries);

  mouse("mouseWheel", point, {{"deltaY", 30}});
  EXPECT_TRUE(becomes_true(*browser, "scrollY > 0"));
  EXPECT_EQ(browser->evaluate(length), zoomed);
  EXPECT_EQ(browser->evaluate("getComputedStyle(" + chart + ").touchAction"), "pan-y");

  browser->evaluate("frame.style.colorScheme = 'dark'");
  EXPECT_TRUE(becomes_true(*browser, "frames[0].themeColor('paper') === '#1a1e25'"));
}

}  // namespace
}  // namespace timeline_test
