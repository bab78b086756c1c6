#include "crawler/cache/reusable_cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/file.hpp"
#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "crawler/cache/archive_records.hpp"
#include "crawler/cache/legacy_claims.hpp"
#include "crawler/cache/report_paths.hpp"
#include "storage/record/names.hpp"
#include "storage/record/stored_bytes.hpp"

namespace sitekeep::ingest {

namespace {

using Claims = std::vector<const Claim*>;

struct Measured {
  std::string sha256;
  std::uint64_t size = 0;
};

std::optional<Measured> measure(const std::filesystem::path& file) {
  Hasher hasher;
  std::uint64_t size = 0;
  try {
    File::open_to_read(file).read_all([&](std::string_view bytes) {
      hasher.update(bytes);
      size += bytes.size();
    });
  } catch (const StorageError&) {
    return std::nullopt;  // The page is then fetched, like any other that the cache lacks.
  }
  return Measured{hasher.hex(), size};
}

/// Why the bytes are not those of the record; empty if they are.
std::string mismatch(const CacheRecord& record, const Measured& bytes) {
  if (record.size && *record.size != bytes.size) {
    return fmt::format("it has {}, not the recorded {}", format_count(bytes.size, "byte"),
                       format_count(*record.size));
  }
  if (!record.sha256.empty() && record.sha256 != bytes.sha256) {
    return "its SHA-256 is not the recorded one";
  }
  return {};
}

/// The first record of the same URL and file that the bytes contradict, or null.
const Claim* contradicted(const Claim& claim, const Claims& others, const Measured& bytes) {
  if (claim.fingerprinted) return mismatch(claim.record, bytes).empty() ? nullptr : &claim;
  const auto found = std::ranges::find_if(others, [&](const Claim* other) {
    return other->record.url == claim.record.url && other->file == claim.file &&
           !mismatch(other->record, bytes).empty();
  });
  return found == others.end() ? nullptr : *found;
}

HeaderFields response_headers(const std::filesystem::path& root, const CacheRecord& record) {
  if (!record.response) return {};
  try {
    return storage::content_headers(
        read_record(storage::Snapshot{storage::Archive{root}}, *record.response));
  } catch (const StorageError&) {
    return {};  // A cache need not have kept its WARCs.
  }
}

}  // namespace

std::string type_by_extension(const std::filesystem::path& file) {
  static const std::map<std::string, std::string> kTypes{
      {".css", "text/css"},          {".htm", "text/html"},
      {".html", "text/html"},        {".js", "text/javascript"},
      {".json", "application/json"}, {".svg", "image/svg+xml"},
      {".xml", "application/xml"},   {".xhtml", "application/xhtml+xml"}};
  const auto found = kTypes.find(web::ascii::lowered(file.extension().native()));
  return found == kTypes.end() ? "" : found->second;
}

struct ReusableCache::State {
  State(const std::filesystem::path& root, bool keep_session_ids) : folder{root} {
    for (auto& [url, record] : read_archive_records(folder.root(), warnings)) {
      if (!storage::is_fingerprinted(record.path)) continue;
      auto file = record.path;
      claims.push_back(
          {.record = std::move(record), .file = std::move(file), .fingerprinted = true});
    }
    const bool is_archive = !claims.empty();
    std::ranges::move(judge_claims(read_manifests(), folder, keep_session_ids),
                      std::back_inserter(claims));
    pages = folder.list_pages(refusals);
    index_claims();

    if (std::error_code error; is_symlink(folder.root() / "pages", error)) {
      warnings.emplace_back("the cache's pages/ is a symbolic link, so nothing in it is reused");
    } else if (!is_archive && !pages.empty() && folder.manifests().empty()) {
      warnings.emplace_back(
          "the cache has no manifest.json, manifest.jsonl or manifest.csv, so nothing is reused");
    }
  }

  std::vector<CacheRecord> read_manifests() {
    std::vector<CacheRecord> records;
    for (const auto& file : folder.manifests()) {
      try {
        std::ranges::move(read_legacy_manifest(file), std::back_inserter(records));
      } catch (const std::invalid_argument& error) {
        note_broken(file, error);
      } catch (const StorageError& error) {
        note_broken(file, error);
      }
    }
    return records;
  }

  void note_broken(const std::filesystem::path& file, const std::exception& error) {
    broken_manifest = file.filename();
    warnings.push_back(
        fmt::format("nothing is reused from the cache's {}: {}", broken_manifest, error.what()));
  }

