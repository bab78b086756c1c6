#pragma once

#include <string>
#include <utility>

#include "storage/record/rare_text.hpp"

namespace sitekeep::storage {

// A visitor sees a RareText as a std::string.

void visit_rare(const char* name, const RareText& field, const auto& visit) {
  visit(name, field.str());
}

void visit_rare(const char* name, RareText& field, const auto& visit) {
  std::string text;
  visit(name, text);
  if (!text.empty()) field = std::move(text);
}

/// Calls `visit` with the name and the value of each field of a ManifestEntry that is written only
/// when it is set, in the order of the file. `reason` stands in for the entry's own, as text.
void each_plain_field(auto& entry, auto& reason, const auto& visit) {
  visit("variant", entry.variant);
  visit("status", entry.status);
  visit_rare("location", entry.location, visit);
  visit("media_type", entry.media_type);
  visit("charset", entry.charset);
  visit("fetched_at", entry.fetched_at);
  visit("attempts", entry.attempts);
  visit_rare("filename", entry.filename, visit);
  visit("title", entry.title);
  visit("path", entry.path);
  visit("sha256", entry.sha256);
  visit("etag", entry.etag);
  visit("last_modified", entry.last_modified);
  visit_rare("vary", entry.vary, visit);
  visit_rare("accept", entry.accept, visit);
  visit("downloaded_at", entry.downloaded_at);
  visit("reason", reason);
  visit_rare("message", entry.message, visit);
  visit_rare("pattern", entry.pattern, visit);
  visit("gap", entry.gap);
  visit("offsite", entry.offsite);
  visit("unlinked", entry.unlinked);
  visit("scripted", entry.scripted);
  visit("newly_drawn", entry.newly_drawn);
  visit_rare("film", entry.film, visit);
  visit_rare("film_sha256", entry.film_sha256, visit);
  visit("film_part", entry.film_part);
  visit("plays", entry.plays);
  visit("warnings", entry.warnings);
}

}  // namespace sitekeep::storage
