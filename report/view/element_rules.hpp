#pragma once

#include <string>
#include <string_view>

#include "report/view/linker.hpp"
#include "report/view/token_stream.hpp"

/// What becomes of an element, in a page and in a drawing alike. Names are in lower case.
namespace sitekeep::report {

/// Its content goes with it.
[[nodiscard]] bool is_removed_element(std::string_view name);

/// Its tags are left out, and its content stays.
[[nodiscard]] bool is_unwrapped_element(std::string_view name);

/// Reads on to the end of the element that `tag`, the current token, opens. Returns its text.
std::string read_element_text(const web::HtmlToken& tag, TokenStream& tokenizer);

/// The whole <style> element that `tag`, the current token, opens.
[[nodiscard]] std::string copy_style_element(const web::HtmlToken& tag, TokenStream& tokenizer,
                                             Linker& linker);

/// A <link> to a captured style sheet or icon; else an empty text.
[[nodiscard]] std::string copy_link_element(const web::HtmlToken& tag, Linker& linker);

}  // namespace sitekeep::report
