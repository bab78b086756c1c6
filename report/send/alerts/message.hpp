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

// In each form the text stays text, and mentions nobody.

[[nodiscard]] std::string as_slack_post(const Message& message);
[[nodiscard]] std::string as_teams_post(const Message& message);
[[nodiscard]] net::Mail as_mail(const Message& message, const std::string& id);

}  // namespace sitekeep::report
