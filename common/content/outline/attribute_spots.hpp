#pragma once

#include <string>
#include <vector>

#include "common/content/outline/outline.hpp"
#include "common/web/html/html_token.hpp"

namespace sitekeep::content {

/// The addresses and values in a start tag, in the order of the attributes' names. Every attribute
/// counts, except those in names_of() and those that only say how to load something.
[[nodiscard]] std::vector<Spot> attribute_spots(const web::HtmlToken& tag);

/// For Node::names.
[[nodiscard]] std::string names_of(const web::HtmlToken& tag);

}  // namespace sitekeep::content
