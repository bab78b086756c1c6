#pragma once

#include <memory>
#include <string>

#include "crawler/browser/rendering.hpp"
#include "crawler/browser/traffic.hpp"

namespace sitekeep::browser {

/// One tab, which loads one page after another and runs our scripts in it. One thread uses it. Its
/// functions throw BrowserError, after which the tab is to be dropped.
class PageDriver {
 public:
  /// `options` must outlive the tab. `storage` is that of a Session.
  PageDriver(std::shared_ptr<Traffic> traffic, const Options& options, const std::string& storage);
  ~PageDriver();
  PageDriver(const PageDriver&) = delete;
  PageDriver& operator=(const PageDriver&) = delete;

  /// Whether the browser takes the text as a CSS selector.
  [[nodiscard]] bool is_selector(const std::string& text);

  /// Gives the steps that follow Options::timeout.
  void start_clock() { limit_ = Clock::now() + options.timeout; }
  void start_clock(std::chrono::milliseconds time) { limit_ = Clock::now() + time; }
  [[nodiscard]] bool has_time() const { return Clock::now() < limit_; }

  void load(const std::string& url);
  /// Afterwards the page can ask for nothing more.
  void leave();
  /// To be called before any click. It holds until leave().
  void expect_clicks();
  /// Returns false if the page is still busy when the time is up. A `patient` wait is longer.
  bool come_to_rest(const std::string& selector = {}, bool patient = false);

  Json call(std::string_view method, Json parameters = Json::object());
  /// Calls a function of scripts/.
  Json run(std::string_view function, const Json& argument = nullptr);
  [[nodiscard]] PageTraffic& page_traffic() const { return *page_traffic_; }

  const Options& options;

 private:
  std::shared_ptr<Traffic> traffic_;
  std::string session_;
  std::string target_;
  std::shared_ptr<PageTraffic> page_traffic_;
  Clock::time_point limit_;
  bool has_clicked_ = false;
};

}  // namespace sitekeep::browser
