#include "report/changes/changes_between.hpp"

#include <algorithm>
#include <map>

#include "common/web/mime/media_type.hpp"
#include "report/changes/change_finder.hpp"
#include "report/changes/ignoring/past_changes.hpp"
#include "storage/record/partial_captures.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

using KnownUrls = std::map<std::string, storage::Latest>;

/// Whether the changes that `to` recorded are those since `from`.
bool follows_directly(const storage::Snapshot& snapshot, const storage::CaptureInfo& from,
                      const storage::CaptureInfo& to) {
  // Neighbours in captures/ need not be neighbours in the chain: one between may be gone.
  const auto lies_between = [&](const auto& expired) {
    return from.sequence < expired.sequence && expired.sequence < to.sequence;
  };
  return &from + 1 == &to && !snapshot.breaks().contains(to.id) && !from.imported && !to.imported &&
         std::ranges::none_of(snapshot.expired(), lies_between);
}

/// What a capture stored, and the last version of what it could not check.
KnownUrls known_at(const storage::Snapshot& snapshot, const storage::CaptureInfo& capture) {
  KnownUrls known;
  for (auto& change : snapshot.changes(storage::whole_capture_by(snapshot, capture))) {
    if (change.kind != ChangeKind::unchecked || !change.before) continue;
    const auto& version = *change.before;
    const std::string variant{change.variant()};
    known[storage::entry_key(change.url, variant)] = {change.since,
                                                      {.url = change.url,
                                                       .variant = variant,
                                                       .state = storage::State::stored,
                                                       .media_type = version.media_type,
                                                       .charset = version.charset,
                                                       .fetched_at = version.fetched_at,
                                                       .sha256 = version.sha256,
                                                       .size = version.size,
                                                       .unlinked = change.unlinked,
                                                       .record = version.record}};
  }
  for (const auto& entry : storage::site_entries(snapshot, capture)) {
    if (entry.state == storage::State::stored)
      known[storage::entry_key(entry)] = {capture.id, entry};
  }
  return known;
}

/// A URL that went between the two captures is in neither manifest's news: its end is told by the
/// last line about it in the captures between.
void add_ends_between(const storage::Snapshot& snapshot, const storage::CaptureInfo& from,
                      const storage::CaptureInfo& to, const KnownUrls& known,
                      CaptureChanges& result) {
  std::map<std::string, Change> by_url;
  for (auto& change : result.changes) by_url.emplace(change.url, change);
  for (const auto* capture = &from + 1; capture < &to; ++capture) {
    for (auto& change : snapshot.changes(*capture)) {
      const auto earlier = known.find(change.url);
      const bool ends = change.unlinked || change.status != 0;
      if (!ends || change.kind == ChangeKind::unchecked || earlier == known.end() ||
          std::ranges::binary_search(result.entries, change.url, {},
                                     &storage::ManifestEntry::url)) {
        continue;
      }
      if (change.status == 0 && change.same_as.empty()) change.kind = ChangeKind::unlinked;
      change.since = earlier->second.capture;
      change.before = version_of(earlier->second.entry);
      change.message = "So it was found in capture " + capture->id + ".";
      by_url[change.url] = change;
    }
  }
  result.changes.clear();
  for (auto& item : by_url) result.changes.push_back(std::move(item.second));
}

void find_afresh(const storage::Snapshot& snapshot, const std::string& from, const KnownUrls& known,
                 const std::string& url, CaptureChanges& result) {
  const auto find = [&](const std::string& wanted) -> std::optional<storage::Latest> {
    const auto found = known.find(wanted);
    // Other pages are not worth parsing; other files tell which links were only renamed.
    if (found == known.end() || (!url.empty() && found->second.entry.url != url &&
                                 web::is_html(found->second.entry.media_type))) {
      return std::nullopt;
    }
    return found->second;
  };
  const auto each_known = [&](const auto& visit) {
    for (const auto& item : known) visit(item.second);
  };
  ChangeFinder{snapshot,
               content::rules_in_settings(result.info.settings_json),
               result.info.varying,
               {from, find, each_known},
               {[&](const auto& visit) { std::ranges::for_each(result.entries, visit); }, false,
                result.info.is_partial}}
      .run([&](const ChangeFinder::Found& found) { result.changes.push_back(found.change); }, {});
}

}  // namespace

