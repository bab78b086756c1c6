#include "report/search/matching_versions.hpp"

#include <algorithm>
#include <tuple>

#include "common/base/error.hpp"
#include "common/content/phrase/searched_text.hpp"
#include "report/changes/versions/folding.hpp"
#include "report/search/indexing.hpp"
#include "report/words/display.hpp"
#include "storage/record/sightings.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

std::set<std::string> urls_of(const SearchResult& result) {
  std::set<std::string> urls;
  for (const auto& hit : result.hits) urls.insert(hit.url);
  return urls;
}

/// Gathers the versions of one hit after another.
class VersionGatherer {
 public:
  VersionGatherer(const storage::Snapshot& snapshot, const Query& query, const SearchResult& result,
                  const Words& words)
      : snapshot_{snapshot},
        query_{query},
        consulted_{result.coverage.consulted},
        words_{words},
        folding_{snapshot, urls_of(result)} {}

  /// `goes_on` says that another hit of the URL begins where this one ends.
  std::vector<Exhibit::Item> versions_of(const Hit& hit, bool goes_on) {
    items_.clear();
    folded_.clear();
    for (const auto* capture : consulted_) {
      if (hit.first_seen <= capture && capture <= hit.last_seen) add(hit, *capture);
    }
    const bool is_earlier = items_.empty();
    if (is_earlier) add(hit, *hit.quoted);
    if (items_.empty())
      throw DamageError{
          snapshot_.archive().capture(hit.quoted->id),
          "has no readable text for a version that the search found; run `sitekeep verify`"};
    for (std::size_t at = 0; at < items_.size(); ++at) {
      auto& notes = items_[at].notes;
      if (is_earlier) notes.push_back(words_.say("exhibit_hit_earlier"));
      if (hit.apart) notes.push_back(words_.say("exhibit_hit_apart"));
      if (hit.in_data) notes.push_back(words_.say("exhibit_hit_in_data"));
      if (folded_[at] > 0) notes.push_back(words_.count("exhibit_hit_folded", folded_[at]));
    }
    if (!goes_on && std::ranges::binary_search(consulted_, hit.gone_by))
      items_.back().notes.push_back(words_.say("exhibit_hit_gone", {{"id", hit.gone_by->id}}));
    return std::move(items_);
  }

 private:
  void add(const Hit& hit, const storage::CaptureInfo& capture) {
    const auto lines = searched_lines(snapshot_, capture, storage::entry_key(hit.url, hit.variant));
    if (lines.empty()) return;
    // A film is searched by its transcript, and shown by its playlist.
    const auto& first = lines.front();
    const auto seen = sighting_in(capture, first.variant == storage::kFilmVariant
                                               ? snapshot_.find(capture, hit.url).value_or(first)
                                               : first);
    std::string digests;
    for (const auto& line : lines) digests += line.sha256;
    if (!items_.empty() && digests == digests_) {
      items_.back().last = seen;
      return;
    }
    const auto passages = passages_in(lines);
    // A file that was reused from a cache need not be what the site had, or hold the words.
    if (passages.empty() && storage::is_from_cache(seen.entry)) return;
    if (!items_.empty() && passages == passages_ &&
        folding_.shows_the_same(items_.back().last, seen)) {
      items_.back().last = seen;
      ++folded_.back();
    } else {
      const auto [before, match, after] = query_.snippet_of(passages).value_or(Snippet{});
      items_.push_back({.shown = seen, .last = seen, .quote = {before, match, after}});
      folded_.push_back(0);
    }
    digests_ = std::move(digests);
    passages_ = passages;
  }

  std::string passages_in(const std::vector<storage::ManifestEntry>& lines) {
    const auto page = words_of_lines(snapshot_, texts_, lines);
    const bool is_pdf = !page.reader.empty();
    return query_.passages_of(is_pdf ? content::with_last_reading_first(page.text) : page.text) +
           query_.passages_of(page.title) + query_.passages_of(page.data);
  }

  const storage::Snapshot& snapshot_;
  const Query& query_;
  const Captures& consulted_;
  const Words& words_;
  Folding folding_;
  DocumentTexts texts_{snapshot_};
  std::vector<Exhibit::Item> items_;
  std::vector<std::uint64_t> folded_;  ///< How many later versions each item stands for.
  std::string digests_;                ///< These two are of the last version that was met.
  std::string passages_;
};

}  // namespace

std::vector<Exhibit::Item> matching_versions(const storage::Snapshot& snapshot, const Query& query,
                                             const SearchResult& result, const Words& words,
                                             const Progress& progress) {
  auto hits = result.hits;
  std::ranges::sort(hits, {},
                    [](const Hit& hit) { return std::tie(hit.url, hit.variant, hit.first_seen); });
  VersionGatherer gatherer{snapshot, query, result, words};
  std::vector<Exhibit::Item> items;
  for (auto hit = hits.begin(); hit != hits.end(); ++hit) {
    progress.advance();
    const bool goes_on =
        hit + 1 != hits.end() && hit[1].url == hit->url && hit[1].first_seen == hit->gone_by;
    std::ranges::move(gatherer.versions_of(*hit, goes_on), std::back_inserter(items));
  }
  return items;
}

}  // namespace sitekeep::report
