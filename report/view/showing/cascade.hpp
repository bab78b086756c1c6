#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "report/view/linker.hpp"
#include "report/view/showing/element_style.hpp"
#include "report/view/showing/page_tree.hpp"

namespace sitekeep::report {

/// Works out, for the few elements that it is asked about, what the page's own styles do to them.
/// Its work is bounded by the page's size; past that bound, an element seems to have no style.
///
/// It knows no variables, calc() or order of layers, and does not look into shadow roots.
class Cascade {
 public:
  struct Tag {
    std::string name;
    std::map<std::string, std::string, std::less<>> attributes;

    [[nodiscard]] bool has(std::string_view attribute) const {
      return attributes.contains(attribute);
    }
    /// Empty if absent.
    [[nodiscard]] std::string_view get(std::string_view attribute) const;
  };

  /// Reads the sheets that `linker` has met. `tree` must be finished, and outlive this object.
  Cascade(const PageTree& tree, Linker& linker);

  /// As the site wrote it.
  [[nodiscard]] const Tag& tag_of(PageTree::Index index) { return known(index).tag; }
  [[nodiscard]] const ElementStyle& style_of(PageTree::Index index);

  AskedAddresses asked_addresses;  ///< By any sheet of the page, also one that does not apply.

 private:
  struct Known {
    Tag tag;
    std::vector<std::size_t> keys;
    NameBits names;
    std::vector<Declaration> own_style;
    std::optional<ElementStyle> style;
  };
  struct Sheet {
    std::shared_ptr<const SheetRules> rules;
    When when = When::always;
  };

  void add_file(const Resolver& site, const storage::ManifestEntry* file, When when);
  void add_sheet(std::shared_ptr<const SheetRules> rules, When when);
  [[nodiscard]] Known& known(PageTree::Index index);
  [[nodiscard]] std::vector<ElementStyle::Given> given_to(PageTree::Index index);

  const PageTree& tree_;
  std::vector<Sheet> sheets_;
  std::size_t files_read_ = 0;
  std::ptrdiff_t steps_left_;
  std::unordered_map<PageTree::Index, Known> known_;
};

}  // namespace sitekeep::report
