#pragma once

#include <string>
#include <string_view>

namespace sitekeep::web {

/// What a file is, by the ending of its name.
enum class FileKind {
  unknown,
  document,  ///< PDF, an office file, an e-book, or a ZIP.
  text,      ///< Plain text or a table, which a page may show whole.
  markup,    ///< Markdown, XML or JSON, which a server may turn into a page.
  picture,
  recording,
  archive,  ///< Any but a ZIP: as a rule, a release of software.
  code,     ///< A script, a style sheet or a font.
};

/// `name` may be a path.
[[nodiscard]] FileKind file_kind(std::string_view name);

/// The file that a link's text promises: "fees.pdf" for "fees.pdf (12 kB)", and ".pdf" for
/// "Fees (PDF, 12 kB)". Empty for any other text.
[[nodiscard]] std::string file_named_by(std::string_view link_text);

/// Whether an address, as written, is plainly that of a page or of a place in one. A link there
/// only speaks of the file that its text names.
[[nodiscard]] bool is_page_address(std::string_view address);

}  // namespace sitekeep::web
