#include "storage/record/latest.hpp"

namespace sitekeep::storage {

bool is_from_cache(const ManifestEntry& entry) {
  return entry.state == State::stored &&
         (entry.source == Source::cache || entry.source == Source::legacy);
}

std::string content_key(const ManifestEntry& entry) {
  if (entry.state == State::stored) return entry.sha256 + entry.film_sha256.str();
  if (entry.reason == Reason::erased || entry.reason == Reason::secret) return entry.message;
  return std::to_string(entry.status) + " " + entry.location.str();
}

bool shows_absence(const ManifestEntry& entry) {
  return entry.state == State::redirect ||
         (entry.state == State::http_error && (entry.status == 401 || entry.status == 403 ||
                                               entry.status == 404 || entry.status == 410));
}

bool is_dated_after(const ManifestEntry& entry, const ManifestEntry& known) {
  const bool rival = known.state == State::stored && known.source == Source::import;
  if (entry.fetched_at.empty() || (known.fetched_at.empty() && !rival)) return false;
  return rival ? entry.fetched_at >= known.fetched_at : entry.fetched_at > known.fetched_at;
}

bool update_latest(std::optional<Latest>& known, const std::string& capture, bool imported,
                   const ManifestEntry& entry) {
  const bool stored = entry.state == State::stored;
  if (!stored && (!known || !shows_absence(entry))) return false;
  if (!known || !imported || is_dated_after(entry, known->absence.value_or(known->entry))) {
    if (stored) known = {capture, entry};
    if (!stored) known->absence = entry;
    return true;
  }
  if (!stored || !is_dated_after(entry, known->entry)) return false;
  known = {capture, entry, known->absence};  // The last version before the URL went.
  return true;
}

}  // namespace sitekeep::storage
