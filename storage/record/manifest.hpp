#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/reasons.hpp"
#include "storage/record/rare_text.hpp"

namespace sitekeep::storage {

// How lines and WARC records belong together, beyond what docs/archive-format.md says:
// - `url` is the WHATWG serialization as it was requested, without fragment, userinfo or session
//   id. The line of a variant may have a route's fragment, or a WebSocket's scheme.
// - Every attempt that got a response is in the WARC, and `state` follows the last. A page that was
//   asked for twice to find its noise has both answers there, and the line names the first.
// - A revisit refers only to a network response whose record passed its checksum in the same run.
//   Anything else is fetched and stored in full. That response may have another address, if the two
//   differ only in a token. Their latest files are then hard links.
// - A redirect that is carried over has an exact copy of its last response, with that record's id
//   and date, and no request. So the capture does not depend on the one that asked.
// - A film's segment that is carried over is a revisit without a response.
// - Records have no WARC-Block-Digest, which would hash each body a second time. The gzip checksum
//   and the digest of the whole file in capture.json cover their header fields.

enum class State { stored, redirect, http_error, failed, skipped };
enum class Source { network, not_modified, cache, legacy, import, browser, carried, derived };

[[nodiscard]] std::string_view to_string(State state);
[[nodiscard]] std::string_view to_string(Source source);

/// Where a WARC record's gzip member starts. Written as "<capture id>/<file>:<offset>".
struct RecordLocation {
  std::string file;  ///< Relative to captures/, as "20261225T165500Z/00000.warc.gz".
  std::uint64_t offset = 0;

  bool operator==(const RecordLocation&) const = default;
};

[[nodiscard]] std::string to_string(const RecordLocation& location);
/// Refuses a file outside a capture's folder.
[[nodiscard]] std::optional<RecordLocation> parse_location(std::string_view text);

struct HeldSecret;  // In held_secret.hpp.

/// One line of manifest.jsonl; docs/archive-format.md describes each field.
/// An empty string or a zero means that the field does not apply.
struct ManifestEntry {
  std::string url;
  std::string variant;
  std::string via;
  State state = State::skipped;

  int status = 0;
  RareText location;
  std::string media_type;  ///< The essence, as "text/html".
  std::string charset;     ///< Of a page or style sheet: the Encoding Standard's name.
  std::string fetched_at;
  int attempts = 0;
  RareText filename;
  std::string title;

  std::string path;
  std::string sha256;
  std::uint64_t size = 0;
  Source source = Source::network;  ///< Meaningful when stored, and for a redirect.
  std::string etag;
  std::string last_modified;
  /// Stands for the request's fields that `Vary` named; see crawler/response/revalidation.hpp.
  RareText vary;
  /// "*/*" if the URL is asked for so, because a browser's Accept brings another type than it had.
  RareText accept;
  /// When the body last came in full over the network, if that was before `fetched_at`.
  std::string downloaded_at;

  Reason reason = Reason::none;
  RareText message;
  RareText pattern;       ///< Of a URL that was left out as a view or a duplicate: its kind.
  bool gap = false;       ///< Wanted, and not (or not wholly) captured.
  bool offsite = false;   ///< On a host outside the scope. Such a gap does not cause exit 3.
  bool unlinked = false;  ///< Asked for only because an earlier capture stored it.
  bool scripted = false;  ///< Asked for only by the script of a rendered page.
  /// Of a first DOM: it shows more than earlier checks have found with the same scripts.
  bool newly_drawn = false;
  /// Of a film's own playlist: sentences that say what is kept of the film.
  RareText film;
  RareText film_sha256;    ///< Of that playlist too: the digest of its kFilmVariant, if it has one.
  bool film_part = false;  ///< Asked for only as a part of the film at `via`.
  std::vector<std::string> plays;  ///< Of a DOM: the playlists that its scripts asked for.
  std::vector<std::string> warnings;

  /// The last exchange's response, revisit or resource record.
  std::optional<RecordLocation> record;
  /// The record that holds the bytes, where `record` is a revisit.
  std::optional<RecordLocation> original;
  /// Set if the body or the address holds a secret. Only Snapshot::exact() gives such a line.
  std::shared_ptr<const HeldSecret> secret;

  /// The record to read a stored entry's bytes from.
  [[nodiscard]] const RecordLocation& content_record() const {
    return original ? *original : record.value();
  }
};

/// Whether the line is a permanent redirect that its capture did not ask for. Its `fetched_at` and
/// its record are those of the last request.
[[nodiscard]] inline bool is_carried_redirect(const ManifestEntry& entry) {
  return entry.state == State::redirect && entry.source == Source::carried;
}

/// The line for a URL that was not asked for. Without a `phrase`, the reason's meaning stands.
[[nodiscard]] ManifestEntry skipped_entry(const std::string& url, Reason reason,
                                          std::string_view phrase = {});

/// Makes the entry a failed one, and a gap. What it said of the exchange stays.
void mark_failed(ManifestEntry& entry, Reason reason, std::string_view phrase);

/// Adds a sentence to the entry's warnings, once.
void add_warning(ManifestEntry& entry, std::string sentence);

/// One line of JSON, without the newline. With a `leaf_salt`, the fields that may name other
/// addresses come after that salt, and so outside the line's leaf (see manifest_tree.hpp).
[[nodiscard]] std::string to_json_line(const ManifestEntry& entry, std::string_view leaf_salt = {});

/// Those fields.
inline constexpr std::array<std::string_view, 4> kFieldsOutsideLeaf{"via", "message", "pattern",
                                                                    "warnings"};

/// Throws std::invalid_argument, with the cause, if the line is malformed or its `path` is not
/// below pages/ or assets/.
[[nodiscard]] ManifestEntry parse_manifest_line(std::string_view line);

/// The `url` of a line, without parsing the rest. Nothing if only parsing can tell.
[[nodiscard]] std::optional<std::string_view> url_of_line(std::string_view line);

inline constexpr std::string_view kUnnamedLegacyPath = "legacy/unnamed";

/// One line of legacy.jsonl: a regular file in the pages/ of a reused cache.
struct LegacyEntry {
  std::string path;  ///< Relative to the cache, as "pages/guide.html".
  std::string sha256;
  std::uint64_t size = 0;
  bool adopted = false;
  std::string url;  ///< The URL that it was adopted for, or that claimed it.
  Reason reason = Reason::none;
  std::string message;
  /// Where a file that was not adopted lies in a report, relative to data/: "legacy/…".
  std::string report_path;
  RecordLocation record;
};

[[nodiscard]] std::string to_json_line(const LegacyEntry& entry);
/// Throws std::invalid_argument.
[[nodiscard]] LegacyEntry parse_legacy_line(std::string_view line);

}  // namespace sitekeep::storage
