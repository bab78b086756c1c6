#include "cli/jobs/version_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "cli/options/history_choice.hpp"
#include "common/base/text.hpp"
#include "common/base/timestamp.hpp"
#include "storage/record/sightings.hpp"

namespace sitekeep::cli {
namespace {

/// Points to the last version before `end`, for a URL that has none at the time asked for.
std::string last_version_hint(const std::vector<storage::Sighting>& sightings,
                              const storage::CaptureInfo* end) {
  std::string hint;
  for (const auto& sighting : sightings) {
    if (sighting.capture > end || sighting.entry.state != storage::State::stored) continue;
    hint = fmt::format("; to get the last version before that, from {}, use --capture {}",
                       time_or_unknown(sighting.time), sighting.capture->id);
  }
  return hint;
}

/// Points to the target of a redirect. Empty for any other line.
std::string redirect_hint(const storage::ManifestEntry& entry) {
  if (entry.state != storage::State::redirect) return {};
  return fmt::format(
      "; to get the page that it led to, give {} instead (`sitekeep history` shows whether that "
      "was captured)",
      entry.location.str());
}

storage::ManifestEntry variant_among(std::vector<storage::ManifestEntry> lines,
                                     const std::string& capture, const std::string& wanted) {
  const auto url = lines.front().url;
  std::erase_if(lines, [](const auto& line) {
    return line.variant.empty() || line.state != storage::State::stored;
  });
  const auto matches = [&](const auto& line) { return line.variant.starts_with(wanted); };
  const auto count = std::ranges::count_if(lines, matches);
  if (count == 1) return *std::ranges::find_if(lines, matches);
  std::string names;
  for (const auto& line : lines) names += (names.empty() ? "; it has " : ", ") + line.variant;
  throw std::runtime_error{fmt::format("in capture {}, {} has {} variant '{}'{}", capture, url,
                                       count == 0 ? "no" : "more than one", wanted, names)};
}

}  // namespace

ChosenVersion version_in(const storage::Snapshot& snapshot, const storage::CaptureInfo& capture,
                         const std::string& url) {
  const auto entry = snapshot.find(capture, url);
  if (entry && entry->state == storage::State::stored) return {sighting_in(capture, *entry)};
  throw std::runtime_error{fmt::format(
      "in capture {}, {} was {}{}{}", capture.id, url,
      entry ? describe_absence(*entry) : "not among the addresses found",
      last_version_hint(snapshot.sightings(url), &capture), entry ? redirect_hint(*entry) : "")};
}

ChosenVersion version_by(const storage::Snapshot& snapshot, const std::string& moment,
                         const std::string& url, Causes causes) {
  const auto sightings = snapshot.sightings(url);
  const auto* newest = sightings.empty() ? nullptr : &sightings.back();
  const auto* found = moment.empty() ? newest : storage::sighting_at(sightings, moment);
  if (!moment.empty())
    refuse_expired_by(snapshot, found == nullptr ? nullptr : found->capture, moment);
  if (found == nullptr) {
    print_notes(damage_notes(snapshot));
    const auto first =
        std::ranges::find_if(sightings, [](const auto& seen) { return !seen.time.empty(); });
    if (const auto* erasure = snapshot.erasure_of_url(url))
      throw std::runtime_error{fmt::format("{} was erased {}", url, when_and_by(*erasure))};
    if (newest == nullptr) {
      throw std::runtime_error{
          fmt::format("no capture has stored {}; `sitekeep history` says why", url)};
    }
    throw std::runtime_error{
        first == sightings.end()
            ? fmt::format("{} was imported without a date; leave out --at", url)
            : fmt::format("{} was first seen at {}, after {}", url, first->time, moment)};
  }
  const auto& last = *found;
  if (is_erased_or_withheld(last.entry))
    throw std::runtime_error{fmt::format("the version of {} from {} was {}", url, last.time,
                                         describe_absence(last.entry))};
  if (last.entry.state != storage::State::stored) {
    print_notes(damage_notes(snapshot));
    throw std::runtime_error{
        fmt::format("at {}, {} was {}{}{}", last.time, url, describe_absence(last.entry),
                    last_version_hint(sightings, last.capture), redirect_hint(last.entry))};
  }
  snapshot.check_file(*last.capture, "manifest.jsonl");
  ChosenVersion chosen{last, damage_notes(snapshot)};
  const auto missed = std::ranges::count_if(snapshot.captures(), [&](const auto& capture) {
    return &capture > last.capture && !capture.is_partial &&
           (moment.empty() ||
            (capture.digest.empty() ? capture.started_at : capture.finished_at) <= moment);
  });
  if (missed > 0) {
    chosen.notes.push_back(
        fmt::format("This is the version of {}. {} did not check the URL, so it may have changed "
                    "or gone by the time asked for.",
                    time_or_unknown(last.time),
                    format_count(static_cast<std::uint64_t>(missed), "later capture")));
  }
  // "Today" ends in the future too, and needs no word.
  if (moment > format_time(current_time() + std::chrono::days{1})) {
    chosen.notes.push_back(fmt::format(
        "The time asked for ends in the future, at {}. This is the newest version, of {}.", moment,
        time_or_unknown(last.time)));
  }
  // By the chain, since a run may fail within the second of a capture.
  for (const auto& entry : snapshot.ledger().entries | std::views::reverse) {
    if (entry.digest == last.capture->ledger || entry.at < last.time) break;
    if (!entry.as<storage::action::FailedRun>() || (!moment.empty() && entry.at > moment)) continue;
    chosen.notes.push_back(fmt::format(
        "This is the version of {}. A later run failed at {} (entry {} of the ledger){}", last.time,
        entry.at, entry.sequence, causes == Causes::told ? ": " + entry.reason : "."));
    break;
  }
  return chosen;
}

ChosenVersion variant_by(const storage::Snapshot& snapshot, const storage::CaptureInfo* only,
                         const std::string& moment, const std::string& url,
                         const std::string& variant) {
  for (const auto& capture : snapshot.captures() | std::views::reverse) {
    if (only != nullptr ? &capture != only : !moment.empty() && capture.started_at > moment)
      continue;
    if (!snapshot.seems_to_list(capture, url)) continue;
    return {
        sighting_in(capture, variant_among(snapshot.lines_of(capture, url), capture.id, variant)),
        damage_notes(snapshot)};
  }
  throw std::runtime_error{fmt::format("no capture had come across {} by then", url)};
}

}  // namespace sitekeep::cli
