#include "report/pack/reuse/noting_resolver.hpp"

#include <algorithm>
#include <utility>

#include "common/base/error.hpp"

namespace sitekeep::report {

NotingResolver::NotingResolver(const Resolver& site) : Resolver{site.words()}, site_{site} {
  sheet_rules = site.sheet_rules;
}

void NotingResolver::note(std::string_view url, Need need) const {
  const auto question = question_on(url, need);
  if (asked_.empty() || asked_.back() != question) asked_.push_back(question);
}

std::optional<std::vector<Question>> NotingResolver::take_questions(const Entry& entry) {
  note(entry.url, Need::content);
  auto asked = std::exchange(asked_, {});
  if (std::exchange(has_failed_, false)) return std::nullopt;
  std::ranges::sort(asked);
  asked.erase(std::ranges::unique(asked).begin(), asked.end());
  return asked;
}

LinkGoal NotingResolver::follow(web::Url url, Need need) const {
  need_ = need;
  auto goal = Resolver::follow(std::move(url), need);
  need_ = Need::content;
  return goal;
}

const NotingResolver::Entry* NotingResolver::listed(std::string_view url) const {
  note(url, need_);
  return site_.listed(url);
}

const NotingResolver::Entry* NotingResolver::variant(std::string_view url,
                                                     std::string_view name) const {
  note(url, need_);
  return site_.variant(url, name);
}

std::string NotingResolver::read(const Entry& entry) const {
  note(entry.url, Need::content);
  try {
    return site_.read(entry);
  } catch (const DamageError&) {
    has_failed_ = true;
    throw;
  }
}

std::string NotingResolver::capture_time() const {
  asked_.push_back(question_on_capture_time());
  return site_.capture_time();
}

const LastVersion* NotingResolver::last_version(std::string_view url) const {
  note(url, Need::place);
  return site_.last_version(url);
}

std::shared_ptr<const Drawing> NotingResolver::drawing(const std::string& key,
                                                       const std::function<Drawing()>& make) const {
  auto asked_before = std::exchange(asked_, {});
  auto made = Resolver::drawing(key, [&] {
    auto fresh = make();
    asked_for_drawings_[key] = asked_;
    return fresh;
  });
  asked_ = std::move(asked_before);
  const auto& own = asked_for_drawings_[key];
  asked_.insert(asked_.end(), own.begin(), own.end());
  return made;
}

}  // namespace sitekeep::report
