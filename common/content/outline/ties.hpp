#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/content/outline/outline.hpp"
#include "common/web/html/html_token.hpp"

namespace sitekeep::content {

/// Whether the spot is an attribute that names another element, as a label's `for` does.
[[nodiscard]] bool refers_to_id(const Spot& spot);

/// Some names only tie elements together: the id that a label is `for`, and the name of a group of
/// radio buttons that no form sends. A build may make them up anew, so these are replaced by what
/// they tie.
class Ties {
 public:
  /// Call for each element, in document order.
  void add_element(const web::HtmlToken& tag, std::uint32_t node, bool is_in_form);
  void resolve(std::vector<Spot>& spots) const;

 private:
  std::vector<std::uint32_t> nodes_with_id_;
  std::unordered_map<std::string, std::size_t> ids_;  ///< Indexes into `nodes_with_id_`.
  std::unordered_map<std::string, std::size_t> first_of_group_;
  /// By node: how many radio buttons before it its group began.
  std::unordered_map<std::uint32_t, std::size_t> radio_buttons_;
};

}  // namespace sitekeep::content