CaptureChanges changes_between(const storage::Snapshot& snapshot, const storage::CaptureInfo* from,
                               const storage::CaptureInfo& to, const content::IgnoreRules& more,
                               const std::string& url) {
  if (from != nullptr ? follows_directly(snapshot, *from, to) && more.empty() : !to.imported) {
    auto recorded = recorded_changes(snapshot, to);
    apply_ledger_rules(snapshot, to, recorded.changes, url);
    return recorded;
  }
  CaptureChanges result{to, snapshot.entries(to)};
  if (from == nullptr) {
    find_afresh(snapshot, "", {}, url, result);
    return result;
  }
  // Over more than one step, the question is what became of the whole site.
  if (to.is_partial && from + 1 != &to) result.entries = storage::site_entries(snapshot, to);
  auto rules = content::rules_in_settings(to.settings_json);
  std::ranges::copy(more.selectors, std::back_inserter(rules.selectors));
  std::ranges::copy(more.patterns, std::back_inserter(rules.patterns));
  result.info.settings_json = content::settings_with_rules(to.settings_json, rules);

  result.info.varying.reported = from->varying.reported;
  for (const auto* capture = from + 1; capture < &to; ++capture)
    result.info.varying.seen.insert(capture->varying.seen.begin(), capture->varying.seen.end());

  const auto known = known_at(snapshot, *from);
  find_afresh(snapshot, from->id, known, url, result);
  for (auto& change : result.changes) {
    const auto then =
        change.kind == ChangeKind::added ? snapshot.find(*from, change.url) : std::nullopt;
    if (then && is_erased_or_withheld(*then))
      change = {.url = change.url,
                .since = from->id,
                .kind = ChangeKind::unchecked,
                .message = then->message};
  }
  // Where both versions are erased, nothing shows that they were the same.
  for (const auto& entry : result.entries) {
    if (is_erased_or_withheld(entry) && entry.variant.empty() && !entry.fetched_at.empty() &&
        !known.contains(entry.url))
      result.changes.push_back({.url = entry.url,
                                .since = from->id,
                                .kind = ChangeKind::unchecked,
                                .message = entry.message});
  }
  add_ends_between(snapshot, *from, to, known, result);
  return result;
}

CaptureChanges recorded_changes(const storage::Snapshot& snapshot,
                                const storage::CaptureInfo& capture) {
  CaptureChanges result{capture, snapshot.entries(capture), snapshot.changes(capture)};
  for (auto& change : result.changes) {
    const auto line =
        std::ranges::lower_bound(result.entries, change.url, {}, &storage::ManifestEntry::url);
    if (change.message.empty() && line != result.entries.end() && line->url == change.url &&
        is_removed_or_redacted(*line))
      change.message = line->message;
  }
  return result;
}

CaptureChanges own_changes(const storage::Snapshot& snapshot, const storage::CaptureInfo& capture) {
  CaptureChanges result{capture, {}, snapshot.changes(capture)};
  snapshot.check_file(capture, "manifest.jsonl");
  for (const auto& change : result.changes) {
    if (is_real_change(change.kind) || !ignored_by(change).empty())
      std::ranges::move(snapshot.lines_of(capture, change.url), std::back_inserter(result.entries));
  }
  return result;
}

bool has_changed_in(const storage::Snapshot& snapshot, const storage::CaptureInfo& capture,
                    const std::string& url) {
  if (capture.digest.empty()) return false;
  const auto rules = rules_in_force(snapshot.abridged_ledger());
  return std::ranges::any_of(snapshot.changes(capture), [&](const auto& change) {
    return change.url == url && (is_real_change(change.kind) || has_lapsed(change, rules));
  });
}

}  // namespace sitekeep::report
