#pragma once

#include <string_view>

namespace sitekeep::report {

/// All that a viewing copy says for itself. Each is plain text, and safe in HTML as it is.
struct ViewWords {
  std::string_view language;
  std::string_view report;
  std::string_view fetched;
  std::string_view confirmed;
  std::string_view reused;
  std::string_view imported;
  std::string_view rendered;
  std::string_view as_rendered;
  std::string_view as_served;
  std::string_view screenshot;
  std::string_view forwards;
  std::string_view not_captured;
  std::string_view never_requested;
  std::string_view no_web_address;
  std::string_view script_link;
  std::string_view redirects_to;
  std::string_view redirect_loop;
  std::string_view not_shown;
  std::string_view too_large;
  std::string_view original;
  std::string_view open;
  std::string_view close;
};

/// Korean for "ko", else English.
[[nodiscard]] const ViewWords& view_words(std::string_view language);

}  // namespace sitekeep::report
