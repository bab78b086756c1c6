#include "report/search/coverage.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <ranges>
#include <set>
#include <tuple>

#include "common/base/error.hpp"
#include "report/search/missed_nights.hpp"
#include "report/words/display.hpp"

namespace sitekeep::report {
namespace {

using Why = Coverage::Miss::Why;

struct Visit {
  Timestamp start;
  Timestamp end;
  const storage::CaptureInfo* capture = nullptr;
  bool has_expired = false;
};

/// By the clock, and not by the chain.
std::vector<Visit> visits_of(const storage::Snapshot& snapshot) {
  std::vector<Visit> visits;
  for (const auto* list : {&snapshot.expired(), &snapshot.captures()}) {
    for (const auto& capture : *list) {
      if (const auto start = parse_time(site_time(capture)); start && !capture.is_partial)
        visits.push_back({*start, parse_time(capture.finished_at).value_or(*start), &capture,
                          list == &snapshot.expired()});
    }
  }
  std::ranges::sort(visits, {}, [](const Visit& visit) {
    return std::tuple{visit.start, !visit.has_expired, visit.capture};
  });
  return visits;
}

/// The usual time between two crawls, if most pauses are within a tenth of it.
std::chrono::seconds rhythm_of(const std::vector<Visit>& visits) {
  constexpr std::chrono::seconds kDay = std::chrono::days{1};
  std::vector<std::chrono::seconds> pauses;
  const Visit* last = nullptr;
  for (const auto& visit : visits) {
    if (visit.capture->imported) continue;
    if (last != nullptr) pauses.push_back(visit.start - last->start);
    last = &visit;
  }
  if (pauses.size() < 3) return kDay;
  std::ranges::sort(pauses);
  const auto usual = pauses[(pauses.size() - 1) / 2];
  const auto regular = std::ranges::count_if(
      pauses, [&](auto pause) { return std::chrono::abs(pause - usual) <= usual / 10; });
  return usual > kDay * 3 / 2 && regular * 3 >= std::ssize(pauses) * 2 ? usual : kDay;
}

/// They cover no time, but tell of their own pages.
void add_partial_captures(const storage::Snapshot& snapshot, Timestamp begin, Timestamp end,
                          Captures& consulted) {
  for (const auto& capture : snapshot.captures()) {
    const auto start = parse_time(capture.started_at);
    if (capture.is_partial && start && begin <= *start && *start <= end)
      consulted.push_back(&capture);
  }
}

void add_miss(std::vector<Coverage::Miss>& misses, Coverage::Miss miss) {
  if (miss.why == Why::expired && !misses.empty() && misses.back().why == Why::expired) {
    misses.back().to = std::move(miss.to);
  } else {
    misses.push_back(std::move(miss));
  }
}

bool keeps_unused_files(const storage::Snapshot& snapshot, const storage::CaptureInfo& capture) {
  try {
    return std::ranges::any_of(snapshot.legacy_files(capture), [](const auto& file) {
      return !file.adopted && file.reason != Reason::erased;
    });
  } catch (const DamageError&) {
    return true;  // It has a list of such files, at least.
  }
}

}  // namespace

Coverage coverage_of(const storage::Snapshot& snapshot, const std::string& from,
                     const std::string& to, Timestamp now) {
  const auto visits = visits_of(snapshot);
  Coverage coverage{.rhythm = rhythm_of(visits)};
  const auto begin = parse_time(from).value_or(Timestamp::min());
  const auto end = parse_time(to).value_or(Timestamp::max());
  for (const auto& capture : snapshot.captures()) {
    if (!site_time(capture).empty()) continue;
    if (from.empty() && to.empty()) {
      coverage.captures.push_back(&capture);
    } else {
      ++coverage.undated;
    }
  }
  const auto first = visits.empty() ? Timestamp::max() : visits.front().start;
  if ((from.empty() ? end : begin) < first)
    coverage.misses.push_back({Why::before_first, "", visits.empty() ? "" : format_time(first)});

  const Visit* earlier = nullptr;
  bool earlier_covers_all = false;
  for (auto visit = visits.begin(); visit != visits.end() && visit->start <= end; ++visit) {
    const bool is_last = visit + 1 == visits.end();
    const auto next = is_last ? Timestamp::max() : visit[1].start;
    if (visit->start < begin && next <= begin) continue;
    // A capture from a wrong clock covers its own day, but not the time from now until then.
    const auto horizon = std::min(next, visit->start > now ? next : now + std::chrono::seconds{1});
    const auto due = std::max(visit->start + coverage.rhythm, visit->end);
    const auto reach = horizon - coverage.rhythm / 2 > due ? due : horizon;
    const auto start = visit->capture->started_at;
    const auto next_start = is_last ? "" : format_time(next);
    if (visit->has_expired) {
      add_miss(coverage.misses, {Why::expired, start, next_start});
      continue;
    }
    if (reach < horizon && reach <= end && begin < horizon && reach <= now) {
      const bool may_be_lost =
          is_last ? !snapshot.losses().empty() : snapshot.breaks().contains(visit[1].capture->id);
      add_miss(coverage.misses,
               {is_last ? Why::after_last : Why::no_run, start, next_start, may_be_lost});
    }
    if (visit->start >= begin) {
      coverage.captures.push_back(visit->capture);
    } else if (begin < reach || (!is_last && begin <= now)) {
      earlier = &*visit;
      earlier_covers_all = begin < reach && std::min(end, std::max(now, begin)) < reach;
    }
  }
  coverage.consulted = coverage.captures;
  if (earlier != nullptr) coverage.consulted.push_back(earlier->capture);
  if (earlier_covers_all && coverage.captures.empty()) coverage.captures = coverage.consulted;
  add_partial_captures(snapshot, earlier != nullptr ? earlier->start : begin, end,
                       coverage.consulted);
  std::ranges::sort(coverage.captures);
  std::ranges::sort(coverage.consulted);
  if ((to.empty() ? begin : end) > now) coverage.misses.push_back({Why::future, format_time(now)});
  if (!coverage.misses.empty())
    coverage.explanations = explanations_between(snapshot.abridged_ledger(), from, to);
  return coverage;
}

std::vector<std::string> notes_on_period(const Coverage& coverage, const Words& words) {
  constexpr std::size_t kMostNamed = 5;
  constexpr std::array kKeys{"coverage_before_first", "coverage_no_run", "coverage_after_last",
                             "coverage_expired", "coverage_future"};
  std::vector<std::string> notes;
  std::size_t without_run = 0;
  for (const auto& [why, from, to, may_be_lost] : coverage.misses) {
    if (why == Why::no_run && ++without_run > kMostNamed) continue;
    const auto* key = why == Why::before_first && to.empty()
                          ? "coverage_no_dated"
                          : kKeys.at(static_cast<std::size_t>(why));
    if (may_be_lost) key = to.empty() ? "coverage_lost_after" : "coverage_lost_between";
    notes.push_back(words.say(key, {{"from", readable_time(from)}, {"to", readable_time(to)}}));
  }
  if (without_run > kMostNamed)
    notes.push_back(words.count("coverage_more_misses", without_run - kMostNamed));
  for (const auto* entry : coverage.explanations | std::views::take(kMostNamed)) {
    const auto& missed = *entry->as<storage::action::MissedNight>();
    notes.push_back(words.say("coverage_explained",
                              {{"days", missed.days()}, {"by", entry->by}, {"note", missed.note}}));
  }
  if (coverage.rhythm > std::chrono::days{1} && !coverage.consulted.empty()) {
    const auto days = std::chrono::round<std::chrono::days>(coverage.rhythm).count();
    notes.push_back(words.count("coverage_rhythm", static_cast<std::uint64_t>(days)));
  }
  if (coverage.undated > 0) notes.push_back(words.count("coverage_undated", coverage.undated));
  return notes;
}

std::vector<std::string> notes_on_captures(const storage::Snapshot& snapshot,
                                           const Captures& captures, const Words& words) {
  using Capture = const storage::CaptureInfo&;
  std::vector<std::string> notes;
  const auto note = [&](std::string_view key, const std::function<std::uint64_t(Capture)>& count) {
    Captures lacking;
    std::ranges::copy_if(captures, std::back_inserter(lacking), [&](const auto* capture) {
      return !capture->is_partial && count(*capture) > 0;
    });
    if (lacking.empty()) return;
    notes.push_back(words.count(key, lacking.size(),
                                {{"id", lacking.back()->id},
                                 {"urls", words.count("search_count", count(*lacking.back()))}}));
  };
  note("coverage_incomplete", [](Capture each) { return each.incomplete_reason.size(); });
  note("coverage_gaps", [](Capture each) { return each.counts.gaps + each.counts.offsite_gaps; });
  note("coverage_unchecked", [](Capture each) {
    return each.changes.contains("unchecked") ? each.changes.at("unchecked") : 0;
  });
  note("coverage_reused", [](Capture each) { return each.counts.reused; });
  note("coverage_unadopted",
       [&](Capture each) { return keeps_unused_files(snapshot, each) ? 1 : 0; });

  std::set<std::string_view> ids;
  for (const auto* capture : captures) ids.insert(capture->id);
  std::vector<const storage::LedgerEntry*> erasures;
  for (const auto& entry : snapshot.abridged_ledger().entries) {
    const auto* erase = entry.as<storage::action::Erase>();
    if (erase != nullptr &&
        std::ranges::any_of(erase->captures, [&](const auto& id) { return ids.contains(id); }))
      erasures.push_back(&entry);
  }
  if (!erasures.empty())
    notes.push_back(words.count("coverage_erased", erasures.size(),
                                {{"time", readable_time(erasures.back()->at)},
                                 {"entry", std::to_string(erasures.back()->sequence)}}));
  return notes;
}

}  // namespace sitekeep::report
