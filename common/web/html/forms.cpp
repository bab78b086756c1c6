#include "common/web/html/forms.hpp"

#include <map>

#include "common/web/html/html_tokenizer.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/utf8.hpp"

namespace sitekeep::web {
namespace {

/// Each chosen option repeats the name of its select, so a longer name could cost quadratic memory.
constexpr std::size_t kMaxSelectNameBytes = 1024;

std::optional<std::string> optional_value(const HtmlToken& tag, std::string_view attribute) {
  return tag.find(attribute) ? std::optional{tag.value(attribute)} : std::nullopt;
}

struct SelectOption {
  std::optional<std::string> value;
  std::string label;
  bool selected = false;
  bool disabled = false;
};

/// HTML, "Selectedness setting algorithm".
std::vector<std::string> chosen_values(std::vector<SelectOption> options, bool multiple) {
  if (!multiple) {
    const auto last =
        std::ranges::find(options.rbegin(), options.rend(), true, &SelectOption::selected);
    const auto chosen = last != options.rend()
                            ? std::prev(last.base())
                            : std::ranges::find(options, false, &SelectOption::disabled);
    for (auto option = options.begin(); option != options.end(); ++option) {
      option->selected = option == chosen;
    }
  }
  std::vector<std::string> values;
  for (const SelectOption& option : options) {
    if (option.selected && !option.disabled) {
      values.push_back(option.value.value_or(collapse_text(option.label)));
    }
  }
  return values;
}

class FormReader {
 public:
  PageForms run(std::string_view text, MarkupSyntax syntax) && {
    HtmlTokenizer tokenizer{text, syntax};
    std::size_t template_depth = 0;
    while (const HtmlToken* token = tokenizer.next()) {
      if (token->opens("template") && !token->self_closed) {
        ++template_depth;
      } else if (template_depth > 0) {
        if (token->closes("template")) --template_depth;
      } else if (token->kind == TokenKind::start_tag) {
        if (token->space == Namespace::html) open(*token);
        if (token->self_closed) close(token->name);
      } else if (token->kind == TokenKind::end_tag) {
        close(token->name);
      } else if (in_textarea_) {
        token->append_text(controls_.back().control.value);
      } else if (in_option_) {
        token->append_text(options_.back().label);
      }
    }
    close_select();
    for (Pending& pending : controls_) hand_to_form(pending);
    return std::move(page_);
  }

 private:
  /// A control whose form may come later in the page.
  struct Pending {
    FormControl control;
    std::optional<std::size_t> enclosing_form;
    std::optional<std::string> form_id;
    bool disabled = false;
    bool multiple = false;
    std::vector<std::string> chosen;
  };

  void open(const HtmlToken& tag) {
    if (tag.name == "base" && !page_.base_href) {
      page_.base_href = optional_value(tag, "href");
    } else if (tag.name == "form" && !form_) {  // A parser drops a form inside a form.
      form_ = page_.forms.size();
      page_.forms.push_back(
          {tag.value("action"), tag.value("method"), tag.value("accept-charset")});
      if (tag.find("id")) forms_by_id_.emplace(tag.value("id"), *form_);
    } else if (tag.name == "fieldset") {
      if (disabled_depth_ > 0 || tag.find("disabled")) ++disabled_depth_;
    } else if (tag.name == "optgroup") {
      in_disabled_group_ = tag.find("disabled") != nullptr;
    } else if (tag.name == "option" && in_select_) {
      options_.push_back({optional_value(tag, "value"), "", tag.find("selected") != nullptr,
                          in_disabled_group_ || tag.find("disabled")});
      in_option_ = true;
    } else if (ascii::is_one_of(tag.name, {"input", "button", "select", "textarea"})) {
      open_control(tag);
    }
  }

  void open_control(const HtmlToken& tag) {
    close_select();
    in_select_ = tag.name == "select";
    in_textarea_ = tag.name == "textarea";
    FormControl control{ascii::lowered(tag.value("type")),      tag.value("name"),
                        in_textarea_ ? "" : tag.value("value"), tag.value("autocomplete"),
                        tag.find("checked") != nullptr,         optional_value(tag, "formaction"),
                        optional_value(tag, "formmethod")};
    std::string& type = control.type;
    if (in_select_ || in_textarea_) type = tag.name;
    if (tag.name == "button" && type != "button" && type != "reset") type = "submit";
    if (type.empty()) type = "text";
    if (!tag.find("value") && (type == "checkbox" || type == "radio")) control.value = "on";
    if (!tag.find("value") && type == "submit" && tag.name == "input") control.value = "Submit";
    controls_.push_back({std::move(control), form_, optional_value(tag, "form"),
                         disabled_depth_ > 0 || tag.find("disabled"),
                         tag.find("multiple") != nullptr});
  }

  void close(std::string_view name) {
    in_option_ = in_textarea_ = false;
    if (name == "form") form_.reset();
    if (name == "select") close_select();
    if (name == "optgroup") in_disabled_group_ = false;
    if (name == "fieldset" && disabled_depth_ > 0) --disabled_depth_;
  }

  void close_select() {
    if (!in_select_) return;
    controls_.back().chosen = chosen_values(std::move(options_), controls_.back().multiple);
    options_.clear();
    in_select_ = in_option_ = in_disabled_group_ = false;
  }

  void hand_to_form(Pending& pending) {
    std::optional<std::size_t> owner = pending.enclosing_form;
    if (pending.form_id) {
      const auto named = forms_by_id_.find(*pending.form_id);
      owner = named == forms_by_id_.end() ? std::nullopt : std::optional{named->second};
    }
    if (!owner || pending.disabled) return;
    std::vector<FormControl>& controls = page_.forms[*owner].controls;
    FormControl& control = pending.control;
    if (control.type == "textarea" && control.value.starts_with('\n')) control.value.erase(0, 1);
    if (control.type != "select") {
      controls.push_back(std::move(control));
    } else if (control.name.size() <= kMaxSelectNameBytes) {
      for (const std::string& value : pending.chosen)
        controls.push_back({"select", control.name, value});
    }
  }

  PageForms page_;
  std::map<std::string, std::size_t> forms_by_id_;
  std::vector<Pending> controls_;
  std::vector<SelectOption> options_;
  std::optional<std::size_t> form_;
  std::size_t disabled_depth_ = 0;  ///< Open fieldsets, from the outermost disabled one inwards.
  bool in_select_ = false;
  bool in_option_ = false;
  bool in_disabled_group_ = false;
  bool in_textarea_ = false;
};

}  // namespace

PageForms read_forms(std::string_view text, MarkupSyntax syntax) {
  return FormReader{}.run(text, syntax);
}

}  // namespace sitekeep::web
