#pragma once

#include <optional>
#include <semaphore>

#include "server/access/access.hpp"
#include "server/downloads/downloads.hpp"
#include "server/screen_context.hpp"

namespace sitekeep::server {

/// Checks each request, and hands it to its screen. Any thread may call.
class ReadingRoom {
 public:
  /// Throws std::invalid_argument, or StorageError.
  explicit ReadingRoom(RoomOptions options);

  /// Empty with a users file.
  [[nodiscard]] const std::string& token() const { return access_.token(); }
  /// Every answer has Cache-Control: no-store, so that Back shows nothing that was erased
  /// meanwhile, and nothing after a sign-out.
  [[nodiscard]] Response answer(const Request& request);
  /// Ends what must not wait for the next request. Call it several times a second.
  void tend();

 private:
  Response admit(ScreenContext& context);
  Response sign_in(ScreenContext& context);
  Response route(ScreenContext& context);
  [[nodiscard]] Response with_session(Response response, const ScreenContext& context,
                                      std::string_view session) const;

  RoomOptions options_;
  Access access_{options_.users, options_.log};
  ServedArchives archives_{options_.sites};
  Downloads downloads_{options_.progress, {}};
  std::string cookie_name_;
  // How many of each kind run at once. That bounds the memory, and keeps slow jobs from the pages.
  std::counting_semaphore<> captures_{2};
  std::counting_semaphore<> pages_{4};
  std::counting_semaphore<> searches_{4};
};

}  // namespace sitekeep::server
