#include "report/pages/fields.hpp"

#include <kainjow/mustache.hpp>
#include <stdexcept>

#include "common/base/text.hpp"

namespace sitekeep::report {

using MustacheData = kainjow::mustache::data;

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
  return markup(name, printable(text));
}

Fields& Fields::lines(const std::string& name, std::string_view text) {
  return markup(name, replace_controls(text, [](std::string_view control) {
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

Fields& Fields::markup(const std::string& name, std::string_view markup) {
  if (markup.empty()) return flag(name, false);
  values_->data.set(name, std::string{markup});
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
  kainjow::mustache::mustache parsed{std::string{source}};
  if (!parsed.is_valid()) throw std::logic_error{"a page's template: " + parsed.error_message()};
  kainjow::mustache::context<std::string> context{&outer.values_->data};
  context.push(&values_->data);
  return parsed.render(context);
}

}  // namespace sitekeep::report
