#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/site/device.hpp"
#include "storage/record/browser_check.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/varying_places.hpp"

namespace sitekeep::storage {

// A new format needs a new version of sitekeep. If a file names this very version as its
// `software`, and its `format` differs by one bit from a known one, it is taken as damaged and not
// as newer.

/// The format of the archives that this build writes, and the newest that it reads.
inline constexpr int kFormatVersion = 2;

// The files of a capture that are no lists. Format 1 has only the first.
inline constexpr std::string_view kFactsFile = "capture.json";
inline constexpr std::string_view kDetailsFile = "details.json";
inline constexpr std::string_view kNightSignatureFile = "capture.p7s";
inline constexpr std::string_view kNightStampFile = "capture.tsr";

/// Stands for an address that an erasure has taken out of a list, or out of the seeds.
inline constexpr std::string_view kErasedAddress = "about:erased";

/// Totals over a manifest.
struct Counts {
  std::uint64_t urls = 0;
  std::uint64_t stored = 0;
  std::uint64_t redirect = 0;
  std::uint64_t http_error = 0;
  std::uint64_t failed = 0;
  std::uint64_t skipped = 0;
  std::uint64_t not_modified = 0;  ///< Stored, and confirmed by a 304.
  std::uint64_t reused = 0;        ///< Stored from a cache, not fetched.
  std::uint64_t gaps = 0;          ///< On the site's own hosts.
  std::uint64_t offsite_gaps = 0;
  std::uint64_t dead_letters = 0;
  std::uint64_t bytes = 0;  ///< Of stored files.

  void add(const ManifestEntry& entry);
};

/// What a server looked like from here.
struct HostFacts {
  std::vector<std::string> addresses;     ///< Behind a proxy, the proxy's.
  std::vector<std::string> certificates;  ///< PEM, the server's own first. Empty without TLS.
};

/// Holds the origins that would make details.json large. Most captures have none.
inline constexpr std::string_view kMoreHostsFile = "hosts.jsonl";
[[nodiscard]] std::string to_json_line(const std::string& origin, const HostFacts& facts);
/// Throws std::invalid_argument.
[[nodiscard]] std::pair<std::string, HostFacts> parse_host_line(std::string_view line);

/// Where a capture came from that `sitekeep import` made.
struct ImportFacts {
  std::string at;      ///< When it was imported.
  std::string format;  ///< As "warc" or "httrack".
  std::string name;    ///< Of the file or folder.
  std::string sha256;
  std::uint64_t size = 0;
  std::string software;  ///< What made the input, by its own word.
  /// False if the input has no dates. The capture's own are then those of the import.
  bool dated = true;
  std::vector<std::string> supersedes;  ///< Captures from the same file, before it grew.
};

/// capture.json and details.json; docs/archive-format.md describes each field.
struct CaptureInfo {
  int format = 1;  ///< Until write_capture_facts() has given it a tree.
  std::string id;
  std::string site;
  std::string software;
  std::vector<std::string> seeds;
  std::string operator_name;
  std::string started_at;
  std::string finished_at;
  /// Why the crawl did not run to its end; empty if it did. In JSON also as `complete`.
  std::string incomplete_reason;
  /// `capture --only` made it. Its seeds are the pages that were asked for, and it says nothing
  /// about the rest of the site.
  bool is_partial = false;
  std::uint64_t sequence = 0;  ///< From 1, in writing order.
  std::string previous;        ///< The digest of the capture before; empty for the first.
  std::string ledger;  ///< The digest of the ledger's newest entry at its end, if there was one.
  /// A JSON object, keyed by the command line's long flag names, without secrets.
  std::string settings_json = "{}";
  Counts counts;
  std::map<std::string, std::uint64_t> changes;  ///< Lines of changes.jsonl by `change`.
  VaryingPlaces varying;
  std::optional<BrowserCheck> browser_check;  ///< Nothing for an import, or an earlier release.
  /// False for a capture of an earlier release, which called cosmetic whatever it did not compare.
  bool has_explained_noise = false;
  std::map<std::string, HostFacts> hosts;  ///< By origin. Any more are in kMoreHostsFile.
  std::vector<std::string> warnings;
  std::map<std::string, std::string> files;  ///< Name to SHA-256, of each file beside this one.
  std::optional<ImportFacts> imported;
  std::string root;  ///< See manifest_tree.hpp. Empty in format 1.
  std::uint64_t leaves = 0;
  bool is_signed = false;
  bool is_stamped = false;

  /// The capture digest: the SHA-256 of capture.json. Set by parsing; not part of the file.
  std::string digest;
};

/// When the capture began to read the site. Empty, and so before all others, if that is unknown.
[[nodiscard]] std::string_view site_time(const CaptureInfo& info);

/// Nothing if the capture does not say, as those of other tools and earlier releases do not.
[[nodiscard]] std::optional<web::Device> recorded_device(const CaptureInfo& info);

[[nodiscard]] bool has_journeys(const CaptureInfo& info);

/// The names of the signature and the time-stamp that lie beside its capture.json.
[[nodiscard]] std::vector<std::string> night_proof_files(const CaptureInfo& info);
/// Whether the path is that of a capture.json, or of its signature or time-stamp. Nothing ever
/// rewrites or deletes those.
[[nodiscard]] bool is_kept_for_ever(std::string_view path);

/// Everything in one object, as format 1 has it. The catalog keeps a running capture so.
[[nodiscard]] std::string to_json(const CaptureInfo& info);
[[nodiscard]] std::string to_json(const Counts& counts);
/// The capture.json of format 2, which holds nothing private.
[[nodiscard]] std::string facts_json(const CaptureInfo& info);
/// Its details.json, with a new salt.
[[nodiscard]] std::string details_json(const CaptureInfo& info);

/// Reads a capture.json. `name` is for messages. Throws DamageError, or StorageError if the format
/// is newer than ours.
[[nodiscard]] CaptureInfo parse_capture_info(std::string_view json,
                                             const std::filesystem::path& name);
/// Adds what a details.json says. Throws DamageError.
void parse_details(std::string_view json, const std::filesystem::path& name, CaptureInfo& info);

}  // namespace sitekeep::storage
