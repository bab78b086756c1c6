#pragma once

#include <string>
#include <string_view>

namespace sitekeep::report {

/// Appends UTF-8 `text` so that HTML and XML both read it back as text, in an element or a quoted
/// attribute. What XML forbids becomes U+FFFD.
void append_markup_text(std::string& out, std::string_view text);
[[nodiscard]] std::string markup_text(std::string_view text);

/// Whether append_markup_text() would surely leave it as it is.
[[nodiscard]] bool is_plain_markup_text(std::string_view text);

/// Appends ` name="value"`.
void append_attribute(std::string& out, std::string_view name, std::string_view value);

/// The same CSS without a character that an HTML or XML parser would take for markup or change, so
/// that what we scan is what the browser gets, in whichever kind of element it ends up.
[[nodiscard]] std::string markup_proof_css(std::string_view css, bool for_xml);

/// A path or any other bytes as part of a URL that is safe in an attribute, a srcset and CSS.
[[nodiscard]] std::string url_text(std::string_view bytes);
/// The same for a text in which "%" and "#" already have their meaning.
[[nodiscard]] std::string tamed_url(std::string_view url);
void append_tamed_url(std::string& out, std::string_view url);

/// UTF-8 `text` for the inside of a CSS string, in a <style> too.
[[nodiscard]] std::string css_string_text(std::string_view text);

}  // namespace sitekeep::report
