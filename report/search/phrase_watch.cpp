#include "report/search/phrase_watch.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "common/base/error.hpp"
#include "common/base/parallel.hpp"
#include "common/base/text.hpp"
#include "report/changes/change.hpp"
#include "report/contents/document_texts.hpp"
#include "report/search/indexing.hpp"
#include "report/search/query.hpp"
#include "report/search/query_doubts.hpp"

namespace sitekeep::report {
namespace {

struct WatchedText {
  std::optional<std::string> text = "";  ///< Nothing if it cannot be read.
  bool is_whole = true;
  std::string data;
};

WatchedText text_in(const storage::Snapshot& snapshot, DocumentTexts& texts, const std::string& id,
                    const std::string& url) {
  const auto* capture = snapshot.capture(id);
  if (capture == nullptr) return {std::nullopt, false};
  try {
    const auto document = words_of_lines(snapshot, texts, searched_lines(snapshot, *capture, url));
    if (!document.unread.empty() && document.unread != content::kBinaryFile)
      return {std::nullopt, false};
    return {document.title + '\n' + document.text, document.partly_unread.empty(), document.data};
  } catch (const DamageError&) {
    return {std::nullopt, false};
  }
}

std::size_t count_of_ors(const Query& query) {
  std::size_t count = 0;
  for (const auto& choices : query.wanted()) count += choices.size() - 1;
  return count;
}

/// Plain words must stand in a row, so "and" or a currency sign is simply a part of the phrase.
bool is_unclear_phrase(const std::string& phrase) {
  const Query query{phrase};
  if (query.empty()) return false;
  // OR joins only the words next to it.
  if (query.wanted().size() > 1 && count_of_ors(query) > 0) return true;
  // Whoever joins terms with AND, or quotes one of them, does not mean them to stand in a row.
  static const RE2 kAnd{R"(\sAND\s)"};
  static const RE2 kQuotedTerm{R"((?:^|\s)["“„«][^\s"“”„«»])"};
  if (query.wanted().size() > 1 && (RE2::PartialMatch(phrase, kQuotedTerm) ||
                                    (RE2::PartialMatch(phrase, kAnd) && has_small_letters(phrase))))
    return true;
  const auto doubts = doubts_in_query(phrase);
  return doubts.is_unclear &&
         (doubts.respelled.empty() || count_of_ors(Query{doubts.respelled}) > count_of_ors(query));
}

/// Each side of an OR is watched alone, so that one which is already there does not hide the other.
std::vector<std::string> split_at_ors(const std::vector<std::string>& typed) {
  std::vector<std::string> phrases;
  for (const auto& phrase : typed) {
    const Query query{phrase};
    if (query.wanted().size() != 1 || count_of_ors(query) == 0 || !query.unwanted().empty()) {
      phrases.push_back(phrase);
      continue;
    }
    for (const auto& term : query.wanted().front())
      phrases.push_back(term.words.size() > 1 ? fmt::format("\"{}\"", term.typed) : term.typed);
  }
  return phrases;
}

}  // namespace

PhraseEvents watch_phrases(const storage::Snapshot& snapshot, const std::string& id,
                           const std::vector<std::string>& typed) {
  if (typed.empty()) return {};
  const auto phrases = split_at_ors(typed);
  const std::vector<Query> queries{phrases.begin(), phrases.end()};
  auto changes = snapshot.changes(snapshot.read_info(id));
  std::erase_if(changes, [](const Change& change) {
    return change.since.empty() || change.kind == ChangeKind::unchecked || !change.same_as.empty();
  });
  DocumentTexts texts{snapshot};
  std::vector<PhraseEvents> found(changes.size());
  for_each_parallel(changes.size(), [&](std::size_t index) {
    const auto& change = changes[index];
    const bool was_there = change.before && (!change.was || change.was == ChangeKind::unlinked);
    const auto before =
        was_there ? text_in(snapshot, texts, change.since, change.url) : WatchedText{};
    const auto after = text_in(snapshot, texts, id, change.url);
    if (!before.is_whole || !after.is_whole) found[index].unread.push_back(change.url);
    for (std::size_t each = 0; after.text && each < queries.size(); ++each) {
      const bool stands = queries[each].stands_in(*after.text);
      if (stands != queries[each].stands_in(before.text.value_or(""))) {
        found[index].events.push_back({phrases[each], change.url, stands});
      } else if (!stands) {
        const bool is_in_data = queries[each].stands_in(after.data);
        if (is_in_data != queries[each].stands_in(before.data))
          found[index].events.push_back({phrases[each], change.url, is_in_data, true});
      }
    }
  });
  PhraseEvents all{.doubts = doubts_in_phrases(typed)};
  for (auto& each : found) {
    std::ranges::move(each.events, std::back_inserter(all.events));
    std::ranges::move(each.unread, std::back_inserter(all.unread));
  }
  return all;
}

std::vector<std::string> doubts_in_phrases(const std::vector<std::string>& phrases) {
  std::vector<std::string> doubts;
  for (const auto& phrase : phrases) {
    if (!is_unclear_phrase(phrase)) continue;
    doubts.push_back(fmt::format(
        R"(The alert phrase “{}” is unclear, and may never alert. To watch for several phrases, )"
        R"(give each its own entry, as in alert-on = ["late fee", "annual levy"]. To watch for )"
        R"(these very words in a row, write the entry as '"{}"'.)",
        phrase, replace_all(phrase, "\"", "")));
  }
  return doubts;
}

}  // namespace sitekeep::report
