#include "common/content/selector.hpp"

#include <algorithm>
#include <stdexcept>

#include "common/content/selector_parser.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::content {
namespace {

using Condition = Selectors::Condition;

bool lists_word(std::string_view list, std::string_view word) {
  for (auto begin = web::ascii::kSpace.skip(list); begin < list.size();) {
    const auto end = web::ascii::kSpace.find(list, begin);
    if (list.substr(begin, end - begin) == word) return true;
    begin = web::ascii::kSpace.skip(list, end);
  }
  return false;
}

bool value_fits(const std::string& value, const Condition& condition) {
  const auto& wanted = condition.value;
  switch (condition.comparison) {
    case '=':
      return value == wanted;
    case '~':
      return lists_word(value, wanted);
    case '|':
      return value == wanted || value.starts_with(wanted + "-");
    case '^':
      return !wanted.empty() && value.starts_with(wanted);
    case '$':
      return !wanted.empty() && value.ends_with(wanted);
    case '*':
      return !wanted.empty() && value.find(wanted) != std::string::npos;
    default:
      return true;
  }
}

bool meets_all(const Element& element, const std::vector<Condition>& conditions) {
  return std::ranges::all_of(conditions, [&](const Condition& condition) {
    switch (condition.kind) {
      case Condition::Kind::name:
        return element.name == condition.name;
      case Condition::Kind::position:
        return element.position == condition.position;
      case Condition::Kind::last:
        return element.last;
      case Condition::Kind::negation:
        return !meets_all(element, condition.negated);
      case Condition::Kind::attribute:
        break;
    }
    const auto value = element.attribute(condition.name.c_str());
    return value && value_fits(*value, condition);
  });
}

const Selectors::Progress& related(const Selectors::Surroundings& around, char combinator) {
  if (combinator == '>') return around.parent;
  if (combinator == '+') return around.previous_sibling;
  return combinator == '~' ? around.earlier_siblings : around.ancestors;
}

}  // namespace

Selectors::Selectors(const std::vector<std::string>& lists) {
  for (const auto& list : lists) {
    std::ranges::move(parse_selector_list(list), std::back_inserter(compounds_));
  }
  if (compounds_.size() > ends_.size()) {
    throw std::invalid_argument{"the selectors have more than 256 parts in all"};
  }
  for (std::size_t i = 0; i < compounds_.size(); ++i) {
    ends_[i] = i + 1 == compounds_.size() || compounds_[i + 1].combinator == '\0';
  }
}

Selectors::Progress Selectors::match(const Element& element, const Surroundings& around) const {
  Progress progress;
  for (std::size_t i = 0; i < compounds_.size(); ++i) {
    const auto& [combinator, conditions] = compounds_[i];
    progress[i] = (combinator == '\0' || related(around, combinator)[i - 1]) &&
                  meets_all(element, conditions);
  }
  return progress;
}

}  // namespace sitekeep::content
