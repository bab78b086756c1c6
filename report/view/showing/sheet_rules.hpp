#pragma once

#include <bitset>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "common/content/selector.hpp"
#include "report/view/written_addresses.hpp"

namespace sitekeep::report {

struct Declaration {
  std::string property;
  std::string value;  ///< In lower case.
  bool is_important = false;
};

/// Only those of the properties that can hide an element, or make it cover others.
[[nodiscard]] std::vector<Declaration> telling_declarations(std::string_view list);

/// When a rule holds. `sometimes` is at some widths, or in some states such as :hover.
enum class When { always, sometimes, in_print, never };

[[nodiscard]] When when_of_media(std::string_view media);

/// Stands for a name that a selector can ask for. `sign` is '#', '.', '[', or '<' for an element's.
[[nodiscard]] std::size_t name_key(char sign, std::string_view name);
/// A bit for each name_key(), which several names may share.
using NameBits = std::bitset<512>;

/// The rules of one style sheet that have telling_declarations(). Reading takes linear time.
class SheetRules {
 public:
  struct Rule {
    content::Selectors selector;
    NameBits names;  ///< The element and its ancestors must have these.
    std::size_t specificity = 0;
    std::size_t order = 0;
    When when = When::always;
    std::shared_ptr<const std::vector<Declaration>> declarations;
  };

  explicit SheetRules(std::string_view css);

  /// The rules whose element must have this name_key(), or null. A rule that asks for no name has
  /// the key 0.
  [[nodiscard]] const std::vector<Rule>* rules_for(std::size_t key) const;
  [[nodiscard]] std::size_t bytes() const { return count_ * 4 * sizeof(Rule); }

  std::vector<std::string> imports;
  AskedAddresses asked_addresses;  ///< By any rule of the sheet.

 private:
  struct Block {
    std::string selectors;
    When when = When::always;
  };

  [[nodiscard]] static Block block_in(const Block& outer, std::string_view prelude);
  void add_block(const Block& block, std::string_view declarations);
  void add_rule(std::string_view selector, When when,
                const std::shared_ptr<const std::vector<Declaration>>& declarations);

  std::unordered_map<std::size_t, std::vector<Rule>> rules_;
  std::size_t count_ = 0;
  std::size_t selector_bytes_ = 0;  ///< Nested blocks repeat those of their parents.
};

}  // namespace sitekeep::report
