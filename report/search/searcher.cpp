#include "report/search/searcher.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <span>

#include "common/base/error.hpp"
#include "common/base/parallel.hpp"
#include "report/search/indexing.hpp"
#include "report/words/display.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

struct Stretch : storage::SearchIndex::Span {
  bool apart = false;
  double rank = 0;
};

/// Joins the spans that follow each other, and gives all of one URL the rank of its best.
std::vector<Stretch> stretches_of(storage::SearchIndex& index, const Query& query) {
  constexpr std::int64_t kMostRanked = 20'000;
  const auto row = query.match_in_a_row();
  const auto in_a_row = row.empty() ? std::vector<std::int64_t>{} : index.texts_matching(row);
  auto ranks = index.ranks(query.match(), kMostRanked);
  auto spans = index.spans_matching(query.match());
  std::ranges::sort(spans, {}, [](const auto& span) { return std::pair{span.url, span.first}; });
  std::vector<Stretch> stretches;
  for (auto span = spans.begin(); span != spans.end();) {
    const auto first = stretches.size();
    double best = 0;
    for (const auto url = span->url; span != spans.end() && span->url == url; ++span) {
      const bool apart = !row.empty() && !std::ranges::binary_search(in_a_row, span->text);
      if (const auto rank = ranks.find(span->text); rank != ranks.end())
        best = std::min(best, rank->second);
      if (stretches.size() > first && stretches.back().next == span->first &&
          stretches.back().apart == apart) {
        stretches.back().last = span->last;
        stretches.back().next = span->next;
      } else {
        stretches.push_back({*span, apart});
      }
    }
    for (auto& stretch : std::span{stretches}.subspan(first)) stretch.rank = best;
  }
  return stretches;
}

/// One search of one index.
class IndexSearch {
 public:
  IndexSearch(const storage::Snapshot& snapshot, const SearchRequest& request)
      : snapshot_{snapshot}, request_{request} {
    if (!urls_.ok())
      throw std::invalid_argument{"--url is no regular expression: " + urls_.error()};
  }

  SearchResult run(const std::filesystem::path& path, const Progress& progress) {
    if (query_.empty()) return {};
    try {
      return ask(path, progress);
    } catch (const DamageError&) {
      storage::remove_search_index(path);
      return ask(path, progress);
    }
  }

 private:
  SearchResult ask(const std::filesystem::path& path, const Progress& progress) {
    storage::SearchIndex index{path, index_basis(snapshot_)};
    catch_up(index, snapshot_, progress);
    auto stretches = stretches_of(index, query_);
    std::erase_if(stretches, [&](const Stretch& stretch) {
      return !is_in_period(stretch) ||
             (!request_.url_pattern.empty() && !is_wanted(index.key_of(stretch.url)));
    });
    SearchResult result{.total = stretches.size()};
    const auto skipped = std::min(request_.skip, stretches.size());
    const auto end = skipped + std::min(request_.limit, stretches.size() - skipped);
    std::ranges::partial_sort(stretches, stretches.begin() + static_cast<std::ptrdiff_t>(end), {},
                              [](const Stretch& each) {
                                return std::tuple{each.apart, each.rank, each.url, each.first};
                              });
    for (const auto& stretch : std::span{stretches}.first(end).subspan(skipped)) {
      const auto key = index.key_of(stretch.url);
      const auto [url, variant] = storage::split_key(key);
      result.hits.push_back({std::string{url},
                             std::string{variant},
                             "",
                             {},
                             capture(stretch.first),
                             capture(stretch.last),
                             capture(stretch.next),
                             stretch.apart});
    }
    for_each_parallel(result.hits.size(), [&](std::size_t at) { quote(result.hits[at]); });
    for (auto& unread : index.unread()) {
      if (!unread.key.starts_with("captures/") && !is_wanted(unread.key)) continue;
      result.met_damage |= unread.reason == kDamaged;
      result.unsearched.push_back(
          {std::move(unread.key), capture(unread.capture), std::move(unread.reason)});
    }
    return result;
  }

  [[nodiscard]] const storage::CaptureInfo* capture(std::int64_t number) const {
    return number == 0 ? nullptr : &snapshot_.captures().at(static_cast<std::size_t>(number - 1));
  }

  [[nodiscard]] bool is_in_period(const Stretch& stretch) const {
    const auto began = site_time(*capture(stretch.first));
    if (request_.from.empty() && request_.to.empty()) return true;
    return !site_time(*capture(stretch.last)).empty() &&
           (request_.to.empty() || began <= request_.to) &&
           (stretch.next == 0 || site_time(*capture(stretch.next)) > request_.from);
  }

  [[nodiscard]] bool is_wanted(const std::string& url) const {
    return RE2::PartialMatch(url, urls_) || RE2::PartialMatch(readable_url(url), urls_);
  }

  /// From the record, since the index holds no text.
  void quote(Hit& hit) const {
    try {
      auto lines = snapshot_.lines_of(*hit.last_seen, hit.url);
      std::erase_if(lines, [&](const storage::ManifestEntry& line) {
        return line.state != storage::State::stored ||
               (hit.variant.empty() ? !is_searched_as_url(line) : line.variant != hit.variant);
      });
      const auto document = words_of_lines(snapshot_, lines);
      hit.title = document.title;
      auto snippet = query_.snippet_of(document.text);
      hit.snippet =
          snippet ? *std::move(snippet) : query_.snippet_of(document.title).value_or(Snippet{});
    } catch (const DamageError& error) {
      hit.snippet.after = error.what();
    }
  }

  const storage::Snapshot& snapshot_;
  const SearchRequest& request_;
  Query query_{request_.text};
  RE2 urls_{request_.url_pattern, RE2::Quiet};
};

}  // namespace

SearchResult Searcher::search(const storage::Snapshot& snapshot, const SearchRequest& request,
                              const Progress& progress) {
  IndexSearch search{snapshot, request};
  const std::scoped_lock lock{mutex_};
  const auto copy = [&] { return scratch_->path() / snapshot.archive().search_index().filename(); };
  if (!scratch_) {
    try {
      if (!snapshot.archive().is_replica())
        return search.run(snapshot.archive().search_index(), progress);
      scratch_.emplace();
    } catch (const StorageError&) {
      scratch_.emplace();
      std::error_code has_none;
      copy_file(snapshot.archive().search_index(), copy(), has_none);
      permissions(copy(), std::filesystem::perms::owner_write, std::filesystem::perm_options::add,
                  has_none);
    }
  }
  return search.run(copy(), progress);
}

}  // namespace sitekeep::report
