#include "common/content/outline/ties.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/web/text/ascii.hpp"
#include "common/web/text/word_set.hpp"

namespace sitekeep::content {

bool refers_to_id(const Spot& spot) {
  static constexpr web::ascii::WordSet kReferences{
      "for",  "aria-controls", "aria-labelledby", "aria-describedby", "aria-owns", "headers",
      "list", "form"};
  return (spot.kind == Spot::Kind::attribute || spot.kind == Spot::Kind::control) &&
         kReferences.has(std::string_view{spot.lead}.substr(spot.lead.rfind(' ') + 1));
}

void Ties::add_element(const web::HtmlToken& tag, std::uint32_t node, bool is_in_form) {
  if (const auto id = tag.value("id"); !id.empty()) {
    ids_.try_emplace(id, nodes_with_id_.size());
    nodes_with_id_.push_back(node);
  }
  if (tag.name != "input" || is_in_form || tag.find("form") != nullptr ||
      !web::ascii::equals(tag.value("type"), "radio"))
    return;
  const auto count = radio_buttons_.size();
  radio_buttons_[node] =
      count - first_of_group_.try_emplace(tag.value("name"), count).first->second;
}

void Ties::resolve(std::vector<Spot>& spots) const {
  for (auto& spot : spots) {
    if (spot.kind != Spot::Kind::attribute && spot.kind != Spot::Kind::control) continue;
    const auto attribute = std::string_view{spot.lead}.substr(spot.lead.rfind(' ') + 1);
    if (const auto radio = radio_buttons_.find(spot.node);
        attribute == "name" && radio != radio_buttons_.end()) {
      spot.value = fmt::format("(button {} of its group)", radio->second + 1);
    } else if (const auto target = ids_.find(spot.value);
               refers_to_id(spot) && target != ids_.end()) {
      const auto own = std::ranges::lower_bound(nodes_with_id_, spot.node) - nodes_with_id_.begin();
      const auto distance = static_cast<std::ptrdiff_t>(target->second) - own;
      spot.value =
          fmt::format("(number {} of the elements with an id {} here)",
                      distance < 0 ? -distance : distance + 1, distance < 0 ? "before" : "from");
    }
  }
}

}  // namespace sitekeep::content
