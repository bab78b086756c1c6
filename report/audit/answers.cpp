#include "report/audit/answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "common/base/text.hpp"
#include "common/content/ignore_rules.hpp"
#include "report/words/display.hpp"
#include "storage/record/partial_captures.hpp"

namespace sitekeep::report {
namespace {

using Level = Answer::Level;

/// As the keys of the messages name it.
std::string_view name_of_level(Level level) {
  constexpr std::array<std::string_view, 5> kNames{"yes", "so_far", "with_reservations", "unknown",
                                                   "no"};
  return kNames.at(static_cast<std::size_t>(level));
}

/// Collects an answer's sentences. The gravest of them decides.
struct AnswerDraft {
  const Words& words;
  Answer answer;

  void add(Level level, std::string sentence) {
    answer.level = std::max(answer.level, level);
    answer.sentences.push_back(std::move(sentence));
  }
  /// Adds nothing for a count of 0.
  void count(Level level, std::string_view key, std::uint64_t number, Words::Values values = {}) {
    if (number > 0) add(level, words.count(key, number, values));
  }
};

std::uint64_t count_captures(const SiteAccount& site, const auto& fits) {
  return static_cast<std::uint64_t>(std::ranges::count_if(site.captures, fits));
}

bool is_crawl(const AuditedCapture& capture) { return is_site_crawl(*capture.info); }

std::string hours_or_days(std::chrono::seconds time, const Words& words) {
  const auto hours =
      static_cast<std::uint64_t>(std::chrono::ceil<std::chrono::hours>(time).count());
  return hours > 48 && hours % 24 == 0 ? words.count("unit_days", hours / 24)
                                       : words.count("unit_hours", hours);
}

/// Whether the period's latest night is due, and neither captured nor overdue yet.
bool awaits_capture(const SiteAccount& site, const AuditRequest& request) {
  std::string last;
  for (const auto* capture : site.snapshot().chain()) {
    if (is_site_crawl(*capture)) last = std::max(last, capture->started_at);
  }
  const auto start = parse_time(last);
  const auto end = std::min(request.to, format_time(request.now));
  return start && format_time(*start + request.overdue_after * 2 / 3) <= end &&
         request.now - *start <= request.overdue_after;
}

void note_future(const AuditRequest& request, AnswerDraft& draft) {
  const auto now = format_time(request.now);
  if (request.to > now)
    draft.add(Level::so_far, draft.words.say("audit_future", {{"now", readable_time(now)}}));
}

Answer nights_answer(const SiteAccount& site, const AuditRequest& request, const Words& words) {
  AnswerDraft draft{words, {}};
  const auto crawls = count_captures(site, is_crawl);
  std::uint64_t missed = 0;
  std::uint64_t explained = 0;
  for (const auto& miss : site.misses) {
    missed += miss.nights.size();
    for (const auto& night : miss.nights)
      explained += miss.explanation_of(night) != nullptr ? 1 : 0;
  }
  draft.count(Level::no, "audit_missed", missed, {{"explained", format_count(explained)}});
  if (!site.misses.empty() && site.misses.front().from.empty() && !site.misses.front().to.empty())
    draft.add(Level::no, words.say("audit_miss_before_first",
                                   {{"to", readable_time(site.misses.front().to)}}));
  if (crawls == 0) draft.add(Level::unknown, words.say("audit_no_capture"));
  draft.count(Level::yes, missed > 0 ? "audit_captured" : "audit_captured_all", crawls,
              {{"time", hours_or_days(request.overdue_after, words)}});
  if (missed == 0 && request.overdue_after >= std::chrono::days{2})
    draft.add(Level::with_reservations, words.say("audit_not_nightly"));
  if (awaits_capture(site, request))
    draft.add(Level::with_reservations, words.say("audit_awaited"));
  note_future(request, draft);
  const auto reserve = [&](std::string_view key, const auto& fits) {
    draft.count(Level::with_reservations, key, count_captures(site, [&](const auto& each) {
                  return is_crawl(each) && fits(each);
                }));
  };
  reserve("audit_unread", [](const auto& each) { return each.is_damaged; });
  reserve("audit_lacking", [](const auto& each) { return each.is_lacking() && !each.is_damaged; });
  reserve("audit_offsite", [](const auto& each) { return each.info->counts.offsite_gaps > 0; });
  draft.count(Level::yes, "audit_failed_runs", site.failed_runs.size());
  draft.count(Level::yes, "audit_expired", count_captures(site, &AuditedCapture::has_expired));
  return draft.answer;
}

/// What the operator has had ignored was put before no reviewer.
void note_ignore_rules(const SiteAccount& site, AnswerDraft& draft) {
  std::set<std::string> rules;
  std::uint64_t versions = 0;
  for (const auto& capture : site.captures) {
    const auto own = content::rules_in_settings(capture.info->settings_json);
    if (capture.count_of("cosmetic") == 0 || (own.selectors.empty() && own.patterns.empty()))
      continue;
    versions += capture.count_of("cosmetic");
    rules.insert(own.selectors.begin(), own.selectors.end());
    rules.insert(own.patterns.begin(), own.patterns.end());
  }
  draft.count(Level::with_reservations, "audit_ignored", versions,
              {{"rules", site.erased.without(fmt::format("“{}”", fmt::join(rules, "”, “")))}});
}

Answer reviews_answer(const SiteAccount& site, const AuditRequest& request, const Words& words) {
  AnswerDraft draft{words, {}};
  const auto tally = site.tally();
  draft.count(Level::no, "audit_unreviewed", tally.unreviewed,
              {{"changes", format_count(tally.changes)}});
  if (tally.unreviewed == 0) draft.count(Level::yes, "audit_reviewed", tally.changes);
  draft.count(Level::with_reservations, "audit_flagged", tally.flagged);
  draft.count(Level::with_reservations, "audit_ruled_out", tally.ignored);
  draft.count(Level::unknown, "audit_unlisted", tally.unlisted);
  draft.count(Level::unknown, "audit_unread", count_captures(site, &AuditedCapture::is_damaged));
  if (count_captures(site, is_crawl) == 0) {
    draft.add(Level::unknown, words.say("audit_no_capture"));
  } else if (draft.answer.sentences.empty()) {
    draft.add(Level::yes, words.say("audit_no_change"));
  }
  if (!site.damage.empty()) draft.add(Level::unknown, words.say("audit_damage_hides"));
  draft.count(Level::with_reservations, "audit_unseen", count_captures(site, [](const auto& each) {
                return is_crawl(each) && each.is_lacking() && !each.is_damaged;
              }));
  note_ignore_rules(site, draft);
  draft.count(Level::with_reservations, "audit_imports",
              count_captures(site, [](const AuditedCapture& each) {
                return each.info->imported.has_value();
              }));
  draft.count(Level::with_reservations, "audit_old_noise",
              count_captures(site, [](const auto& each) {
                return !each.has_expired && !each.info->has_explained_noise &&
                       each.count_of("cosmetic") > 0;
              }));
  note_future(request, draft);
  return draft.answer;
}

Answer chain_answer(const SiteAccount& site, const Words& words) {
  constexpr std::size_t kMostNamed = 3;
  AnswerDraft draft{words, {}};
  for (const auto& damage : site.damage | std::views::take(kMostNamed))
    draft.add(Level::no, words.say("audit_damage", {{"damage", trim(damage, ". ")}}));
  draft.count(Level::no, "audit_more_damage",
              site.damage.size() - std::min(site.damage.size(), kMostNamed));
  if (!site.damage.empty()) return draft.answer;
  const auto& snapshot = site.snapshot();
  if (snapshot.captures().empty() && snapshot.expired().empty()) {
    draft.add(Level::unknown, words.say("audit_no_chain"));
    return draft.answer;
  }
  draft.add(Level::yes, words.say("audit_chain_whole"));
  // A review of the period may be the ledger's newest entry, however long ago the period ended.
  draft.add(Level::yes, words.say("audit_chain_limits"));
  if (site.withholds_links) draft.add(Level::yes, words.say("audit_chain_withheld"));
  return draft.answer;
}

}  // namespace

std::string_view Answer::code() const {
  return name_of_level(level == Level::so_far ? Level::with_reservations : level);
}

std::string Answer::headline(const Words& words) const {
  return words.say(fmt::format("audit_{}", name_of_level(level)));
}

std::string_view Answer::tone() const {
  if (level == Level::yes) return "good";
  return level == Level::no ? "bad" : "note";
}

Answers answers_of(const SiteAccount& site, const AuditRequest& request, const Words& words) {
  if (site.archive->snapshot)
    return {nights_answer(site, request, words), reviews_answer(site, request, words),
            chain_answer(site, words)};
  const Answer unknown{Level::unknown, {words.say("audit_unreadable")}};
  return {unknown, unknown, chain_answer(site, words)};
}

Answers answers_of_all(const std::vector<Answers>& each, const Words& words) {
  if (each.size() == 1) return each.front();
  Answers all;
  for (std::size_t question = 0; question < all.size(); ++question) {
    AnswerDraft draft{words, {}};
    for (const auto level :
         {Level::no, Level::unknown, Level::with_reservations, Level::so_far, Level::yes}) {
      const auto sites = std::ranges::count(
          each, level, [&](const Answers& site) { return site.at(question).level; });
      draft.count(level, fmt::format("audit_sites_{}", name_of_level(level)),
                  static_cast<std::uint64_t>(sites), {{"sites", format_count(each.size())}});
    }
    all.at(question) = draft.answer;
  }
  for (const auto& limit : {words.say("audit_chain_limits"), words.say("audit_chain_withheld")}) {
    const auto has_limit = [&](const Answers& site) {
      return std::ranges::count(site.back().sentences, limit) > 0;
    };
    if (std::ranges::any_of(each, has_limit)) all.back().sentences.push_back(limit);
  }
  return all;
}

}  // namespace sitekeep::report
