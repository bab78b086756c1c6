#pragma once

#include <string_view>
#include <vector>

#include "common/web/links/url_attributes.hpp"

namespace sitekeep::web {

/// Appends the references in a decoded attribute value, with spans that count from its start.
/// A value of the form `document` is left to the caller.
void find_attribute_references(std::string_view value, ValueForm form, Role role,
                               std::vector<Reference>& out);

}  // namespace sitekeep::web
