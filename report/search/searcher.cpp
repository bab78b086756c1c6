#include "report/search/searcher.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <tuple>
#include <utility>

#include "common/base/error.hpp"
#include "common/base/parallel.hpp"
#include "common/base/text.hpp"
#include "common/content/phrase/searched_text.hpp"
#include "common/content/words.hpp"
#include "report/contents/entry_kinds.hpp"
#include "report/search/addressed_pages.hpp"
#include "report/search/indexing.hpp"
#include "report/search/query_doubts.hpp"
#include "report/words/display.hpp"
#include "storage/record/partial_captures.hpp"
#include "storage/record/variants.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::report {
namespace {

struct Stretch : storage::SearchIndex::Span {
  std::string key;
  bool apart = false;
  bool in_data = false;
  double rank = 0;
  bool by_words = true;
};

/// Joins the spans that follow each other, and gives all of one URL the rank of its best.
std::vector<Stretch> stretches_of(storage::SearchIndex& index, const Query& query) {
  const auto row = query.match_in_a_row();
  const auto in_a_row = row.empty() ? std::vector<std::int64_t>{} : index.texts_matching(row);
  const auto texts_showing = [&](const std::string& match) {
    return index.texts_matching(storage::SearchIndex::outside_data(match));
  };
  const auto shown = texts_showing(query.match());
  const auto shown_in_a_row = row.empty() ? shown : texts_showing(row);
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
      const bool in_data = !std::ranges::binary_search(apart ? shown : shown_in_a_row, span.text);
      if (stretches.size() > first && stretches.back().next == span.first &&
          stretches.back().apart == apart && stretches.back().in_data == in_data) {
        stretches.back().last = span.last;
        stretches.back().next = span.next;
      } else {
        stretches.push_back({span, key, apart, in_data});
      }
    }
    for (auto& stretch : std::span{stretches}.subspan(first)) stretch.rank = best;
  });
  return stretches;
}

/// A value such as "7.77" says little by itself, so it is quoted between its neighbours.
std::optional<Snippet> snippet_of_data(const Query& query, std::string_view data) {
  for (const auto values : split(data, content::kEndOfReading)) {
    if (auto snippet = query.snippet_of(replace_all(trim(values), "\n", " · "))) return snippet;
  }
  return query.snippet_of(data);
}

/// One search of one index.
class IndexSearch {
 public:
  IndexSearch(const storage::Snapshot& snapshot, const SearchRequest& request)
      : snapshot_{snapshot}, request_{request} {
    if (!urls_.ok())
      throw std::invalid_argument{"--url is not a regular expression: " + urls_.error()};
  }

  [[nodiscard]] bool is_empty() const { return query_.empty(); }

  SearchResult ask(storage::SearchIndex& index, const Progress& progress) {
    catch_up(index, snapshot_, texts_, progress);
    auto stretches = stretches_of(index, query_);
    SearchResult result{.coverage = coverage_of(snapshot_, request_.from, request_.to, now_)};
    consulted_ = result.coverage.consulted;
    add_omissions(index, result);
    add_unsearched(index, result);
    result.matches_no_url = !request_.url_pattern.empty();
    if (result.matches_no_url) {
      index.each_url([&](std::string_view key) {
        result.matches_no_url = result.matches_no_url && !is_wanted(std::string{key});
      });
    }
    if (request_.finds_address) add_addressed(index, stretches, result);
    const auto is_asked_for = [&](const Stretch& stretch) {
      return is_in_period(stretch) && (request_.url_pattern.empty() || is_wanted(stretch.key));
    };
    std::erase_if(stretches, std::not_fn(is_asked_for));
    result.respelled = doubts_in_query(request_.text).respelled;
    if (result.respelled.empty() && stretches.empty())
      result.respelled = with_any_endings(request_.text);
    if (const Query other{result.respelled}; !other.empty()) {
      result.total_if_respelled =
          static_cast<std::size_t>(std::ranges::count_if(stretches_of(index, other), is_asked_for));
    }
    index.end_reading();
    result.total = stretches.size();
    const auto skipped = std::min(request_.skip, stretches.size());
    const auto end = skipped + std::min(request_.limit, stretches.size() - skipped);
    std::ranges::partial_sort(stretches, stretches.begin() + static_cast<std::ptrdiff_t>(end), {},
                              [](const Stretch& each) {
                                return std::tie(each.by_words, each.apart, each.in_data, each.rank,
                                                each.key, each.first);
                              });
    for (const auto& stretch : std::span{stretches}.first(end).subspan(skipped)) {
      const auto [url, variant] = storage::split_key(stretch.key);
      result.hits.push_back({std::string{url},
                             std::string{variant},
                             "",
                             {},
                             capture(stretch.first),
                             capture(stretch.last),
                             capture(stretch.next),
                             nullptr,
                             stretch.apart,
                             stretch.in_data,
                             !stretch.by_words});
    }
    for_each_parallel(result.hits.size(), [&](std::size_t at) { quote(result.hits[at]); });
    return result;
  }

 private:
  [[nodiscard]] const storage::CaptureInfo* capture(std::int64_t number) const {
    return number == 0 ? nullptr : &snapshot_.captures().at(static_cast<std::size_t>(number - 1));
  }

