#pragma once

#include <string>

namespace sitekeep::content {

// What LibreOffice does to a file's traits by merely saving it. Keys are as in Traits.

/// Whose file LibreOffice saved.
enum class Rewriting {
  of_own_file,      ///< One that the same version wrote.
  of_foreign_file,  ///< Another program's, which it translates into its own terms.
};

/// How much of a trait may differ without an edit.
enum class Noise {
  none,      ///< Also for every trait that is not known.
  scale,     ///< A number may differ by a quarter.
  presence,  ///< One file may lack it. Where both state it, they must agree.
  value,     ///< Anything.
};

/// LibreOffice rewrites all markup at each save, so its files are compared by their traits. When it
/// first saves a file of another program or version, it also spells out defaults and drops settings
/// that it lacks. In that one comparison these may differ: fonts and languages, tab stops, the
/// borders and measures of tables, a quarter of a column's width, paragraph borders, the bullets on
/// slides, print settings, and the styling of charts and shapes. Any further loss is a change. No
/// such allowance is made for Microsoft Office or Hancom Office.
[[nodiscard]] Noise noise_of_trait(const std::string& key, Rewriting rewriting);

/// Allows for the rounding of lengths and colours. An absent value is an empty text.
[[nodiscard]] bool is_same_value(const std::string& key, const std::string& one,
                                 const std::string& other);

}  // namespace sitekeep::content
