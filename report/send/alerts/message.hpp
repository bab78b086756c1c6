#pragma once

#include <string>
#include <vector>

#include "common/net/upload/mail_client.hpp"
#include "report/changes/difference.hpp"

namespace sitekeep::report {

/// What a person is told. All of it is plain text, which may come from a site.
struct Message {
  std::string title;
  std::vector<Hunk> lines;  ///< The weightiest first: a form without room drops the last ones.
  std::string footer;
  std::string link_label;
  std::string link;

  void say(std::string line) { lines.push_back({{Piece::Kind::same, std::move(line)}}); }
};

// Each form escapes the text, so that a site cannot add markup or mention a member of a chat. A
// Slack post has at most 4,000 bytes, and the Adaptive Card for Teams at most 14,000.

[[nodiscard]] std::string as_slack_post(const Message& message);
[[nodiscard]] std::string as_teams_post(const Message& message);
[[nodiscard]] net::Mail as_mail(const Message& message, const std::string& id);

}  // namespace sitekeep::report
