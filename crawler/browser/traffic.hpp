#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>

#include "crawler/browser/chromium.hpp"
#include "crawler/browser/rendering.hpp"

namespace sitekeep::browser {

/// The requests of one page in one tab. Any thread may call.
class PageTraffic {
 public:
  PageTraffic(std::string url, std::string frame, bool may_leave)
      : url{std::move(url)}, frame{std::move(frame)}, may_leave{may_leave} {}

  /// Returns once no request is open, with a number that grows at each sign of traffic; or with
  /// nothing at the deadline.
  [[nodiscard]] std::optional<std::uint64_t> wait_for_quiet(Clock::time_point deadline);
  [[nodiscard]] std::uint64_t activity();
  /// Where the page tried to navigate to.
  [[nodiscard]] std::vector<std::string> departures();
  /// Why its tab is gone, or an empty text.
  [[nodiscard]] std::string loss();

  const std::string url;
  const std::string frame;  ///< The id of the main frame.
  const bool may_leave;

 private:
  friend class Traffic;

  /// Runs `step` under the lock, as a sign of traffic.
  void note(const std::function<void()>& step);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t activity_ = 0;
  int unanswered_ = 0;
  /// Requests that the page has announced, and whose body has not reached it yet.
  std::map<std::string, Clock::time_point> announced_;
  bool arrived_ = false;
  std::atomic<bool> clicked_ = false;
  std::vector<std::string> departures_;
  std::string loss_;
};

/// A running browser that cannot reach the network: it hands each request to `on_request`, on the
/// connection's thread. Dialogs are dismissed, downloads refused, and a page stays where it is.
/// Any thread may call. It must be owned by a shared_ptr.
class Traffic : public std::enable_shared_from_this<Traffic> {
 public:
  /// Throws StorageError if the browser cannot be started, with what it said.
  Traffic(const std::filesystem::path& program, const std::string& user_agent, Sandbox sandbox,
          std::function<void(Request)> on_request);

  [[nodiscard]] DevTools& devtools() { return chromium_.devtools(); }
  [[nodiscard]] bool has_sandbox() const { return chromium_.has_sandbox(); }

  /// Has the tab's requests, and those of its frames and workers, intercepted.
  void watch(const std::string& session);
  /// From now on they count for `page`. While that is null, they fail.
  void assign(const std::string& session, std::shared_ptr<PageTraffic> page);
  /// From now on its requests are marked as Request::after_click.
  void expect_clicks(PageTraffic& page) { has_clicked_ = page.clicked_ = true; }
  /// Ends the connection, and wakes all who wait.
  void close();

 private:
  void on_event(const std::string& session, const std::string& event, Json& details);
  void on_paused(const std::string& session, Json& details);
  void follow_workers(const std::string& session);
  [[nodiscard]] std::shared_ptr<PageTraffic> page_of(const std::string& session);

  std::function<void(Request)> on_request_;
  std::atomic<bool> has_clicked_ = false;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<PageTraffic>> pages_;  ///< By a tab's session.
  std::map<std::string, std::string> parents_;                 ///< By a worker's session.
  Chromium chromium_;
};

}  // namespace sitekeep::browser