  /// The last capture from `first` to `last` that tells of the period, or null.
  [[nodiscard]] const storage::CaptureInfo* last_consulted(const storage::CaptureInfo* first,
                                                           const storage::CaptureInfo* last) const {
    const auto after = std::ranges::upper_bound(consulted_, last);
    return after != consulted_.begin() && after[-1] >= first ? after[-1] : nullptr;
  }

  [[nodiscard]] bool is_in_period(const Stretch& stretch) const {
    if (request_.from.empty() && request_.to.empty()) return true;
    const auto* next = capture(stretch.next);
    if (next != nullptr && next->is_partial && next->started_at < request_.from) return false;
    const auto* end = stretch.next == 0 ? &snapshot_.captures().back() : capture(stretch.next - 1);
    return !site_time(*capture(stretch.last)).empty() &&
           last_consulted(capture(stretch.first), end) != nullptr;
  }

  void add_addressed(storage::SearchIndex& index, std::vector<Stretch>& stretches,
                     SearchResult& result) const {
    const auto address = TypedAddress::read(request_.text);
    if (!address) return;
    bool was_stored = false;
    for (const auto& [url, spans] : addressed_pages(*address, snapshot_, index, consulted_)) {
      for (const auto& span : spans) {
        stretches.push_back({span, url});
        stretches.back().by_words = false;
        was_stored |= is_in_period(stretches.back());
      }
      if (address->names(url)) result.unstored_url = url;
    }
    if (was_stored) result.unstored_url.clear();
  }

  void add_omissions(storage::SearchIndex& index, SearchResult& result) const {
    const auto omissions = index.omissions();
    for (const auto* each : consulted_) {
      const auto& [kinds, gaps] =
          omissions.at(static_cast<std::size_t>(each - snapshot_.captures().data()));
      for (const auto kind : split(kinds, ' ')) result.left_out.emplace(kind);
      if (gaps.empty() || each->is_partial) continue;
      const auto urls = split(gaps, ' ');
      result.gaps.assign(urls.begin(), urls.end());
    }
    result.left_out.erase("");
  }

  void add_unsearched(storage::SearchIndex& index, SearchResult& result) const {
    auto& all = result.unsearched;
    for (auto& [key, first, last, reason, is_partly] : index.unread()) {
      const auto* newest = last_consulted(capture(first), capture(last));
      const bool is_capture = key.starts_with("captures/");
      if (newest == nullptr || (!is_capture && !is_wanted(key))) continue;
      if (is_capture) std::erase(result.coverage.captures, newest);
      result.met_damage |= reason == kDamaged;
      if (is_partly && reason == content::kBinaryFile) {
        result.left_out.emplace(kOtherFiles);
      } else if (all.empty() || all.back().url != key || all.back().reason != reason) {
        all.push_back({std::move(key), newest, std::move(reason), is_partly});
      }
    }
  }

  [[nodiscard]] bool is_wanted(const std::string& url) const {
    return RE2::PartialMatch(url, urls_) || RE2::PartialMatch(readable_url(url), urls_);
  }

  [[nodiscard]] std::optional<Snippet> snippet_in(const PageWords& page, bool in_data) const {
    if (in_data) return snippet_of_data(query_, page.data);
    const bool is_pdf = !page.reader.empty();
    const auto snippet =
        query_.snippet_of(is_pdf ? content::with_last_reading_first(page.text) : page.text);
    return snippet ? snippet : query_.snippet_of(page.title);
  }

  /// From the record, since the index holds only folded words. A capture inside the stretch may
  /// not have read the URL, and then the one before it is quoted.
  void quote(Hit& hit) {
    const auto* newest = last_consulted(hit.first_seen, hit.last_seen);
    hit.quoted = newest != nullptr ? newest : hit.last_seen;
    for (;; --hit.quoted) {
      try {
        if (hit.by_address) {
          const auto seen = snapshot_.last_sighting(hit.url, *hit.quoted);
          hit.title = seen ? seen->entry.title : "";
          return;
        }
        const auto document = words_of_lines(
            snapshot_, texts_,
            searched_lines(snapshot_, *hit.quoted, storage::entry_key(hit.url, hit.variant)));
        const auto snippet = snippet_in(document, hit.in_data);
        hit.title = document.title;
        hit.snippet = snippet.value_or(Snippet{});
        if (snippet) return;
      } catch (const DamageError& error) {
        hit.snippet.after = error.what();
      }
      if (hit.quoted == hit.first_seen) return;
    }
  }

  const storage::Snapshot& snapshot_;
  const SearchRequest& request_;
  Timestamp now_ = current_time();
  Captures consulted_;
  DocumentTexts texts_{snapshot_};
  Query query_{request_.text};
  RE2 urls_{request_.url_pattern, RE2::Quiet};
};

}  // namespace

bool Hit::is_still_there(const storage::Snapshot& snapshot) const {
  return gone_by == nullptr && last_seen >= &whole_capture_by(snapshot, snapshot.captures().back());
}

SearchResult Searcher::search(const storage::Snapshot& snapshot, const SearchRequest& request,
                              const Progress& progress) {
  IndexSearch search{snapshot, request};
  if (search.is_empty())
    return {.coverage = coverage_of(snapshot, request.from, request.to, current_time())};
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
