#include "report/search/exhibit_notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "common/base/error.hpp"
#include "report/search/query_doubts.hpp"
#include "report/search/search_notes.hpp"
#include "report/words/capture_verdict.hpp"
#include "report/words/display.hpp"
#include "storage/record/partial_captures.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

void append_notes(std::vector<std::string>& notes, std::vector<std::string> more) {
  std::ranges::move(more, std::back_inserter(notes));
}

/// Why the capture does not tell what the URL held. Empty if it does.
std::string why_unseen(const storage::Snapshot& snapshot, const storage::CaptureInfo& capture,
                       const storage::Sighting& since, const Words& words) {
  try {
    auto lines = snapshot.lines_of(capture, since.entry.url);
    std::erase_if(lines, [&](const auto& line) {
      return line.variant != since.entry.variant && line.variant != storage::kDomVariant;
    });
    if (lines.empty())
      return &capture > since.capture && storage::is_site_crawl(capture)
                 ? words.say("exhibit_not_asked")
                 : "";
    for (const auto& line : lines) {
      if (is_carried_redirect(line)) return words.say("exhibit_not_asked");
      if (storage::shows_absence(line)) return {};
      if (storage::is_from_cache(line)) return words.say("state_reused");
      if (line.gap || line.state != storage::State::stored)
        return words.reason(line.reason, line.status);
    }
    return {};
  } catch (const DamageError&) {
    return words.say("exhibit_damaged");
  }
}

/// Known addresses that are no gaps, since a rule kept the capture from fetching them.
std::string note_on_rules(const storage::Snapshot& snapshot, const Captures& captures,
                          const Words& words) {
  std::uint64_t limited = 0;
  std::uint64_t most = 0;
  for (const auto* capture : captures) {
    if (capture->counts.skipped == 0) continue;
    VerdictFacts facts;
    try {
      snapshot.each_entry(*capture, [&](const storage::ManifestEntry& entry) { facts.add(entry); });
    } catch (const DamageError&) {
      continue;  // The search has counted it as unread.
    }
    const auto left_out = facts.kept_out + facts.not_sampled + facts.files_elsewhere;
    limited += left_out > 0 ? 1 : 0;
    most = std::max(most, left_out);
  }
  return limited == 0 ? ""
                      : words.count("exhibit_limited", limited,
                                    {{"urls", words.count("search_count", most)}});
}

}  // namespace

std::vector<std::string> public_notes_on_period(const storage::Snapshot& snapshot,
                                                const Exhibit& exhibit, const Coverage& coverage,
                                                const Words& words) {
  std::vector<std::string> notes;
  // One by one, so that none is only counted.
  for (const auto& miss : coverage.misses)
    append_notes(notes, notes_on_period({.misses = {miss}}, words));
  append_notes(notes, notes_on_period({.consulted = coverage.consulted,
                                       .rhythm = coverage.rhythm,
                                       .undated = coverage.undated},
                                      words));
  // For one moment, what counts is each run since the capture that tells of it.
  const bool is_moment =
      exhibit.from == exhibit.to && !exhibit.to.empty() && !coverage.consulted.empty();
  const auto& from = is_moment ? coverage.consulted.back()->started_at : exhibit.from;
  std::vector<std::string> failures;
  for (const auto& entry : snapshot.ledger().entries) {
    if (entry.as<storage::action::FailedRun>() && entry.at >= from &&
        (exhibit.to.empty() || entry.at <= exhibit.to))
      failures.push_back(readable_time(entry.at));
  }
  if (!failures.empty())
    notes.push_back(words.count("exhibit_failed_runs", failures.size(),
                                {{"times", fmt::to_string(fmt::join(failures, ", "))}}));
  return notes;
}

std::vector<std::string> public_notes_on_search(const storage::Snapshot& snapshot,
                                                const Exhibit& exhibit, const SearchResult& result,
                                                const Words& words) {
  const auto& captures = result.coverage.consulted;
  auto notes = public_notes_on_period(snapshot, exhibit, result.coverage, words);
  append_notes(
      notes,
      notes_on_search(
          snapshot, {.coverage = {.consulted = captures}, .unsearched = result.unsearched}, words));
  const auto note = [&](std::string_view key, auto is_counted) {
    if (const auto count = std::ranges::count_if(captures, is_counted); count > 0)
      notes.push_back(words.count(key, static_cast<std::uint64_t>(count)));
  };
  if (const auto& moment = exhibit.to; !moment.empty() && moment == exhibit.from) {
    const auto day = moment.substr(0, moment.find('T'));
    const auto others = std::ranges::count_if(snapshot.captures(), [&](const auto& capture) {
      return !capture.is_partial && site_time(capture).starts_with(day) &&
             std::ranges::count(captures, &capture) == 0;
    });
    if (others > 0)
      notes.push_back(words.count("exhibit_same_day", static_cast<std::uint64_t>(others)));
  }
  note("exhibit_unrendered", [](const storage::CaptureInfo* capture) {
    return !capture->browser_check || capture->browser_check->unchecked > 0;
  });
  note("exhibit_imports",
       [](const storage::CaptureInfo* capture) { return capture->imported.has_value(); });
  append_notes(notes, {note_on_rules(snapshot, captures, words), note_on_kinds(result, words)});
  if (result.total_if_respelled > 0 || !doubts_in_query(exhibit.query).causes.empty())
    append_notes(notes, notes_on_reading(exhibit.query, result, words));
  std::erase(notes, "");
  return notes;
}

std::vector<std::string> notes_on_page(const storage::Snapshot& snapshot, const Captures& captures,
                                       const storage::Sighting& since, const Words& words) {
  std::vector<std::string> reasons;
  reasons.reserve(captures.size());
  for (const auto* capture : captures)
    reasons.push_back(why_unseen(snapshot, *capture, since, words));
  std::vector<std::string> notes;
  for (std::size_t first = 0, end = 0; first < captures.size(); first = end) {
    while (end < captures.size() && reasons[end] == reasons[first]) ++end;
    if (reasons[first].empty()) continue;
    notes.push_back(words.count("exhibit_unseen", end - first,
                                {{"url", readable_url(since.entry.url)},
                                 {"time", period_in_words(site_time(*captures[first]),
                                                          site_time(*captures[end - 1]), words)},
                                 {"reason", reasons[first]}}));
  }
  return notes;
}

}  // namespace sitekeep::report
