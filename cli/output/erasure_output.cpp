#include "cli/output/erasure_output.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <ranges>

#include "cli/output/ledger_output.hpp"
#include "cli/output/output.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "storage/writer/outbox.hpp"
#include "storage/writer/report_names.hpp"
#include "storage/writer/upkeep.hpp"

namespace sitekeep::cli {
namespace {

using Spellings = content::FileFindings::Spellings;
using PlacesByReason = std::map<std::string, std::vector<std::string>>;

/// By destination: the reports that it got, or none for a replica.
PlacesByReason copies_elsewhere(const storage::Archive& archive, const storage::ErasurePlan& plan) {
  PlacesByReason copies;
  for (const auto& outbox : list_outboxes(archive)) {
    for (const auto& [name, state] : outbox.states) {
      const auto parts = storage::parse_report_name(name);
      if (parts && plan.captures.contains(parts->capture_id))
        copies[outbox.destination].push_back(name);
    }
  }
  // The ledger does not say which versions a download held, so each one is named.
  for (const auto& entry : storage::Ledger::read(archive.root()).entries) {
    if (entry.as<storage::action::Download>() && !plan.captures.empty())
      copies[entry.by].push_back(
          fmt::format("the download in entry {} of the ledger may hold it", entry.sequence));
  }
  for (const auto& replica : replica_notes(archive)) {
    if (!plan.captures.empty()) copies.try_emplace(replica.destination);
  }
  return copies;
}

/// By path: why it keeps the address or the words.
std::map<std::string, std::string> files_left(const Erasure& erasure) {
  auto left = erasure.plan.left;
  if (erasure.request.address_too) return left;
  for (const auto& [path, urls] : erasure.plan.lists) {
    left.emplace("captures/" + path,
                 "an address, a title or a setting in a capture's list holds the words, and only "
                 "--address-too rewrites those");
  }
  return left;
}

/// By hold: the URLs and the files of which it keeps something.
std::map<std::string, std::set<std::string>> held_places(const storage::ErasurePlan& plan) {
  std::map<std::string, std::set<std::string>> places;
  for (const auto& kept : plan.held)
    places[kept.hold].insert(kept.url.empty() ? kept.item : kept.url);
  return places;
}

std::string context_of(const content::PhraseMatch& match) {
  return std::string{
      trim(fmt::format("{}«{}»{}{}", match.before, match.words, match.ending, match.after))};
}

Json spellings_json(const Spellings& spellings) {
  auto list = Json::array();
  for (const auto& [words, spelling] : spellings) {
    list.push_back({{"match", words},
                    {"count", spelling.count},
                    {"context", context_of(spelling.first)},
                    {"in", spelling.member}});
  }
  return list;
}

void print_spellings(std::string_view heading, const Spellings& spellings) {
  if (!spellings.empty()) print_line(heading);
  for (const auto& [words, spelling] : spellings) {
    print_line(fmt::format("  \"{}\", {}, as in {}", words, format_count(spelling.count, "time"),
                           spelling.member));
    print_line("    " + context_of(spelling.first));
  }
}

void print_places(const std::string& heading, const auto& places, std::size_t most = SIZE_MAX) {
  if (!places.empty()) print_line(heading);
  for (const auto& place : places | std::views::take(std::min(most, places.size())))
    print_line("  " + place);
  if (places.size() > most)
    print_line(
        fmt::format("  and {} more, which --json lists", format_count(places.size() - most)));
}

void print_what_goes(const storage::ErasurePlan& plan) {
  std::vector<std::string> redacted;
  std::vector<std::string> destroyed;
  for (const auto& [url, versions] : plan.versions) {
    const auto add = [&url = url](auto& list, const auto& digests, std::string_view remark = {}) {
      if (!digests.empty())
        list.push_back(
            fmt::format("{}  ({}{})", url, format_count(digests.size(), "version"), remark));
    };
    add(redacted, versions.redacted);
    add(redacted, versions.extracted, "; only the text stays");
    add(destroyed, versions.destroyed);
    if (versions.redacted.empty() && versions.extracted.empty() && versions.destroyed.empty())
      destroyed.push_back(url + "  (no stored version, only requests, headers or failed attempts)");
  }
  std::ranges::copy(plan.unwanted.files, std::back_inserter(destroyed));
  for (const auto& [path, extents] : plan.unwanted.stray_records)
    destroyed.push_back(
        fmt::format("{}  ({} in it)", path, format_count(extents.size(), "record")));
  print_places("Redacted, so that a copy without the words stays:", redacted);
  print_places("Destroyed, with no copy:", destroyed);
  print_places("Alerts that are still waiting, and will be sent without what is erased:",
               plan.alerts);
}

void print_what_stays(const Erasure& erasure) {
  constexpr std::size_t kMostLeft = 10;
  constexpr std::size_t kMostUnsearched = 5;
  const auto& plan = erasure.plan;
  for (const auto& [hold, places] : held_places(plan)) {
    print_places(fmt::format("Left under the hold \"{}\"; erase again after its release:", hold),
                 places);
  }
  PlacesByReason left;
  for (const auto& [path, why] : files_left(erasure)) left[why].push_back(path);
  for (const auto& [why, paths] : left) print_places("Left, since " + why + ':', paths, kMostLeft);
  print_spellings(
      "Left, since these may be other words. To erase one, give it as it is spelt, or its URL:",
      plan.words.doubts);
  PlacesByReason unsearched;
  for (const auto& [where, reasons] : plan.words.unsearched) {
    for (const auto& why : reasons) unsearched[why].push_back(where);
  }
  for (const auto& [why, places] : unsearched)
    print_places("Not searched in full, since " + why + ':', places, kMostUnsearched);
  for (const auto& url : plan.same_bytes)
    print_line("The same bytes stay under another address: " + url);
}

}  // namespace

Exit Erasure::exit() const {
  const auto is_unusual = [](const std::string& why) {
    return why != content::kIsMedia && why != content::kHoldsMedia;
  };
  const bool is_in_doubt = !plan.words.doubts.empty() ||
                           std::ranges::any_of(plan.words.unsearched, [&](const auto& file) {
                             return std::ranges::any_of(file.second, is_unusual);
                           });
  return is_in_doubt || !plan.held.empty() || !files_left(*this).empty() ? Exit::gaps : Exit::done;
}

nlohmann::ordered_json erasure_json(const storage::Archive& archive, const Erasure& erasure) {
  const auto& plan = erasure.plan;
  auto erased = Json::array();
  for (const auto& [url, versions] : plan.versions) {
    auto redacted = versions.redacted;
    redacted.insert(versions.extracted.begin(), versions.extracted.end());
    auto all = redacted;
    all.insert(versions.destroyed.begin(), versions.destroyed.end());
    erased.push_back({{"url", url},
                      {"versions", all},
                      {"redacted", redacted},
                      {"destroyed", versions.destroyed}});
  }
  auto held = Json::array();
  for (const auto& [hold, places] : held_places(plan)) {
    for (const auto& place : places) held.push_back({{"url", place}, {"hold", hold}});
  }
  std::map<std::string, std::string> unsearched;
  for (const auto& [where, reasons] : plan.words.unsearched)
    unsearched[where] = fmt::to_string(fmt::join(reasons, "; "));
  auto copies = Json::array();
  for (const auto& [destination, reports] : copies_elsewhere(archive, plan))
    copies.push_back({{"destination", destination}, {"reports", reports}});
  auto lists = Json::array();
  for (const auto& [path, urls] : plan.lists) lists.push_back(path);
  auto rewritten = plan.alerts;
  for (const auto& [path, extents] : plan.unwanted.stray_records) rewritten.insert(path);
  return {{"erased", erased},
          {"matches", spellings_json(plan.words.matches)},
          {"reports_removed", plan.unwanted.reports},
          {"files_removed", plan.unwanted.files},
          {"files_rewritten", rewritten},
          {"copies_elsewhere", copies},
          {"same_bytes", plan.same_bytes},
          {"held", held},
          {"left", files_left(erasure)},
          {"doubts", spellings_json(plan.words.doubts)},
          {"unsearched", unsearched},
          {"lists", lists},
          {"entry", erasure.entry ? entry_json(*erasure.entry) : Json{}},
          {"exit", static_cast<int>(erasure.exit())}};
}

void print_erasure(const storage::Archive& archive, const Erasure& erasure) {
  const auto& plan = erasure.plan;
  const bool has_gaps = erasure.exit() != Exit::done;
  const bool is_sure = !has_gaps && plan.words.unsearched.empty();
  if (erasure.has_work) {
    const auto& records = plan.unwanted.records;
    const auto& lists = plan.unwanted.lists;
    print_line(fmt::format("{} {} in {}, and {}.", erasure.entry ? "Erased" : "Would erase",
                           records.empty() && !lists.empty()
                               ? "parts of " + format_count(lists.size(), "list")
                               : format_count(records.size(), "record"),
                           format_count(plan.captures.size(), "capture"),
                           format_count(plan.unwanted.reports.size(), "report")));
  } else {
    print_line(is_sure ? "Nothing is left to erase." : "sitekeep found nothing that it can erase.");
  }
  print_spellings("Matches:", plan.words.matches);
  print_what_goes(plan);
  print_what_stays(erasure);
  for (const auto& [destination, reports] : copies_elsewhere(archive, plan)) {
    print_line(reports.empty()
                   ? fmt::format("The replica at {} has a copy too. Replicating erases it "
                                 "there, unless that file is under Object Lock.",
                                 destination)
                   : fmt::format("A copy went to {}, which sitekeep cannot take back: {}",
                                 destination, fmt::join(reports, ", ")));
  }
  if (erasure.request.phrase && !plan.versions.empty())
    print_line(
        "The next capture stores the words again if the site still serves them, even at an address "
        "that nothing links to. Have the site changed, or erase those URLs too.");
  if (!plan.versions.empty())
    print_line(
        "Exhibits, audits and alerts that were made earlier may still hold what is erased. "
        "sitekeep "
        "cannot reach them, so look for them yourself.");
  if (erasure.request.address_too && !erasure.request.phrase)
    print_line(
        "A page that links to the address still holds it, and was not searched. To erase it there, "
        "use --containing.");
  if (erasure.entry)
    print_line(fmt::format("Entry {} of the ledger has the digest {}", erasure.entry->sequence,
                           erasure.entry->digest));
  if (has_gaps) {
    print_line(
        "This erasure is not complete. The lists above say what is left or was not searched, and "
        "why.");
  } else if (!is_sure) {
    print_line(
        "The words may still be shown or spoken in the files that were not searched in full.");
  }
}

}  // namespace sitekeep::cli
