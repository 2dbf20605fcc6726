// The page, as Chromium shows it. Every test also fails on a console message or a request.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "browser.hpp"

namespace timeline_test {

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
      EXPECT_EQ(Json(browser->take_complaints()), Json::array());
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

  static Json pressed_buttons() { return texts_of("[aria-pressed=true] span"); }

  static void click(const std::string& selector) {
    browser->evaluate("document.querySelector('" + selector + "').click()");
  }

  // Changes the address's # part, as a reader or a link would.
  static void go_to(const std::string& hash) {
    browser->evaluate("new Promise((go) => { onhashchange = () => go(); location.hash = " +
                      Json(hash).dump() + "; })");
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

  static Json color_at(const Json& point) {
    return browser->evaluate("{ const point = " + point.dump() + R"(;
      const {x, y} = timeline.canvas.getBoundingClientRect();
      const copy = new OffscreenCanvas(1, 1).getContext('2d');
      copy.drawImage(timeline.canvas, Math.round(x - point.x), Math.round(y - point.y) + 7);
      const pixel = copy.getImageData(0, 0, 1, 1);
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

}  // namespace timeline_test
