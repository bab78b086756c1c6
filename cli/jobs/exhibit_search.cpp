#include "cli/jobs/exhibit_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <ranges>

#include "cli/jobs/site_status.hpp"
#include "cli/options/history_choice.hpp"
#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "report/search/exhibit_notes.hpp"
#include "report/search/matching_versions.hpp"
#include "report/search/query_doubts.hpp"
#include "report/search/search_notes.hpp"
#include "report/words/display.hpp"
#include "storage/checks/archive_check.hpp"

namespace sitekeep::cli {
namespace {

/// Only an archive without a sound capture is named after its folder.
report::Exhibit::Site site_of(const storage::Snapshot& snapshot) {
  for (const auto& capture : snapshot.captures() | std::views::reverse) {
    if (!capture.digest.empty() && !capture.is_partial)
      return {snapshot, report::site_heading(capture), capture.site};
  }
  const std::string folder = snapshot.archive().root().filename();
  return {snapshot, folder, folder};
}

bool has_removals(const storage::Snapshot& snapshot, const report::Coverage& coverage) {
  const auto was_erased_from = [&](const storage::LedgerEntry& entry) {
    return entry.removes() && std::ranges::any_of(coverage.consulted, [&](const auto* capture) {
             return entry.concerns(capture->id);
           });
  };
  using Miss = report::Coverage::Miss;
  return std::ranges::count(coverage.misses, Miss::Why::expired, &Miss::why) > 0 ||
         std::ranges::any_of(snapshot.ledger().entries, was_erased_from);
}

/// If this throws, nothing is added.
void add_searched_site(SearchedExhibit& found, const std::filesystem::path& root,
                       const report::Words& words, const Progress& progress) {
  auto& exhibit = found.exhibit;
  const storage::Snapshot snapshot{storage::Archive{root}};
  const auto result = report::Searcher{}.search(snapshot,
                                                {.text = exhibit.query,
                                                 .from = exhibit.from,
                                                 .to = exhibit.to,
                                                 .limit = std::numeric_limits<std::size_t>::max()},
                                                progress);
  auto sound = result;
  for (const auto& unsearched : result.unsearched) {
    if (unsearched.url.starts_with("captures/"))
      std::erase(sound.coverage.consulted, unsearched.capture);
  }
  progress.begin("Choosing the versions");
  auto items =
      report::matching_versions(snapshot, report::Query{exhibit.query}, sound, words, progress);

  const auto number = exhibit.sites.size();
  auto site = site_of(snapshot);
  site.searched = sound.coverage.consulted;
  site.is_covered = !result.coverage.captures.empty();
  site.has_removals = has_removals(snapshot, result.coverage);
  site.notes = report::public_notes_on_search(snapshot, exhibit, result, words);
  exhibit.sites.push_back(std::move(site));
  for (auto& item : items) {
    item.site = number;
    exhibit.items.push_back(std::move(item));
  }
  note_unseen_nights(exhibit, number, sound.coverage.consulted, words);
  std::ranges::move(damage_notes(snapshot), std::back_inserter(exhibit.sites.back().notes));
  found.met_damage |= result.met_damage;
}

/// As for the desktop's and the phone's archive of one site.
void number_equal_names(std::vector<report::Exhibit::Site>& sites) {
  std::map<std::string, int> uses;
  for (const auto& site : sites) ++uses[site.name];
  for (std::size_t at = 0; at < sites.size(); ++at) {
    if (uses[sites[at].name] > 1) sites[at].name += fmt::format(" ({})", at + 1);
  }
}

}  // namespace

SearchedExhibit search_for_exhibit(const ExhibitChoice& arguments,
                                   const std::vector<std::string>& folders,
                                   const CommandTable& commands, const Progress& progress) {
  if (!arguments.capture.empty())
    throw std::invalid_argument{
        "--search cannot be combined with --capture. Use --at, or --from and --to"};
  if (report::Query{arguments.search}.empty())
    throw std::invalid_argument{"--search names no word to look for"};
  const auto [from, to] = searched_period(arguments.at, arguments.from, arguments.to);
  SearchedExhibit found{{.query = valid_utf8(arguments.search),
                         .from = from,
                         .to = to,
                         .is_period = true,
                         .bates = arguments.bates}};
  const report::Words words{arguments.language};
  for (const auto& status : read_statuses(folders, {}, commands)) {
    if (!status.error.empty() && !storage::looks_like_archive(status.archive)) {
      found.errors.push_back(status.error);
      continue;
    }
    try {
      add_searched_site(found, status.archive, words, progress);
    } catch (const StorageError& error) {
      found.errors.emplace_back(error.what());
    }
  }
  if (found.exhibit.sites.empty()) throw std::runtime_error{found.errors.front()};
  if (found.exhibit.items.empty() && report::doubts_in_query(arguments.search).is_unclear) {
    throw report::UnclearQuery{fmt::format(
        "no statement of absence was made, since the search may not have been read as you meant "
        "it. {}",
        fmt::join(report::notes_on_query(arguments.search, false, report::Words{"en"}), " "))};
  }
  found.exhibit.unread_sites = found.errors.size();
  number_equal_names(found.exhibit.sites);
  note_lacking_files(found.exhibit, words);
  note_doubtful_films(found.exhibit);
  return found;
}

}  // namespace sitekeep::cli
