#include "crawler/browser/page_rendering.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/text.hpp"
#include "crawler/browser/page_pictures.hpp"

namespace sitekeep::browser {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Lead::Field, name, value, changed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Lead, url, method, charset, fields)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Click, kind, label, element, link, leads, failed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Sight, texts, choices, links, files)

namespace {

class PageRendering {
 public:
  PageRendering(PageDriver& tab, const std::string& url, Purpose purpose)
      : tab_{tab}, purpose_{purpose}, page_{.url = url} {}

  Rendering run() {
    tab_.start_clock();
    load();
    page_.is_restless = !tab_.has_time();
    if (page_.is_restless)
      warn(
          "The page was still loading or changing when --render-timeout was up, and is shown as it "
          "was then.");
    tab_.start_clock();
    if (purpose_ == Purpose::compare) page_.screenshot = screenshot();
    if (has_control()) {
      if (!is_sample()) page_.unclicked = screenshot();
      start_clicking();
      open_controls();
    }
    if (!is_sample()) take_pictures();
    if (options_.tells_sight) tab_.run("whatShows").get_to(page_.sight);
    page_.is_loading = tab_.says_it_is_loading();
    const bool has_links = options_.clicks_unasked && tab_.run("markLinks") != 0;
    take_dom();
    note_departures();
    start_clicking();
    if (has_links) try_links();
    tab_.leave();
    return std::move(page_);
  }

 private:
  [[nodiscard]] bool is_sample() const {
    return purpose_ == Purpose::check || purpose_ == Purpose::compare;
  }

  void warn(std::string sentence) {
    if (std::ranges::count(page_.warnings, sentence) == 0)
      page_.warnings.push_back(std::move(sentence));
  }

  /// A few clicks show whether a sample holds something back.
  void start_clicking() {
    constexpr std::chrono::milliseconds kClickingInSample{2500};
    tab_.start_clock(is_sample() ? kClickingInSample : options_.timeout);
  }

  void load() {
    tab_.load(page_.url);
    if (tab_.finish_loading(purpose_ == Purpose::confirm)) scroll();
  }

  void scroll() {
    constexpr std::int64_t kScreensAtOnce = 10;
    auto left = options_.scrolls;
    while (left > 0) {
      const std::int64_t screens = tab_.run("scrollDown", std::min(left, kScreensAtOnce));
      left -= screens;
      if (screens == 0 || !tab_.come_to_rest()) break;
    }
    if (left == options_.scrolls) return;
    if (tab_.run("findFleetingLists") != 0) {
      keep_all_rows();
    } else if (left == 0 && tab_.run("scrollDown", 0) != 0) {
      warn(fmt::format("The page may load more below the {} that were scrolled (--render-scrolls).",
                       format_count(static_cast<std::uint64_t>(options_.scrolls), "screen")));
    }
  }

  void keep_all_rows() {
    tab_.start_clock();
    // For a check it is enough that the rows below the first screens show.
    auto state = tab_.run("collectRows");
    while (state == "more" && !is_sample() && tab_.has_time()) state = tab_.run("collectRows");
    if (state != "whole") {
      page_.unfinished = fmt::format(
          "a list in it shows only the rows in sight, and {}",
          state == "more" ? "had more when --render-timeout was up" : "some may be missing");
    }
    tab_.start_clock();
    tab_.run("showAllRows");
    tab_.come_to_rest();
  }

  /// A page that draws while its picture is taken was not at rest after all.
  void take_pictures() {
    page_.screenshot = screenshot();
    if (has_drawn_late_ && tab_.has_time() && tab_.come_to_rest()) page_.screenshot = screenshot();
    if (options_.pdf && !page_.screenshot.empty()) page_.pdf = print_page(tab_);
  }

  bool has_control() {
    return tab_.run("findControl",
                    {{"selectors", options_.clicks}, {"unasked", options_.clicks_unasked}}) == true;
  }

  /// Calls the script's `press`, lets the page answer, and records what `end` tells. If `press`
  /// has found nothing to click, returns what it says.
  std::optional<Json> click(std::string_view press, std::string_view end) {
    tab_.expect_clicks();
    const auto activity = tab_.page_traffic().activity();
    auto pressed = tab_.run(press);
    if (!pressed.contains("waits")) return pressed;
    if (pressed.at("waits") == true || tab_.page_traffic().activity() != activity)
      tab_.come_to_rest();
    auto done = tab_.run(end);
    if (done.is_null()) return done;
    page_.clicks.push_back(done);
    for (const auto& address : done.value("revealed", Json::array()))
      page_.routes.push_back(address);
    return std::nullopt;
  }

  void open_controls() {
    bool has_more = true;
    while (has_more && tab_.has_time()) {
      click("pressControl", "endControl");
      has_more = has_control();
    }
    if (has_more) page_.unfinished = "it had more to open when --render-timeout was up";
    tab_.run("showAllOpened");
    if (tab_.come_to_rest()) scroll();
  }

  /// A click may take the other links away, as a router does. Then the page is loaded again.
  void try_links() {
    for (std::size_t tried_before = 0; tab_.has_time();) {
      const auto state = click("pressLink", "endLink");
      if (!state) continue;
      if (!state->is_null() && state->at("tried").size() >= state->at("names").size()) return;
      if (state->is_null() ||
          std::exchange(tried_before, state->at("tried").size()) == state->at("tried").size()) {
        page_.unfinished =
            "some of its links disappeared after a click, before the browser could try them";
        return;
      }
      load_again(*state);
    }
    page_.unfinished = "it had more links to try when --render-timeout was up";
  }

  void load_again(const Json& links) {
    tab_.leave();
    load();
    tab_.run("resumeLinks", links);
    const auto recorded = page_.clicks.size();
    if (has_control()) open_controls();
    page_.clicks.resize(recorded);
    tab_.run("markLinks");
  }

  std::string screenshot() {
    auto taken = take_screenshot(tab_);
    if (!taken.warning.empty()) warn(std::move(taken.warning));
    has_drawn_late_ = taken.was_drawn_meanwhile;
    return std::move(taken.png);
  }

  void take_dom() {
    auto snapshot = tab_.run("snapshot", {{"url", page_.url}, {"selector", options_.wait_for}});
    if (snapshot.is_null())
      throw BrowserError{"the page replaced itself with another page while it was being read"};
    page_.dom = std::move(snapshot.at("markup").get_ref<std::string&>());
    page_.media_type = snapshot.at("xml") == true ? "application/xhtml+xml" : "text/html";
    snapshot.at("routes").get_to(page_.routes);
    page_.lacks_awaited = snapshot.at("found") != true;
    if (snapshot.at("triedWebRtc") == true)
      warn("The page tried to use WebRTC, which cannot be captured.");
  }

  void note_departures() {
    for (auto& departure : tab_.page_traffic().departures()) {
      if (page_.warnings.size() < 3) {
        warn(fmt::format("The page tried to go on to {}, and sitekeep stopped it from leaving.",
                         cut_text(departure, 200)));
      }
      page_.routes.push_back(std::move(departure));
    }
  }

  PageDriver& tab_;
  const Options& options_ = tab_.options;
  Purpose purpose_;
  Rendering page_;
  bool has_drawn_late_ = false;  ///< During the last screenshot, when its timers were held back.
};

}  // namespace

Rendering render_page(PageDriver& tab, const std::string& url, Purpose purpose) {
  return PageRendering{tab, url, purpose}.run();
}

}  // namespace sitekeep::browser
