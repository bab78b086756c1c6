#pragma once

#include <cstdint>
#include <set>
#include <string>

namespace sitekeep::storage {

/// What a browser has seen of a capture. docs/archive-format.md describes each field.
struct BrowserCheck {
  std::uint64_t checked = 0;  ///< Pages that were opened, the rendered ones included.
  std::uint64_t kinds = 0;    ///< Of those pages.
  std::uint64_t rendered = 0;
  std::uint64_t rendered_kinds = 0;
  /// Pages with scripts, of whose kind no browser has shown that the capture holds all.
  std::uint64_t unchecked = 0;
  /// Why: "declined", "no_browser", "no_sandbox", "not_matching", "failed" or "later".
  std::string cause;

  // What later captures build on. Each is a short digest, which names no page.
  std::set<std::string> drawn;  ///< The kinds that are drawn by script.
  std::set<std::string> plain;  ///< The kinds, and their slots, where a browser found nothing more.

  /// Whether a browser was at hand.
  [[nodiscard]] bool was_possible() const {
    return cause != "declined" && cause != "no_browser" && cause != "no_sandbox";
  }
};

}  // namespace sitekeep::storage
