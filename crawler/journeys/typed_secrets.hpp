#pragma once

#include <memory>
#include <string>
#include <vector>

#include "crawler/browser/journey.hpp"

namespace re2 {
class RE2;
}

namespace sitekeep::crawl {

/// Finds what a journey types as secrets, also as forms repeat such values: in another letter case,
/// or in groups, as "4111 2222". One of under six characters counts only as a whole word.
///
/// A value of one or two characters is not looked for, and neither is a part of a value, such as
/// its last four digits. The field itself shows dots in screenshots, and "[redacted]" in the DOM. A
/// later page that repeats the value is stored with "[redacted]" in its place, and without a
/// screenshot.
class TypedSecrets {
 public:
  explicit TypedSecrets(const browser::Journey& journey);

  [[nodiscard]] bool stand_in(const std::string& text) const;
  /// With "[redacted]" for each.
  [[nodiscard]] std::string hide(std::string text) const;

 private:
  std::vector<std::shared_ptr<const re2::RE2>> patterns_;
};

}  // namespace sitekeep::crawl
