#include "report/search/phrase_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/error.hpp"
#include "common/base/parallel.hpp"
#include "report/changes/change.hpp"
#include "report/contents/document_texts.hpp"
#include "report/search/indexing.hpp"
#include "report/search/query.hpp"
#include "report/search/query_doubts.hpp"
#include "report/search/search_notes.hpp"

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

}  // namespace

PhraseEvents watch_phrases(const storage::Snapshot& snapshot, const std::string& id,
                           const std::vector<std::string>& phrases) {
  if (phrases.empty()) return {};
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
  PhraseEvents all{.doubts = doubts_in_phrases(phrases)};
  for (auto& each : found) {
    std::ranges::move(each.events, std::back_inserter(all.events));
    std::ranges::move(each.unread, std::back_inserter(all.unread));
  }
  return all;
}

std::vector<std::string> doubts_in_phrases(const std::vector<std::string>& phrases) {
  std::vector<std::string> doubts;
  for (const auto& phrase : phrases) {
    if (!doubts_in_query(phrase).is_unclear) continue;
    doubts.push_back(
        fmt::format("--alert-on “{}” is read as a search, and may not alert when you expect it. {}",
                    phrase, fmt::join(notes_on_query(phrase, true, Words{"en"}), " ")));
  }
  return doubts;
}

}  // namespace sitekeep::report
