#pragma once

namespace sitekeep::storage {

/// Calls `visit` with the name and the value of each field of a ManifestEntry that is written only
/// when it is set, in the order of the file. `reason` stands in for the entry's own, as text.
void each_plain_field(auto& entry, auto& reason, const auto& visit) {
  visit("variant", entry.variant);
  visit("status", entry.status);
  visit("location", entry.location);
  visit("media_type", entry.media_type);
  visit("charset", entry.charset);
  visit("fetched_at", entry.fetched_at);
  visit("attempts", entry.attempts);
  visit("filename", entry.filename);
  visit("title", entry.title);
  visit("path", entry.path);
  visit("sha256", entry.sha256);
  visit("etag", entry.etag);
  visit("last_modified", entry.last_modified);
  visit("vary", entry.vary);
  visit("accept", entry.accept);
  visit("downloaded_at", entry.downloaded_at);
  visit("reason", reason);
  visit("message", entry.message);
  visit("pattern", entry.pattern);
  visit("gap", entry.gap);
  visit("offsite", entry.offsite);
  visit("unlinked", entry.unlinked);
  visit("scripted", entry.scripted);
  visit("newly_drawn", entry.newly_drawn);
  visit("film", entry.film);
  visit("film_sha256", entry.film_sha256);
  visit("film_part", entry.film_part);
  visit("plays", entry.plays);
  visit("warnings", entry.warnings);
}

}  // namespace sitekeep::storage
