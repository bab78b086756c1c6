#include "cli/jobs/exhibit_choice.hpp"

#include <fmt/format.h>

#include <set>

#include "cli/jobs/version_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "report/changes/periods.hpp"

namespace sitekeep::cli {
namespace {

/// Each state that the URL had in the period, or may have had at its start.
void add_period(report::Exhibit& exhibit, const storage::Snapshot& snapshot,
                const std::string& url) {
  const auto sightings = snapshot.sightings(url);
  const auto periods = report::periods_of(snapshot, sightings, false);
  const auto before = exhibit.items.size();
  for (auto period = periods.begin(); period != periods.end(); ++period) {
    const bool was_over = period + 1 != periods.end() && !exhibit.from.empty() &&
                          period[1].first->time <= exhibit.from;
    if (was_over || (!exhibit.to.empty() && period->first->time > exhibit.to)) continue;
    exhibit.items.push_back({*period->first, *period->last});
  }
  if (exhibit.items.size() == before)
    throw std::runtime_error{fmt::format("no capture had seen {} by the end of that period", url)};
}

}  // namespace

report::Exhibit choose_exhibit(const ExhibitChoice& arguments, const storage::Snapshot& snapshot) {
  const auto [from, to] = period_of(arguments.from, arguments.to);
  report::Exhibit exhibit{
      .from = from, .to = to, .is_period = !from.empty() || !to.empty(), .bates = arguments.bates};
  if (int{exhibit.is_period} + int{!arguments.at.empty()} + int{!arguments.capture.empty()} > 1)
    throw std::invalid_argument{"give one of --capture, --at, and --from with --to"};
  std::set<std::string> seen;
  for (const auto& typed : arguments.urls) {
    const auto url = known_url(snapshot, typed);
    if (!seen.insert(url).second) continue;
    if (exhibit.is_period) {
      add_period(exhibit, snapshot, url);
      continue;
    }
    auto chosen =
        arguments.capture.empty()
            ? version_by(snapshot, arguments.at.empty() ? "" : moment_of(arguments.at), url)
            : version_in(snapshot, capture_by(snapshot, arguments.capture, ""), url);
    exhibit.items.push_back({chosen.sighting, chosen.sighting, std::move(chosen.notes)});
  }
  // A version that cannot be read must not be missing in silence.
  for (const auto& note : exhibit.is_period ? damage_notes(snapshot) : std::vector<std::string>{})
    exhibit.items.front().notes.push_back(note);
  return exhibit;
}

}  // namespace sitekeep::cli
