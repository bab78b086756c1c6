#include "crawler/stages/secret_copies.hpp"

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/content/secret_files.hpp"
#include "common/formats/warc_writer.hpp"
#include "common/web/text/ascii.hpp"
#include "storage/record/held_secret.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

/// The version before this one, if its body held a secret.
std::optional<storage::ManifestEntry> last_with_secret(storage::OpenCapture& capture,
                                                       const Outcome& outcome) {
  const auto& job = *outcome.job;
  const auto latest = job.variant.empty() ? std::nullopt : capture.index().latest(job.item.url);
  const auto* last = latest ? &latest->entry : job.earlier_version(outcome.entry.sha256);
  return last != nullptr && body_holds_secret(*last) ? std::optional{*last} : std::nullopt;
}

/// Returns whether the secrets of that version are known again. They may have been changed since.
bool recall_secrets(const storage::Snapshot& snapshot, const storage::ManifestEntry& last,
                    const net::Redactor& redactor) {
  if (!last.secret || last.secret->places.empty()) return false;
  try {
    const auto secrets =
        content::secrets_at(last.secret->places, last.media_type, read_content(snapshot, last));
    for (const auto& secret : secrets) redactor.remember(secret);
    return !secrets.empty();
  } catch (const DamageError&) {
    return false;
  }
}

/// Without the fields that measure the original body, by which a guess could be tested.
std::string head_of_copy(HeaderFields http, bool is_extracted) {
  if (http.start_line.empty()) return {};
  std::erase_if(http.fields, [&](const HeaderFields::Field& field) {
    return web::ascii::is_one_of(field.name, {"content-encoding", "content-length", "etag"}) ||
           web::ascii::ends_with(field.name, "digest") ||
           web::ascii::ends_with(field.name, "md5") || web::ascii::ends_with(field.name, "hash") ||
           (is_extracted &&
            web::ascii::is_one_of(field.name, {"content-type", "content-disposition"}));
  });
  if (is_extracted) http.fields.push_back({"Content-Type", "text/plain; charset=utf-8"});
  return http.serialize();
}

storage::HeldSecret::Copy append_copy(storage::OpenCapture& capture,
                                      const storage::ManifestEntry& entry,
                                      const WarcRecord& original,
                                      const content::RedactedFile& file) {
  const auto sha256 = sha256_hex(file.bytes);
  Spool bytes{capture.archive().tmp()};
  bytes.append(file.bytes);
  const bool is_plain_text = file.is_extracted && original.http.start_line.empty();
  Spool record{capture.archive().tmp()};
  encode_record({.type = "conversion",
                 .id = new_record_id(),
                 .date = entry.fetched_at.empty() ? format_time(current_time()) : entry.fetched_at,
                 .target = storage::record_target(entry),
                 .content_type = std::string{is_plain_text ? "text/plain; charset=utf-8"
                                                           : original.warc.first("Content-Type")},
                 .fields = {{"WARC-Refers-To", std::string{original.warc.first("WARC-Record-ID")}},
                            {"WARC-Payload-Digest", "sha256:" + sha256},
                            {"Sitekeep-Redacted", "body"}},
                 .head = head_of_copy(original.http, file.is_extracted),
                 .payload = &bytes},
                record);
  return {sha256, bytes.size(), capture.append(record), file.is_extracted};
}

}  // namespace

void record_redacted_copy(storage::OpenCapture& capture, const net::Redactor& redactor,
                          Outcome& outcome) {
  auto& entry = outcome.entry;
  std::erase(entry.warnings, storage::kBareSecretWarning);  // A 304 has taken it over.
  const bool is_stored = entry.state == storage::State::stored;
  const auto last = is_stored ? last_with_secret(capture, outcome) : std::nullopt;
  const bool is_found = outcome.cautions.holds_secret;
  if (!is_found && !last) return;

  const bool is_recalled = last && recall_secrets(capture.snapshot(), *last, redactor);
  const bool is_as_before = last && last->sha256 == entry.sha256;
  if (is_found || is_as_before) note_secret(entry).in_body = true;
  if (!is_stored || entry.size > content::kLargestRedacted || (!is_found && !is_recalled)) return;

  std::string bytes;
  const auto original = read_content(capture.snapshot(), entry.content_record(), entry.sha256,
                                     [&](std::string_view piece) { bytes += piece; });
  const auto secrets = redactor.known_secrets();
  if (!file_holds_secret(secrets, bytes)) return;
  auto& secret = note_secret(entry);
  secret.in_body = true;
  secret.places = places_of_secrets(secrets, entry.media_type, bytes);
  if (const auto copy = without_secrets(secrets, entry.media_type, bytes))
    secret.copy = append_copy(capture, entry, original, *copy);
  entry.title = secrets.hide(entry.title);
}

}  // namespace sitekeep::crawl
