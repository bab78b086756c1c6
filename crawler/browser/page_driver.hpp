#pragma once

#include <memory>
#include <string>

#include "crawler/browser/rendering.hpp"
#include "crawler/browser/traffic.hpp"

namespace sitekeep::browser {

/// The protocol's name for an object of a page's scripts, such as an element or a document.
using Handle = std::string;

/// One tab, which loads one page after another and runs our scripts in it. One thread uses it. Its
/// functions throw BrowserError, after which the tab is to be dropped.
///
/// A page is *at rest* when it has loaded, no request is open, no answer is still being read, its
/// queue of tasks has run empty, and its DOM has stood still for 100 ms. Unfinished work holds it
/// for at most 8 s after its last request. Timers, further changes and an empty body hold it for at
/// most 2 s. If it still says "Loading…", the timers of its first twelve seconds are awaited.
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

  /// A phone's window stays as it is.
  void resize(int width, int height);
  void load(const std::string& url);
  /// Afterwards the page can ask for nothing more.
  void leave();
  /// To be called before any click. It holds until leave().
  void expect_clicks();
  /// Returns false if the page is still busy when the time is up. A `patient` wait is longer.
  /// `frame` is the document to wait for, if that is not the page's own.
  bool come_to_rest(const std::string& selector = {}, bool patient = false,
                    const Handle& frame = {});
  /// The same, with Options::wait_for, and longer for a page that says that it is loading.
  bool finish_loading(bool patient = false);
  /// The same, in a tab whose page may go on to others.
  bool rest_on_last_page();
  [[nodiscard]] bool says_it_is_loading();

  Json call(std::string_view method, Json parameters = Json::object());
  /// Calls a function of scripts/. With an `object` it runs in that object's frame, and gets the
  /// object as its second argument.
  Json run(std::string_view function, const Json& argument = nullptr, const Handle& object = {});
  /// The value of an expression in which `this` is the object; or, unless `by_value`, its Handle.
  Json evaluate_on(const Handle& object, const std::string& script, bool by_value = true);
  [[nodiscard]] PageTraffic& page_traffic() const { return *page_traffic_; }

  const Options& options;

 private:
  /// Throws if the tab is gone.
  [[nodiscard]] Clock::time_point script_deadline() const;

  std::shared_ptr<Traffic> traffic_;
  std::string session_;
  std::string target_;
  std::shared_ptr<PageTraffic> page_traffic_;
  Clock::time_point limit_;
  bool has_clicked_ = false;
};

}  // namespace sitekeep::browser
