#include "report/search/lacking_files.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "common/base/error.hpp"
#include "report/search/coverage.hpp"
#include "report/words/display.hpp"
#include "storage/record/loaded_files.hpp"

namespace sitekeep::report {
namespace {

bool may_lack_files(const storage::Snapshot& snapshot, const storage::CaptureInfo& capture) {
  return capture.counts.gaps + capture.counts.offsite_gaps > 0 ||
         std::ranges::any_of(snapshot.abridged_ledger().entries,
                             [](const storage::LedgerEntry& entry) {
                               return entry.as<storage::action::Erase>() != nullptr;
                             });
}

/// An empty address stands for those that were erased.
void add_loaded_urls(std::set<std::string>& urls, const storage::Snapshot& snapshot,
                     const storage::CaptureInfo& capture, const std::string& page) {
  const auto listed = storage::lines_in(snapshot, capture);
  const auto watched = [&](const std::string& url) {
    if (snapshot.is_address_erased(url)) urls.emplace();
    return listed(url);
  };
  for (const auto& line : storage::lines_with_assets(snapshot, watched, {page})) {
    if (line.url != page && !line.film_part && line.variant.empty()) urls.insert(line.url);
  }
}

/// One note if the file was erased, and one for each run of captures with the same gap.
void add_notes_on_file(std::vector<LackingFile>& files, const storage::Snapshot& snapshot,
                       const Captures& captures, const std::string& url, const Words& words) {
  std::vector<std::string> causes;
  bool was_erased = false;
  for (const auto* capture : captures) {
    const auto line = may_lack_files(snapshot, *capture) ? snapshot.find(*capture, url)
                                                         : std::optional<storage::ManifestEntry>{};
    was_erased = was_erased || (line && is_erased(*line));
    causes.push_back(line && line->gap ? words.reason(line->reason, line->status) : "");
  }
  if (was_erased) files.push_back({url, words.say("file_erased", {{"url", readable_url(url)}})});
  for (std::size_t first = 0, end = 0; first < captures.size(); first = end) {
    while (end < captures.size() && causes[end] == causes[first]) ++end;
    if (causes[first].empty()) continue;
    const auto time =
        period_in_words(site_time(*captures[first]), site_time(*captures[end - 1]), words);
    files.push_back(
        {url,
         words.count("file_lacking", end - first,
                     {{"url", readable_url(url)}, {"time", time}, {"reason", causes[first]}})});
  }
}

}  // namespace

std::vector<LackingFile> lacking_files(const storage::Snapshot& snapshot, const std::string& page,
                                       const storage::CaptureInfo& first,
                                       const storage::CaptureInfo& last, const Words& words) {
  Captures captures;
  for (const auto* each = std::min(&first, &last); each <= std::max(&first, &last); ++each) {
    if (snapshot.seems_to_list(*each, page)) captures.push_back(each);
  }
  if (std::ranges::none_of(captures,
                           [&](const auto* each) { return may_lack_files(snapshot, *each); }))
    return {};
  std::vector<LackingFile> files;
  try {
    std::erase_if(captures, [&](const auto* each) {
      if (!may_lack_files(snapshot, *each)) return false;
      const auto line = snapshot.find(*each, page);
      return !line || line->state != storage::State::stored;
    });
    if (captures.empty()) return {};
    std::set<std::string> urls;
    for (const auto* end : std::set{captures.front(), captures.back()})
      add_loaded_urls(urls, snapshot, *end, page);
    if (urls.erase("") > 0) files.push_back({"", words.say("file_unlisted")});
    for (const auto& url : urls) add_notes_on_file(files, snapshot, captures, url, words);
  } catch (const DamageError&) {
    files.push_back({page, words.say("files_damaged")});
  }
  return files;
}

std::vector<std::string> notes_on_files(const std::vector<LackingFile>& files, std::size_t most,
                                        const Words& words) {
  std::vector<std::string> notes;
  for (const auto& file : files | std::views::take(most)) notes.push_back(file.note);
  if (files.size() > most) notes.push_back(words.count("and_more", files.size() - most));
  return notes;
}

}  // namespace sitekeep::report
