#pragma once

#include <filesystem>
#include <string>

#include "report/send/alerts/message.hpp"
#include "report/words/words.hpp"
#include "storage/writer/outbox.hpp"

namespace sitekeep::report {

struct MessageOptions {
  Words words;
  std::string public_url;  ///< Of the reading room, or empty.
  bool phrases_only = false;
};

/// For an alert with the JSON summary of a capture, or of a failure. What changed is read from the
/// archive now, so nothing that has been erased since is quoted or named.
[[nodiscard]] Message capture_message(const storage::Delivery& alert,
                                      const MessageOptions& options);

/// Links the message to `path` in the reading room, if there is one.
void link_to_room(Message& message, const MessageOptions& options, std::string_view path);

}  // namespace sitekeep::report
