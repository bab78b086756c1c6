#pragma once

#include <string>
#include <string_view>

#include "common/content/documents/office/xml_tree.hpp"

namespace sitekeep::content {

// What an office program writes anew whenever it saves: times, counts, random ids, previews, and
// where the cursor and the window were. This is the only list of it.

/// `member` is a name in a Package.
[[nodiscard]] bool is_save_time_member(std::string_view member);

/// Also joins neighbouring runs of text that have the same format.
void remove_save_time_markup(XmlNode& root);

/// A text that is equal for two pieces of XML if they differ only in the above, or in how XML may
/// be spelt. Anything that is not well-formed stands for itself.
[[nodiscard]] std::string lasting_markup(std::string_view xml);

}  // namespace sitekeep::content
