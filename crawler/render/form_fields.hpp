#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "crawler/browser/rendering.hpp"

namespace sitekeep::crawl {

/// Decides which fields of a form tell the page that it leads to from the others, so that a page
/// keeps its name from night to night. In doubt a field counts: two names for one page lose
/// nothing, and one name for two pages would. No I/O.
///
/// All fields are sent, but these are no part of the page's name:
/// - Empty fields and tokens. A token is known by a name such as _csrf, or by a long random value
///   in a field that the click left alone.
/// - For an item, the number of the list page that it was opened from.
/// - For a list, the fields that its own pager does not send.
class FormFields {
 public:
  enum class Role {
    telling,
    idle,     ///< Empty, or a token.
    carried,  ///< It only remembers where the visitor came from.
  };

  /// To be given all the forms that one page sends, before roles_of() is asked about them.
  void study(const std::vector<const browser::Lead*>& forms);
  /// One for each field.
  [[nodiscard]] std::vector<Role> roles_of(const browser::Lead& form) const;

 private:
  using Names = std::set<std::string>;
  std::map<std::string, Names> of_pagers_;  ///< By action: the fields that its pager fills.
  std::map<std::string, Names> varying_;    ///< By action: those that differ within this page.
};

}  // namespace sitekeep::crawl
