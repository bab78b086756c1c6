#include "crawler/rules/sampling.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "common/web/url/parameters.hpp"
#include "crawler/rules/views.hpp"

namespace sitekeep::crawl {
namespace {

// How many fetches in a row must add nothing.
constexpr std::size_t kRunOfPattern = 100;
constexpr std::size_t kRunOfPath = 40;
/// After this run on all paths together, each further path gets only a short one.
constexpr std::size_t kRunOfSite = 200;
constexpr std::size_t kShortRunOfPath = 4;

// How many are fetched in one round. Its answers wait in memory.
constexpr std::size_t kInRound = 200;
constexpr std::size_t kFirstOfPattern = 25;
constexpr std::size_t kOfDerivedPattern = 2;
constexpr std::size_t kOfPath = 10;

constexpr std::size_t kFindsInTurn = 200;

/// "/fare/7/change" and "/fare/8/change" are one kind of page.
std::string numberless_pattern(std::string_view url) {
  static const RE2 kNumber{R"(\d+)"};
  const auto pattern = pattern_of(url);
  const auto path = std::min(pattern.find('/', pattern.find("//") + 2), pattern.size());
  auto rest = pattern.substr(path);
  RE2::GlobalReplace(&rest, kNumber, "*");
  return pattern.substr(0, path) + rest;
}

}  // namespace

std::size_t complexity_of(std::string_view url) {
  static const RE2 kPager{R"((?i)p|pg|paged?|page_?(no|num|number|index)|start|offset|skip)"};
  constexpr std::size_t kOfOtherParameter = 8;
  std::size_t complexity = 0;
  for (const auto& parameter : web::parameters_of(url))
    complexity += RE2::FullMatch(std::string{parameter.name}, kPager) ? 1 : kOfOtherParameter;
  return complexity;
}

void Sampling::Run::end_round() {
  if (std::exchange(has_new_find, false)) length = 0;
}

Sampling::Lot& Sampling::lot_of(const Candidate& candidate) {
  const auto pattern = numberless_pattern(candidate.url);
  auto& lot = lots_[{candidate.is_derived, pattern}];
  if (lot.path == nullptr)
    lot = {pattern, candidate.is_derived, &paths_[std::string{web::without_query(pattern)}]};
  touched_.insert(&lot);
  return lot;
}

void Sampling::add(const Candidate& candidate, const std::string& last_fetched) {
  // The hash spreads a sample over the whole pattern. It leaves out the port.
  const std::string_view url = candidate.url;
  const auto hash = std::hash<std::string_view>{}(url.substr(url.find('/', url.find("//") + 2)));
  lot_of(candidate).waiting.emplace(last_fetched, hash, url);
}

void Sampling::note(const Candidate& candidate, bool added_something) {
  auto& lot = lot_of(candidate);
  const auto count_in = [&](Run& run) {
    ++(added_something ? run.finds : run.length);
    run.has_new_find |= added_something;
  };
  count_in(lot.run);
  if (!lot.is_derived) return;
  count_in(lot.path->run);
  count_in(derived_);
}

void Sampling::end_round() {
  derived_.end_round();
  for (auto* lot : std::exchange(touched_, {})) {
    auto& path = *lot->path;
    lot->run.end_round();
    queue(*lot);
    if (path.run.has_new_find) {
      for (auto* stopped : std::exchange(path.stopped, {})) queue(*stopped);
    }
    path.run.end_round();
  }
}

void Sampling::queue(Lot& lot) {
  if (lot.is_queued || lot.waiting.empty() || lot.run.length >= kRunOfPattern) return;
  lot.is_queued = true;
  // The derived patterns take turns, within a night and from night to night. Any other steps back
  // once it has had many finds, so that an endless one does not hold up the rest.
  queue_.emplace(
      Place{lot.is_derived, lot.is_derived ? lot.run.length : lot.run.finds / kFindsInTurn,
            lot.is_derived ? std::get<0>(*lot.waiting.begin()) : "", complexity_of(lot.pattern),
            lot.pattern},
      &lot);
}

std::size_t Sampling::allowance_of(const Path& path) const {
  const auto run = derived_.length < kRunOfSite ? kRunOfPath : kShortRunOfPath;
  return run - std::min(run, path.run.length);
}

std::vector<Sampling::Candidate> Sampling::draw() {
  end_round();
  std::vector<Candidate> drawn;
  std::map<const Path*, std::size_t> drawn_of_path;
  std::optional<std::size_t> level;  // A round has one complexity, or only derived URLs.
  while (!queue_.empty() && drawn.size() < kInRound) {
    auto& lot = *queue_.begin()->second;
    const auto own_level = lot.is_derived ? SIZE_MAX : complexity_of(lot.pattern);
    if (level.value_or(own_level) != own_level) break;
    queue_.erase(queue_.begin());
    lot.is_queued = false;
    const auto rest_of_run = kRunOfPattern - std::min(kRunOfPattern, lot.run.length);
    auto count =
        std::min({rest_of_run, std::max(kFirstOfPattern, lot.run.finds), lot.waiting.size()});
    // A derived pattern that has had finds goes on by itself, for as long as a path would.
    if (lot.is_derived && (lot.run.finds == 0 || lot.run.length >= kRunOfPath)) {
      const auto allowance = std::min(kOfPath, allowance_of(*lot.path));
      if (allowance == 0) {
        lot.path->stopped.push_back(&lot);
        continue;
      }
      auto& taken = drawn_of_path[lot.path];
      count = std::min({count, kOfDerivedPattern, allowance - taken});
      taken += count;
    }
    touched_.insert(&lot);
    for (; count > 0; --count) {
      drawn.push_back(
          {std::get<2>(lot.waiting.extract(lot.waiting.begin()).value()), lot.is_derived});
      level = own_level;
    }
  }
  return drawn;
}

void Sampling::give_up(const std::function<void(const std::string&, std::size_t)>& visit) {
  for (auto& [key, lot] : lots_) {
    const auto run = std::max(lot.run.length, lot.is_derived ? lot.path->run.length : 0);
    for (const auto& waiting : std::exchange(lot.waiting, {})) visit(std::get<2>(waiting), run);
  }
}

}  // namespace sitekeep::crawl
