#pragma once

#include <map>
#include <string>

#include "common/content/documents/office/package.hpp"

namespace sitekeep::content {

/// What an office file's markup means, with its styles applied and its references followed: for
/// each key, the values by their places.
///
/// A key names an element by its parent, as "row/c", or an attribute of it, as "sheetData/row@ht".
/// It ends in "#" for the element's text, and in "=off" where the value is zero or false. A key for
/// the format of text begins with "~". A place is a cell, or a count of the letters before it.
using Traits = std::map<std::string, std::map<std::string, std::string>>;

/// It has no limits of its own. Throws as Package does.
[[nodiscard]] Traits traits_of(const Package& package);

}  // namespace sitekeep::content
