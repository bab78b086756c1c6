#include "crawler/browser/replay/journey_player.hpp"

#include <algorithm>
#include <set>

#include "crawler/browser/page_login.hpp"
#include "crawler/browser/page_pictures.hpp"
#include "crawler/browser/replay/step_maker.hpp"

namespace sitekeep::browser {
namespace {

class JourneyPlayer {
 public:
  explicit JourneyPlayer(PageDriver& tab) : tab_{tab} {}

  /// Nothing is thrown, since another attempt would send the same forms again.
  Rendering run() {
    try {
      for (const auto& step : replay_.journey->steps) play(step);
      result_.step = nullptr;
      if (replay_.signs_in) result_.session = session_of(tab_);
    } catch (const BrowserError& error) {
      result_.failure = error.what();
    } catch (const Json::exception&) {
      result_.failure = "the page kept its content from being read";
    }
    return std::move(result_);
  }

 private:
  void play(const Step& step) {
    result_.step = &step;
    tab_.start_clock();
    auto action = maker_.make(step);
    if (step.number < start_.number) return;
    tab_.start_clock();
    const bool is_at_rest = come_to_rest();
    if (replay_.is_stopped) throw BrowserError{"it was stopped"};
    result_.actions.push_back(std::move(action));
    used_frames_.insert(maker_.frame().path.begin(), maker_.frame().path.end());
    // What stands there before a wait is over depends on the moment.
    const auto& steps = replay_.journey->steps;
    const bool is_awaited = &step != &start_ && &step != &steps.back() &&
                            steps.at(static_cast<std::size_t>(step.number)).waits();
    if (replay_.signs_in || is_awaited) return;
    take_page(step, is_at_rest);
    if (is_at_rest) take_late_result(step);
  }

  /// A timer that the step has set may bring its result, or only take a notice away. So the later
  /// page is taken in place of the first if it has new words.
  void take_late_result(const Step& step) {
    const auto in_frame = [&](std::string_view function) {
      return tab_.run(function, nullptr, frame_document(tab_, maker_.frame()));
    };
    std::set<std::string> before;
    try {
      if (in_frame("hasStepTimer") != true) return;
      in_frame("shownLines").get_to(before);
      while (in_frame("hasStepTimer") == true) in_frame("awaitLateTimer");
    } catch (const BrowserError&) {
      if (before.empty()) return;  // The step has closed its frame. Else a timer has led it on.
    }
    tab_.start_clock();
    const bool is_at_rest = come_to_rest();
    if (replay_.is_stopped) throw BrowserError{"it was stopped"};
    const std::set<std::string> after = in_frame("shownLines");
    if (std::ranges::includes(before, after)) return;
    if (result_.pages.back().step == &step) result_.pages.pop_back();
    take_page(step, is_at_rest);
  }

  bool come_to_rest() {
    const bool is_at_rest = tab_.rest_on_last_page();
    if (!is_at_rest || maker_.frame().path.empty()) return is_at_rest;
    try {
      return tab_.come_to_rest({}, false, frame_document(tab_, maker_.frame()));
    } catch (const BrowserError&) {
      return tab_.rest_on_last_page();  // The step has closed its frame, or led it on.
    }
  }

  /// With the markup of the frames that were used, and of those from the page's own origin.
  Json snapshot(const Json& node, const Handle& document, const Json& origin) {
    for (const auto& child : node.value("childFrames", Json::array())) {
      const std::string id = child.at("frame").at("id");
      if (!used_frames_.contains(id) && child.at("frame").at("securityOrigin") != origin) continue;
      const auto inner = snapshot(child, frame_document(tab_, id), origin);
      if (!inner.is_null()) tab_.run("keepFrame", inner.at("markup"), frame_element(tab_, id));
    }
    return tab_.run("snapshot", {{"url", ""}, {"selector", ""}}, document);
  }

  void take_page(const Step& step, bool is_at_rest) {
    const auto tree = frame_tree(tab_);
    const auto seen = snapshot(tree, {}, tree.at("frame").at("securityOrigin"));
    if (seen.is_null()) throw BrowserError{"it led to something that is not a web page"};
    // What a style sheet shows under the pointer leaves no trace in the DOM.
    if (!result_.pages.empty() && seen.at("markup") == result_.pages.back().dom &&
        step.kind != Step::Kind::hover && !replay_.kept_anyway.contains(step.number))
      return;
    auto screenshot = take_screenshot(tab_);
    Rendering page{.url = address_of_frame(tree),
                   .dom = seen.at("markup"),
                   .media_type = seen.at("xml") == true ? "application/xhtml+xml" : "text/html",
                   .screenshot = std::move(screenshot.png),
                   .is_restless = !is_at_rest,
                   .is_loading = tab_.says_it_is_loading(),
                   .step = &step};
    if (!screenshot.warning.empty()) page.warnings.push_back(std::move(screenshot.warning));
    result_.pages.push_back(std::move(page));
  }

  PageDriver& tab_;
  const Replay& replay_ = *tab_.options.replay;
  const Step& start_ = replay_.journey->start();
  StepMaker maker_{tab_};
  std::set<std::string> used_frames_;
  Rendering result_{.url = start_.value};
};

}  // namespace

Rendering replay_journey(PageDriver& tab) { return JourneyPlayer{tab}.run(); }

}  // namespace sitekeep::browser
