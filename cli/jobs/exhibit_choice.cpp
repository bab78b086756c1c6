#include "cli/jobs/exhibit_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/jobs/version_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "report/changes/versions/periods.hpp"
#include "report/search/exhibit_notes.hpp"
#include "report/search/lacking_files.hpp"
#include "report/words/display.hpp"
#include "storage/record/loaded_files.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::cli {
namespace {

using Items = std::vector<report::Exhibit::Item>;

/// Each state that the URL had in the exhibit's period, or may have had at its start.
Items states_of(const report::Exhibit& exhibit, const storage::Snapshot& snapshot,
                const std::string& url, const report::Words& words) {
  const auto sightings = snapshot.sightings(url);
  Items all;
  // A recording that has changed is an item of its own.
  for (const auto& period : report::periods_of(snapshot, sightings, {.recordings_count = false})) {
    auto& item = all.emplace_back(report::Exhibit::Item{*period.first, *period.last});
    for (const auto& file : period.changed_files)
      item.notes.push_back(
          words.say("version_file_changed", {{"url", report::readable_url(file)}}));
  }
  Items items;
  for (auto item = all.begin(); item != all.end(); ++item) {
    const bool was_over =
        item + 1 != all.end() && !exhibit.from.empty() && item[1].shown.time <= exhibit.from;
    if (was_over || (!exhibit.to.empty() && item->shown.time > exhibit.to)) continue;
    items.push_back(*item);
  }
  return items;
}

/// The films, sounds and captions that a page plays. A film's own line is among its own.
std::vector<storage::ManifestEntry> recordings_of(const storage::Snapshot& snapshot,
                                                  const storage::Sighting& page) {
  auto lines = storage::lines_with_assets(snapshot, storage::lines_in(snapshot, *page.capture),
                                          {page.entry.url});
  std::erase_if(lines, [](const storage::ManifestEntry& line) {
    return !storage::is_recording(line) || line.film_part || !line.variant.empty();
  });
  return lines;
}

/// A page may stay as it is while what it plays changes, so each such recording is added too.
void add_changed_recordings(report::Exhibit& exhibit, const storage::Snapshot& snapshot,
                            std::set<std::string>& seen, const report::Words& words) {
  std::vector<std::string> urls;
  std::set<std::string> came_later;
  for (const auto& item : exhibit.items) {
    std::set<std::string> at_first;
    for (const auto& line : recordings_of(snapshot, item.shown)) {
      at_first.insert(line.url);
      if (seen.insert(line.url).second) urls.push_back(line.url);
    }
    for (const auto& line : recordings_of(snapshot, item.last)) {
      if (!at_first.contains(line.url)) came_later.insert(line.url);
      if (seen.insert(line.url).second) urls.push_back(line.url);
    }
  }
  for (const auto& url : urls) {
    auto states = states_of(exhibit, snapshot, url, words);
    if (states.size() > 1 || came_later.contains(url))
      std::ranges::move(states, std::back_inserter(exhibit.items));
  }
}

void note_uncovered_moment(report::Exhibit& exhibit, const std::string& moment,
                           const ExhibitChoice& arguments) {
  const auto now = current_time();
  const auto asked = std::min(moment, format_time(now));  // Today has not ended yet.
  if (!report::coverage_of(exhibit.sites.front().snapshot, asked, asked, now).captures.empty())
    return;
  const report::Words words{arguments.language};
  for (auto& item : exhibit.items)
    item.notes.push_back(
        words.say("exhibit_at_uncovered", {{"time", report::readable_time(moment)}}));
}

}  // namespace

void note_doubtful_films(report::Exhibit& exhibit) {
  for (auto& item : exhibit.items) {
    for (const auto& line : recordings_of(exhibit.snapshot_of(item), item.shown)) {
      if (line.film.empty()) continue;
      auto doubts = line.warnings;
      if (line.gap) doubts.push_back(line.message);
      if (!doubts.empty())
        item.notes.push_back(fmt::format("The film {}: {}", line.url, fmt::join(doubts, " ")));
    }
  }
}

void note_lacking_files(report::Exhibit& exhibit, const report::Words& words) {
  for (auto& item : exhibit.items) {
    for (auto& file : report::lacking_files(exhibit.snapshot_of(item), item.shown.entry.url,
                                            *item.shown.capture, *item.last.capture, words))
      item.notes.push_back(std::move(file.note));
  }
}

void note_unseen_nights(report::Exhibit& exhibit, std::size_t site,
                        const report::Captures& captures, const report::Words& words) {
  std::set<std::string> seen;
  for (const auto& item : exhibit.items) {
    if (item.site != site || !seen.insert(entry_key(item.shown.entry)).second) continue;
    std::ranges::move(report::notes_on_page(exhibit.snapshot_of(item), captures, item.shown, words),
                      std::back_inserter(exhibit.sites[site].notes));
  }
}

report::Exhibit choose_exhibit(const ExhibitChoice& arguments, const storage::Snapshot& snapshot) {
  const auto [from, to] = period_of(arguments.from, arguments.to);
  report::Exhibit exhibit{.sites = {{snapshot}},
                          .from = from,
                          .to = to,
                          .is_period = !from.empty() || !to.empty(),
                          .bates = arguments.bates};
  if (int{exhibit.is_period} + int{!arguments.at.empty()} + int{!arguments.capture.empty()} > 1)
    throw std::invalid_argument{
        "give only one of --capture, --at, or a period with --from and --to"};
  const report::Words words{arguments.language};
  std::set<std::string> seen;
  for (const auto& typed : arguments.urls) {
    const auto url = known_url(snapshot, typed);
    if (!seen.insert(url).second) continue;
    if (exhibit.is_period) {
      auto states = states_of(exhibit, snapshot, url, words);
      if (states.empty())
        throw std::runtime_error{
            fmt::format("no capture had seen {} by the end of that period", url)};
      std::ranges::move(states, std::back_inserter(exhibit.items));
      continue;
    }
    auto chosen = arguments.capture.empty()
                      ? version_by(snapshot, arguments.at.empty() ? "" : moment_of(arguments.at),
                                   url, Causes::left_out)
                      : version_in(snapshot, capture_by(snapshot, arguments.capture, ""), url);
    exhibit.items.push_back({chosen.sighting, chosen.sighting, std::move(chosen.notes)});
  }
  const auto& capture = *exhibit.items.back().shown.capture;
  exhibit.sites.front().name = report::site_heading(capture);
  exhibit.sites.front().recorded_name = capture.site;
  if (exhibit.is_period) {
    add_changed_recordings(exhibit, snapshot, seen, words);
    const auto coverage = report::coverage_of(snapshot, from, to, current_time());
    auto& notes = exhibit.sites.front().notes;
    notes = report::public_notes_on_period(snapshot, exhibit, coverage, words);
    note_unseen_nights(exhibit, 0, coverage.consulted, words);
    // A version that cannot be read must not be missing in silence.
    std::ranges::move(damage_notes(snapshot), std::back_inserter(notes));
  } else if (!arguments.capture.empty()) {
    exhibit.sites.front().notes = damage_notes(snapshot);
  }
  if (!arguments.at.empty()) note_uncovered_moment(exhibit, moment_of(arguments.at), arguments);
  note_lacking_files(exhibit, words);
  note_doubtful_films(exhibit);
  return exhibit;
}

}  // namespace sitekeep::cli
