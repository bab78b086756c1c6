#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "crawler/browser/rendering.hpp"

namespace sitekeep::browser {

/// Renders pages in several tabs at once. A page whose tab hangs or crashes is tried again in a
/// new tab, and a browser that has ended is started again. One thread calls it.
///
/// A page gets one more try after its tab has hung or crashed, and up to three attempts if the
/// browser dies. After that it is `render_failed`.
class TabPool {
 public:
  using Event = std::variant<Request, Rendering>;

  /// `wake` is called, from any thread, when next() has something.
  TabPool(Options options, std::string user_agent, std::function<void()> wake);
  /// Drops the work under way, ends the browser and removes its profile.
  ~TabPool();

  /// Starts the browser, before any page is given. Throws std::invalid_argument for a missing
  /// browser or a bad selector, and StorageError if the browser does not run.
  void start();

  /// One Rendering will come of it, after the page's requests.
  void render(std::string url, Purpose purpose = Purpose::keep);
  /// The pages that went in and have not come out.
  [[nodiscard]] std::size_t size() const { return under_way_; }

  /// Does not wait. Throws what start() does, if the browser cannot be started again.
  [[nodiscard]] std::optional<Event> next();

  [[nodiscard]] bool has_sandbox();

  /// What scripts find in document.cookie, beside the cookies that they set themselves.
  void set_cookies(const std::vector<Cookie>& cookies);
  /// What the pages that follow find of a login.
  void set_session(const Session& session);

 private:
  class Workers;
  std::unique_ptr<Workers> workers_;
  std::size_t under_way_ = 0;
};

}  // namespace sitekeep::browser
