#pragma once

#include <memory>
#include <string>

#include "crawler/browser/rendering.hpp"
#include "crawler/browser/traffic.hpp"

namespace sitekeep::browser {

/// One tab, which renders one page after another. One thread uses it. Its functions throw
/// BrowserError, after which the tab is to be dropped.
class Tab {
 public:
  /// `options` must outlive the tab.
  Tab(std::shared_ptr<Traffic> traffic, const Options& options);
  ~Tab();
  Tab(const Tab&) = delete;
  Tab& operator=(const Tab&) = delete;

  /// Whether the browser takes the text as a CSS selector.
  [[nodiscard]] bool is_selector(const std::string& text);

  [[nodiscard]] Rendering render(const std::string& url);

 private:
  Json call(std::string_view method, Json parameters = Json::object());
  /// Calls a function of scripts/page_watch.js or scripts/page_snapshot.js.
  Json run(std::string_view function, const Json& argument);
  /// Returns false if the page is still busy at its time limit.
  bool come_to_rest(const std::string& selector);
  void scroll(Rendering& rendering);
  void take_pictures(Rendering& rendering);
  void take_dom(Rendering& rendering);

  std::shared_ptr<Traffic> traffic_;
  const Options& options_;
  std::string session_;
  std::string target_;
  std::shared_ptr<Visit> visit_;
  Clock::time_point limit_;
};

}  // namespace sitekeep::browser
