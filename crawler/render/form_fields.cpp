#include "crawler/render/form_fields.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "common/web/url/url.hpp"

namespace sitekeep::crawl {
namespace {

using FormField = browser::Lead::Field;

bool is_list_position(const FormField& field) {
  static const RE2 kName{
      R"((?i)((c|cur|curr|current|now|goto|list)_?)?(page|pg)_?(index|idx|no|num|number)?)"};
  static const RE2 kNumber{R"(\d{1,6})"};
  return RE2::FullMatch(field.name, kName) && RE2::FullMatch(field.value, kNumber);
}

bool turns_page(const FormField& field) { return field.changed && is_list_position(field); }

bool is_named_as_token(const FormField& field) {
  static const RE2 kName{
      "(?i)csrf|xsrf|nonce|token|sess(ion)?_?id|timestamp|^__(viewstate|eventvalidation|previous)|"
      "^(form_?key|form_build_id|sectok|_?ts|_)$"};
  return RE2::PartialMatch(field.name, kName);
}

bool is_clock(const FormField& field) {
  static const RE2 kClock{R"(1\d{9}(\d{3})?)"};
  return RE2::FullMatch(field.value, kClock);
}

bool looks_like_token(const FormField& field) {
  static const RE2 kNamesThing{R"((?i)(id|idx|no|num|seq|sn|key|code|cd|file|name|nm|path|url)$)"};
  static const RE2 kLong{R"([\w+/=.:-]{16,})"};
  static const RE2 kMixed{R"(\d[a-zA-Z].*\d|[a-z][A-Z].*[a-z][A-Z].*[a-z][A-Z])"};
  return !field.changed && !RE2::PartialMatch(field.name, kNamesThing) &&
         (is_clock(field) ||
          (RE2::FullMatch(field.value, kLong) && RE2::PartialMatch(field.value, kMixed)));
}

std::string action_of(const browser::Lead& form) {
  const auto url = web::Url::parse(form.url);
  return url ? url->canonical().href() : "";
}

}  // namespace

void FormFields::study(const std::vector<const browser::Lead*>& forms) {
  varying_.clear();
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> first_values;
  for (const auto* form : forms) {
    const auto action = action_of(*form);
    const bool is_pager = std::ranges::any_of(form->fields, turns_page);
    std::map<std::string, std::vector<std::string>> values;
    for (const auto& field : form->fields) {
      values[field.name].push_back(field.value);
      if (is_pager && !field.value.empty() && field.value != "0")
        of_pagers_[action].insert(field.name);
    }
    for (const auto& [name, list] : values) {
      if (first_values.try_emplace({action, name}, list).first->second != list)
        varying_[action].insert(name);
    }
  }
}

std::vector<FormFields::Role> FormFields::roles_of(const browser::Lead& form) const {
  const auto action = action_of(form);
  const auto is_among = [&](const std::map<std::string, Names>& names, const FormField& field) {
    const auto found = names.find(action);
    return found != names.end() && found->second.contains(field.name);
  };
  const auto is_idle = [&](const FormField& field) {
    const bool varies = is_among(varying_, field);
    // A link may well name its page by a "token" of its own.
    const bool names_page = varies && field.changed && !is_clock(field);
    return field.value.empty() || (is_named_as_token(field) && !names_page) ||
           (!varies && looks_like_token(field));
  };
  const bool picks_item = std::ranges::any_of(form.fields, [&](const FormField& field) {
    return (field.changed || is_among(varying_, field)) && !is_idle(field) &&
           !is_list_position(field) && !is_among(of_pagers_, field) && field.value != "0";
  });
  std::vector<Role> roles;
  for (const auto& field : form.fields) {
    // An item is the same from every page of its list, and a list needs only what its pager sends.
    const bool is_carried = picks_item
                                ? is_list_position(field)
                                : of_pagers_.contains(action) && !is_among(of_pagers_, field);
    if (is_idle(field)) {
      roles.push_back(Role::idle);
    } else {
      roles.push_back(is_carried && !field.changed ? Role::carried : Role::telling);
    }
  }
  return roles;
}

}  // namespace sitekeep::crawl
