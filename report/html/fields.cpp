#include "report/html/fields.hpp"

#include <kainjow/mustache.hpp>
#include <stdexcept>

#include "common/base/text.hpp"
#include "report/html/escaping.hpp"

namespace sitekeep::report {

using MustacheData = kainjow::mustache::data;

namespace {

kainjow::mustache::mustache parse_template(std::string_view source) {
  kainjow::mustache::mustache parsed{std::string{source}};
  if (!parsed.is_valid()) throw std::logic_error{"a page's template: " + parsed.error_message()};
  return parsed;
}

}  // namespace

struct Fields::Values {
  MustacheData data;
};

Fields::Fields() : values_{std::make_unique<Values>()} {}

Fields::Fields(Words::Values texts) : Fields{} {
  for (const auto& [name, value] : texts) text(std::string{name}, value);
}

Fields::Fields(Fields&&) noexcept = default;
Fields& Fields::operator=(Fields&&) noexcept = default;
Fields::~Fields() = default;

Fields& Fields::text(const std::string& name, std::string_view text) {
  return exact(name, printable(text));
}

Fields& Fields::lines(const std::string& name, std::string_view text) {
  return exact(name, replace_controls(text, [](std::string_view control) {
                 const bool spacing = control == "\n" || control == "\r" || control == "\t";
                 return spacing ? std::string{control} : printable(control);
               }));
}

Fields& Fields::texts(const std::string& name, const std::vector<std::string>& texts) {
  MustacheData list{MustacheData::type::list};
  for (const auto& text : texts) {
    if (!text.empty()) list.push_back(printable(text));
  }
  values_->data.set(name, list);
  return *this;
}

Fields& Fields::exact(const std::string& name, std::string_view text) {
  if (text.empty()) return flag(name, false);
  values_->data.set(name, std::string{text});
  return *this;
}

Fields& Fields::flag(const std::string& name, bool value) {
  values_->data.set(name, MustacheData{value});
  return *this;
}

Fields& Fields::list(const std::string& name, const std::vector<Fields>& members) {
  MustacheData list{MustacheData::type::list};
  for (const auto& member : members) list.push_back(member.values_->data);
  values_->data.set(name, list);
  return flag("has_" + name, !members.empty());
}

Fields& Fields::group(const std::string& name, const Fields& members) {
  values_->data.set(name, members.values_->data);
  return *this;
}

std::string Fields::render(std::string_view source, const Fields& outer) const {
  kainjow::mustache::context<std::string> context{&outer.values_->data};
  context.push(&values_->data);
  return parse_template(source).render(context);
}

struct HtmlTemplate::Parsed {
  /// Rendering changes it only through partials and lambdas, which Fields cannot hold.
  kainjow::mustache::mustache mustache;
};

HtmlTemplate::HtmlTemplate(std::string_view source)
    : parsed_{std::make_shared<Parsed>(Parsed{parse_template(source)})} {
  parsed_->mustache.set_custom_escape(markup_text);
}

std::string HtmlTemplate::operator()(Words::Values values) const {
  Fields fields;
  for (const auto& [name, value] : values) fields.exact(std::string{name}, value);
  return render(fields);
}

std::string HtmlTemplate::render(const Fields& fields) const {
  return parsed_->mustache.render(fields.values_->data);
}

}  // namespace sitekeep::report
