#include "report/changes/classify.hpp"

#include <utility>
#include "common/web/url/tokens.hpp"

namespace sitekeep::report {
namespace {

ChangeKind kind_of_absence(const storage::ManifestEntry& entry) {
  if (entry.state == storage::State::redirect) return ChangeKind::redirected;
  return entry.status == 401 || entry.status == 403 ? ChangeKind::inaccessible
                                                    : ChangeKind::removed;
}

Change change_from(const storage::Latest& known, ChangeKind kind) {
  return {.url = known.entry.url,
          .since = known.capture,
          .kind = kind,
          .before = version_of(known.entry)};
}

std::optional<Change> classify_absence(const storage::Latest& known,
                                       const storage::ManifestEntry& now) {
  auto change = change_from(known, kind_of_absence(now));
  if (known.absence) {
    change.was = kind_of_absence(*known.absence);
    if (change.was == change.kind &&
        web::without_tokens(known.absence->location) == web::without_tokens(now.location)) {
      return std::nullopt;
    }
  }
  change.status = now.status;
  change.location = now.location;
  change.unlinked = now.unlinked;
  change.before_path = before_path_of(known.entry);
  return change;
}

/// What is left to say of a URL whose content is as it was.
std::optional<ChangeKind> kind_beside_content(const Change& change, const storage::Latest& known) {
  if (change.was) return ChangeKind::added;
  if (change.unlinked && !known.entry.unlinked) return ChangeKind::unlinked;
  return std::nullopt;
}

std::optional<Change> classify_stored(const storage::Latest& known,
                                      const storage::ManifestEntry& now) {
  auto change = change_from(known, ChangeKind::changed);
  change.unlinked = now.unlinked;
  if (known.absence) {
    change.was = kind_of_absence(*known.absence);
  } else if (known.entry.unlinked && !now.unlinked) {
    change.was = ChangeKind::unlinked;
  }
  if (now.sha256 != known.entry.sha256) {
    change.before_path = before_path_of(known.entry);
    return change;
  }
  const auto kind = kind_beside_content(change, known);
  if (!kind) return std::nullopt;
  change.kind = *kind;
  return change;
}

}  // namespace

std::string before_path_of(const storage::ManifestEntry& entry) {
  return "before/" + entry.path.substr(entry.path.rfind('/') + 1);
}

std::optional<Change> classify(const std::optional<storage::Latest>& known,
                               const storage::ManifestEntry& now) {
  const bool stored = now.state == storage::State::stored;
  if (!known) return stored ? std::optional{Change{.url = now.url}} : std::nullopt;
  if (storage::shows_absence(now)) return classify_absence(*known, now);
  if (stored && !storage::is_from_cache(now)) return classify_stored(*known, now);
  if (known->absence && !stored) return std::nullopt;

  auto change = change_from(*known, ChangeKind::unchecked);
  change.unlinked = now.unlinked;
  if (stored) {
    change.message = now.sha256 == known->entry.sha256
                         ? "It was taken from a cache, and not fetched."
                         : "It was taken from a cache, and not fetched. That copy has other bytes "
                           "than the last stored version.";
  } else {
    change.status = now.status;
    change.message = now.message;
  }
  return change;
}

Change classify_renamed(const storage::Latest& known, const storage::ManifestEntry& now) {
  const bool has_same_bytes = now.sha256 == known.entry.sha256;
  auto change = change_from(known, has_same_bytes ? ChangeKind::cosmetic : ChangeKind::changed);
  change.same_as = std::exchange(change.url, now.url);
  if (!has_same_bytes) change.before_path = before_path_of(known.entry);
  return change;
}

void as_cosmetic(Change& change, const storage::Latest& known) {
  change.kind = kind_beside_content(change, known).value_or(ChangeKind::cosmetic);
  change.before_path.clear();
}

Change not_met(const storage::Latest& known) {
  auto change = change_from(known, ChangeKind::unchecked);
  change.message = "The crawl did not come to it.";
  return change;
}

}  // namespace sitekeep::report