  void index_claims() {
    for (const auto& claim : claims) {
      by_file[claim.file].push_back(&claim);
      if (!claim.refusal) {
        by_url[claim.record.url].push_back(&claim);
      } else if (!std::ranges::binary_search(pages, claim.file)) {
        refusals.push_back(claim.refusal->message);
      }
    }
    // Claims lie in one vector, so their addresses keep the order of the records.
    for (auto& [url, usable] : by_url) {
      std::ranges::sort(usable, {},
                        [](const Claim* claim) { return std::pair{!claim->fingerprinted, claim}; });
    }
  }

  /// Fills in whether the file was adopted, and why not.
  void judge_file(storage::LegacyEntry& entry, const WasAdopted& was_adopted) const {
    const auto found = by_file.find(entry.path);
    if (found == by_file.end()) {
      entry.reason = Reason::unlisted;
      entry.message =
          broken_manifest.empty()
              ? "no record says which URL this file belongs to"
              : fmt::format("{} is broken, and no other record lists this file", broken_manifest);
      return;
    }
    const auto usable = std::ranges::find(
        found->second, false, [](const Claim* one) { return one->refusal.has_value(); });
    const auto& claim = usable == found->second.end() ? *found->second.front() : **usable;
    const Measured bytes{entry.sha256, entry.size};
    entry.url = claim.record.url;
    if (claim.refusal) {
      entry.reason = claim.refusal->reason;
      entry.message = claim.refusal->message;
    } else if (const auto* wrong = contradicted(claim, found->second, bytes)) {
      entry.reason = Reason::mismatch;
      entry.message = fmt::format("{} ({})", mismatch(wrong->record, bytes), wrong->record.place);
    } else if (was_adopted(entry.url, entry.path)) {
      entry.adopted = true;
    } else {
      entry.reason = Reason::unused;
      entry.message =
          "the capture did not reach its URL, or used another file whose name has that URL's "
          "fingerprint";
    }
  }

  CacheFolder folder;
  std::vector<Claim> claims;
  std::unordered_map<std::string, Claims> by_url;  ///< Not refused; fingerprinted ones first.
  std::unordered_map<std::string, Claims> by_file;
  std::vector<std::string> pages;
  std::vector<std::string> warnings;
  std::vector<std::string> refusals;
  std::string broken_manifest;
};

ReusableCache::ReusableCache(const std::filesystem::path& folder, bool keep_session_ids)
    : state_{std::make_unique<State>(folder, keep_session_ids)} {}

ReusableCache::ReusableCache(ReusableCache&&) noexcept = default;
ReusableCache& ReusableCache::operator=(ReusableCache&&) noexcept = default;
ReusableCache::~ReusableCache() = default;

const std::vector<std::string>& ReusableCache::warnings() const { return state_->warnings; }

std::vector<std::string> ReusableCache::refused_records() const { return state_->refusals; }

bool ReusableCache::may_have(const std::string& url) const { return state_->by_url.contains(url); }

std::optional<CachedPage> ReusableCache::find(const std::string& url) const {
  const auto found = state_->by_url.find(url);
  if (found == state_->by_url.end()) return std::nullopt;
  std::string_view tried;
  for (const Claim* claim : found->second) {
    if (claim->file == std::exchange(tried, claim->file)) continue;
    const auto resolved = state_->folder.resolve(
        claim->file, claim->file.starts_with("assets/") ? "assets" : "pages");
    if (resolved.path != claim->file) continue;
    const auto file = state_->folder.root() / claim->file;
    const auto bytes = measure(file);
    if (!bytes || contradicted(*claim, found->second, *bytes) != nullptr) continue;
    const auto& record = claim->record;
    return CachedPage{
        .file = file,
        .source = claim->fingerprinted ? storage::Source::cache : storage::Source::legacy,
        .sha256 = bytes->sha256,
        .content_type = record.content_type.empty() ? type_by_extension(file) : record.content_type,
        .fetched_at = record.fetched_at,
        .cache_path = claim->file,
        .headers = response_headers(state_->folder.root(), record)};
  }
  return std::nullopt;
}

std::vector<CacheFile> ReusableCache::files(const WasAdopted& was_adopted) const {
  std::vector<CacheFile> files;
  ReportPaths report_paths;
  for (const auto& path : state_->pages) {
    const auto file = state_->folder.root() / path;
    if (state_->folder.resolve(path).path != path) continue;  // It has gone since.
    const auto bytes = measure(file);
    if (!bytes) throw StorageError{file, "cannot read this file of the cache"};
    storage::LegacyEntry entry{.path = path, .sha256 = bytes->sha256, .size = bytes->size};
    state_->judge_file(entry, was_adopted);
    if (!entry.adopted) entry.report_path = report_paths.assign(path);
    files.push_back({file, std::move(entry)});
  }
  return files;
}

}  // namespace sitekeep::ingest
