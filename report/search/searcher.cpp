#include "report/search/searcher.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <span>

#include <array>
#include <functional>
#include <tuple>
#include <utility>
#include "common/base/error.hpp"
#include "common/base/parallel.hpp"
#include "report/search/indexing.hpp"
#include "report/words/display.hpp"
#include "storage/record/variants.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::report {
namespace {

struct Stretch : storage::SearchIndex::Span {
  std::string key;
  bool apart = false;
  double rank = 0;
};

/// Joins the spans that follow each other, and gives all of one URL the rank of its best.
std::vector<Stretch> stretches_of(storage::SearchIndex& index, const Query& query) {
  const auto row = query.match_in_a_row();
  const auto in_a_row = row.empty() ? std::vector<std::int64_t>{} : index.texts_matching(row);
  const auto ranks = index.ranks(query.match());
  std::vector<Stretch> stretches;
  index.each_url_matching(query.match(), [&](const std::string& key, const auto& spans) {
    const auto first = stretches.size();
    double best = 0;
    for (const auto& span : spans) {
      const auto rank = ranks.find(span.text);
      if (rank == ranks.end()) continue;
      best = std::min(best, rank->second);
      const bool apart = !row.empty() && !std::ranges::binary_search(in_a_row, span.text);
      if (stretches.size() > first && stretches.back().next == span.first &&
          stretches.back().apart == apart) {
        stretches.back().last = span.last;
        stretches.back().next = span.next;
      } else {
        stretches.push_back({span, key, apart});
      }
    }
    for (auto& stretch : std::span{stretches}.subspan(first)) stretch.rank = best;
  });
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

  [[nodiscard]] bool is_empty() const { return query_.empty(); }

  SearchResult ask(storage::SearchIndex& index, const Progress& progress) {
    catch_up(index, snapshot_, texts_, progress);
    auto stretches = stretches_of(index, query_);
    auto all_unread = index.unread();
    index.end_reading();
    std::erase_if(stretches, [&](const Stretch& stretch) {
      return !is_in_period(stretch) || (!request_.url_pattern.empty() && !is_wanted(stretch.key));
    });
    SearchResult result{.total = stretches.size()};
    const auto skipped = std::min(request_.skip, stretches.size());
    const auto end = skipped + std::min(request_.limit, stretches.size() - skipped);
    std::ranges::partial_sort(
        stretches, stretches.begin() + static_cast<std::ptrdiff_t>(end), {},
        [](const Stretch& each) { return std::tie(each.apart, each.rank, each.key, each.first); });
    for (const auto& stretch : std::span{stretches}.first(end).subspan(skipped)) {
      const auto [url, variant] = storage::split_key(stretch.key);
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
    for (auto& unread : all_unread) {
      if (!unread.key.starts_with("captures/") && !is_wanted(unread.key)) continue;
      result.met_damage |= unread.reason == kDamaged;
      result.unsearched.push_back(
          {std::move(unread.key), capture(unread.capture), std::move(unread.reason)});
    }
    return result;
  }

 private:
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

  /// From the record, since the index holds only folded words.
  void quote(Hit& hit) {
    try {
      const auto document = words_of_lines(
          snapshot_, texts_,
          searched_lines(snapshot_, *hit.last_seen, storage::entry_key(hit.url, hit.variant)));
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
  DocumentTexts texts_{snapshot_};
  Query query_{request_.text};
  RE2 urls_{request_.url_pattern, RE2::Quiet};
};

}  // namespace

SearchResult Searcher::search(const storage::Snapshot& snapshot, const SearchRequest& request,
                              const Progress& progress) {
  IndexSearch search{snapshot, request};
  if (search.is_empty()) return {};
  const auto derived = storage::Writer::derived(snapshot);
  const auto ask_shared = [&] {
    storage::SearchIndex index{derived};
    auto result = search.ask(index, progress);
    private_index_.reset();
    return result;
  };
  const auto ask_private = [&](bool copies) {
    auto index = std::exchange(private_index_, {});
    if (!index || !index->suits(snapshot))
      index = storage::SearchIndex::make_private(derived, copies);
    auto result = search.ask(*index, progress);
    private_index_ = std::move(index);
    return result;
  };
  // Each way is tried if the one before has failed.
  const std::array<std::function<SearchResult()>, 3> ways{
      [&] {
        try {
          return ask_shared();
        } catch (const DamageError&) {
          derived.discard(storage::Derived::Part::search);
          return ask_shared();
        }
      },
      [&] { return ask_private(true); }, [&] { return ask_private(false); }};

  const std::scoped_lock lock{mutex_};
  for (std::size_t way = 0;; ++way) {
    try {
      auto result = ways.at(way)();
      storage::require_nothing_removed(snapshot);
      return result;
    } catch (const StorageError&) {
      storage::require_nothing_removed(snapshot);
      if (way + 1 == ways.size()) throw;
    }
  }
}

}  // namespace sitekeep::report
