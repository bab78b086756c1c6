#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/html/html_token.hpp"

namespace sitekeep::web {

/// An enabled input, button or textarea, or one chosen option of a select.
struct FormControl {
  std::string type;  ///< In lower case: an input's or button's type, "textarea" or "select".
  std::string name;
  std::string value;
  std::string autocomplete;
  bool checked = false;
  std::optional<std::string> form_action;
  std::optional<std::string> form_method;
};

struct Form {
  std::string action;
  std::string method;
  std::string accept_charset;
  /// In document order, with those that join it by their `form` attribute.
  std::vector<FormControl> controls;
};

struct PageForms {
  std::vector<Form> forms;
  std::optional<std::string> base_href;
};

/// The forms of a page (UTF-8) as they are before any script runs. Templates are passed over.
[[nodiscard]] PageForms read_forms(std::string_view text, MarkupSyntax syntax);

}  // namespace sitekeep::web
