#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "report/view/showing/cascade.hpp"

namespace sitekeep::report {

/// Changes to a page's copy that can be decided only once all of it is written. They are gathered,
/// and then made in one pass.
class CopyEdits {
 public:
  /// `tree` and `copy` must outlive this object.
  CopyEdits(const PageTree& tree, std::string_view copy) : tree_{tree}, copy_{copy} {}

  /// No two places may overlap. At one place, insertions keep their order.
  void replace(content::TextSpan place, std::string markup);
  void insert(std::size_t at, std::string markup) { replace({at, at}, std::move(markup)); }

  // These three are for the elements below <body>.
  void set_attribute(PageTree::Index element, const std::string& name, std::string_view value);
  void remove_attribute(PageTree::Index element, const std::string& name);
  /// The declarations must be important, and end in ";".
  void add_style(PageTree::Index element, std::string_view declarations);

  /// Undoes whatever hides the element itself.
  void show(PageTree::Index element, Cascade& cascade);

  [[nodiscard]] std::string_view copy() const { return copy_; }
  /// `head`, and the copy with its changes.
  [[nodiscard]] std::string apply(std::string head);

  /// CSS for this page, which wins over the site's.
  std::string rules;

 private:
  struct Change {
    content::TextSpan place;
    std::string markup;
  };
  struct TagChange {
    std::map<std::string, std::optional<std::string>, std::less<>> attributes;
    std::string style;
  };

  /// Without its ">", before which more may be inserted.
  [[nodiscard]] std::string changed_tag(content::TextSpan place, const TagChange& change) const;

  const PageTree& tree_;
  std::string_view copy_;
  std::vector<Change> changes_;
  std::map<PageTree::Index, TagChange> tags_;
};

}  // namespace sitekeep::report
