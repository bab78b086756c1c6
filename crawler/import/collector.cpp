#include "crawler/import/collector.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/codec.hpp"
#include "common/base/decompressors.hpp"
#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/net/body_checks.hpp"
#include "common/web/text/ascii.hpp"
#include "crawler/response/body_reader.hpp"
#include "crawler/response/unstored.hpp"
#include "storage/record/names.hpp"

namespace sitekeep::ingest {
namespace {

std::string sha256_of_spool(const Spool& bytes) {
  Hasher hasher;
  bytes.read_all([&](std::string_view piece) { hasher.update(piece); });
  return hasher.hex();
}

struct UnpacksTooLarge : std::exception {};

/// Returns whether a coding was named that the bytes do not have, as when a browser recorded them.
/// Throws DecodeError or UnpacksTooLarge.
bool unpack_body(const std::string& coding, const Spool& body, std::uint64_t limit, Spool& plain) {
  ContentDecoder decoder{coding, [&](std::string_view piece) {
                           if (plain.size() + piece.size() > limit) throw UnpacksTooLarge{};
                           plain.append(piece);
                         }};
  body.read_all([&](std::string_view piece) { decoder.write(piece); });
  decoder.finish();
  return !decoder.ignored().empty();
}

bool is_whole_content(const HeaderFields& head, std::uint64_t size) {
  const int status = head.status();
  // Browsers ask for media by range, and often get all of it.
  const auto range = head.first("Content-Range");
  if (!range.empty() && (status == 200 || status == 206)) {
    return range == fmt::format("bytes 0-{}/{}", size - 1, size);
  }
  return status == 200 || status == 201 || status == 203;
}

}  // namespace

Collector::Collector(const storage::Archive& staging, const std::string& id,
                     const crawl::Settings& settings, const Progress& progress)
    : staging_{staging},
      file_{fmt::format("{}/{}", id, kWarcName)},
      settings_{settings},
      progress_{progress},
      warc_{staging.captures() / file_, 0} {}

std::optional<web::Url> Collector::address(std::string_view written) const {
  if (!web::ascii::starts_with(written, "http:") && !web::ascii::starts_with(written, "https:")) {
    return std::nullopt;
  }
  static const auto kAnyBase = web::Url::parse("http://base.invalid/").value();
  const auto url = web::Url::parse_header_value(written, kAnyBase);
  if (!url || url->host() == kAnyBase.host()) return std::nullopt;
  return url->canonical(settings_.scope.keep_session_ids);
}

std::string Collector::date(std::optional<Timestamp> time) {
  if (!time) return {};
  if (*time <= current_time() + std::chrono::minutes{5}) return format_time(*time);
  warn("Some dates in the input lie in the future, and count as unknown.");
  return {};
}

void Collector::warn(const std::string& sentence) {
  constexpr std::size_t kMostWarnings = 100;
  auto& warnings = collected.info.warnings;
  if (warnings.size() > kMostWarnings || std::ranges::count(warnings, sentence) > 0) return;
  warnings.push_back(warnings.size() < kMostWarnings ? sentence : "Further warnings are left out.");
}

storage::RecordLocation Collector::append(RecordDraft draft) {
  progress_.advance();
  if (draft.id.empty()) draft.id = new_record_id();
  if (draft.date.empty()) draft.date = format_time(current_time());
  if (draft.payload != nullptr) {
    draft.fields.push_back({"WARC-Payload-Digest", "sha256:" + sha256_of_spool(*draft.payload)});
  }
  auto encoded = new_spool();
  encode_record(draft, encoded);
  ++records_;
  return {file_, warc_.append(encoded)};
}

storage::ManifestEntry Collector::describe(const web::Url& url, const std::string& time,
                                           const HeaderFields& head, const Spool& body,
                                           std::string_view cut) const {
  crawl::Outcome outcome{.job = std::make_shared<crawl::Job>(crawl::Job{.url = url})};
  auto& entry = outcome.entry = {.url = url.href(), .status = head.status(), .fetched_at = time};
  const auto failed = [&](Reason reason, std::string_view phrase) {
    mark_failed(entry, reason, phrase);
    return entry;
  };
  if (!head.start_line.empty() && entry.status == 0) {
    return failed(Reason::bad_response, "its record holds no HTTP response");
  }
  if (entry.status != 0 && !is_whole_content(head, body.size())) {
    crawl::describe_miss(entry, url, {.headers = head, .status = entry.status, .body = new_spool()},
                         settings_.scope.keep_session_ids);
    if (entry.status == 204) entry.gap = false;
    return entry;
  }
  if (!cut.empty()) return failed(Reason::cut_body, cut);

  const auto coding = head.joined("Content-Encoding");
  auto plain = new_spool();
  bool was_decoded = false;
  try {
    const auto limit = std::max(settings_.limits.max_decoded_size, body.size());
    if (!coding.empty()) was_decoded = unpack_body(coding, body, limit, plain);
  } catch (const DecodeError& error) {
    return failed(Reason::bad_encoding,
                  fmt::format("the compressed body is damaged: {}", error.what()));
  } catch (const UnpacksTooLarge&) {
    return failed(Reason::too_large,
                  fmt::format("the body unpacks to more than {} (--max-decoded-size)",
                              format_size(settings_.limits.max_decoded_size)));
  }
  if (const auto length = net::announced_length(head); !was_decoded && length > body.size()) {
    return failed(Reason::cut_body,
                  fmt::format("its record holds {} of {}", format_count(body.size()),
                              format_count(*length, "byte")));
  }

  const auto& content = coding.empty() ? body : plain;
  entry.state = storage::State::stored;
  entry.source = storage::Source::import;
  entry.sha256 = sha256_of_spool(content);
  entry.size = content.size();
  entry.etag = head.first("ETag");
  entry.last_modified = head.first("Last-Modified");
  crawl::read_body(outcome, head, content, settings_);
  // No link is followed, so none can be missed.
  entry.gap = false;
  entry.reason = Reason::none;
  entry.message.clear();
  entry.path = storage::stored_path(entry.url, entry.media_type);
  return entry;
}

storage::ManifestEntry Collector::describe_status(const web::Url& url, const std::string& time,
                                                  int status, std::string_view location) const {
  return describe(url, time,
                  {fmt::format("HTTP/1.1 {}", status), {{"Location", std::string{location}}}},
                  new_spool(), "its content is not in the input");
}

storage::ManifestEntry& Collector::add_file(const web::Url& url, const std::string& time,
                                            std::string_view content_type, const Spool& bytes) {
  auto entry =
      describe(url, time, {.fields = {{"Content-Type", std::string{content_type}}}}, bytes);
  entry.record =
      append({.type = "resource",
              .date = time,
              .target = url.href(),
              .content_type = content_type.empty() ? entry.media_type : std::string{content_type},
              .payload = &bytes});
  return collected.entries.emplace_back(std::move(entry));
}

void Collector::add_gap(const web::Url& url, const std::string& time, Reason reason,
                        std::string_view phrase) {
  mark_failed(
      collected.entries.emplace_back(storage::ManifestEntry{.url = url.href(), .fetched_at = time}),
      reason, phrase);
}

void Collector::add_unadopted(storage::LegacyEntry file, const Spool& bytes) {
  file.sha256 = sha256_of_spool(bytes);
  file.size = bytes.size();
  file.record = append({.type = "resource",
                        .target = "urn:sha256:" + file.sha256,
                        .content_type = "application/octet-stream",
                        .payload = &bytes});
  collected.unadopted.push_back(std::move(file));
}

storage::LegacyEntry Collector::as_unadopted(const storage::ManifestEntry& entry, Reason reason,
                                             std::string message) {
  return {.path = entry.path,
          .sha256 = entry.sha256,
          .size = entry.size,
          .url = entry.url,
          .reason = reason,
          .message = std::move(message),
          .record = entry.content_record()};
}

void retire_field(std::string& head, std::string_view lowered_name) {
  const auto label = std::string{lowered_name} + ":";
  for (auto at = head.find('\n'); at != std::string::npos; at = head.find('\n', at + 1)) {
    if (web::ascii::starts_with(std::string_view{head}.substr(at + 1), label)) {
      head.insert(at + 1, "X-Sitekeep-");
    }
  }
}

}  // namespace sitekeep::ingest
