#include "storage/checks/record_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/codec.hpp"
#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/parallel.hpp"
#include "storage/checks/chain_check.hpp"
#include "storage/record/manifest_tree.hpp"
#include "storage/record/stored_bytes.hpp"

namespace sitekeep::storage {
namespace {

bool is_warc_name(std::string_view name) { return name.ends_with(".warc.gz"); }

std::string use_key(const RecordLocation& location, const std::string& sha256) {
  return to_string(location) + sha256;
}

/// From a record that a manifest names up to the next one. So one damaged record hides no other.
struct Stretch {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::string url;
  std::string sha256;
  bool first_is_whole = false;
  std::uint64_t records = 0;
  std::optional<std::uint64_t> damage_at;
};

void read_stretch(const File& warc, Stretch& stretch) {
  auto offset = stretch.start;
  try {
    offset = stretch.sha256.empty()
                 ? read_record(warc, offset).end
                 : read_content(warc, offset, stretch.sha256, {}, BlockDigest::checked).end;
    stretch.first_is_whole = true;
    for (++stretch.records; offset < stretch.end; ++stretch.records) {
      offset = read_record(warc, offset).end;
    }
  } catch (const StorageError&) {  // A sector that cannot be read is damage too.
    stretch.damage_at = offset;
  }
}

std::string describe_damage(const Stretch& stretch) {
  const auto place = fmt::format("the record at byte {} is damaged", stretch.damage_at.value());
  if (stretch.first_is_whole || stretch.url.empty())
    return place + "; no stored file depends on it";
  return fmt::format("{}: the {} of {}", place, stretch.sha256.empty() ? "response" : "content",
                     stretch.url);
}

}  // namespace

bool RecordCheck::check(const CaptureInfo& capture) {
  auto sound = check_files(capture);
  const auto uses = read_uses(capture, sound);
  for (const auto& [name, sha256] : capture.files) {
    if (!is_regular_file(snapshot_.archive().capture(capture.id) / name)) continue;
    const bool named = is_warc_name(name) && check_warc(capture.id + "/" + name, uses);
    if (named || sound.contains(name)) continue;
    verdict_.problems.push_back({Problem::Kind::changed, capture_path(capture.id, name),
                                 "does not match its SHA-256 in capture.json"});
  }
  check_erasures(capture, uses);
  if (!capture.root.empty() && sound.contains(std::string{tree_list(capture)})) check_root(capture);
  for (const auto& use : uses) {
    if (!use.sha256.empty()) account_for(use, capture.id);
  }
  return sound.contains("manifest.jsonl") || snapshot_.expiry_of(capture.id) != nullptr;
}

/// A capture goes on while the ledger is damaged, and may then store an address that was erased.
void RecordCheck::check_erasures(const CaptureInfo& capture, const std::vector<Use>& uses) {
  std::set<std::string> named;
  for (const auto& use : uses) {
    const auto* erasure = use.sha256.empty() ? nullptr : snapshot_.erasure_of_url(use.url);
    if (erasure == nullptr || !erasure->as<action::Erase>()->held_by.empty() ||
        !named.insert(use.url).second)
      continue;
    verdict_.problems.push_back({Problem::Kind::unexpected, "captures/" + capture.id,
                                 fmt::format("holds {}, which entry {} of the ledger erased. {}",
                                             use.url, erasure->sequence, kEraseAgain)});
  }
}

/// After an erasure, only this ties the manifest's other lines to the capture digest.
void RecordCheck::check_root(const CaptureInfo& capture) {
  const auto path = capture_path(capture.id, tree_list(capture));
  ManifestTree tree{snapshot_.ledger(), capture.id};
  read_lines(snapshot_.archive().root() / path, [&](std::string_view line) { tree.add(line); });
  if (std::move(tree).build().root == capture.root) return;
  verdict_.problems.push_back(
      {Problem::Kind::changed, path,
       "was altered: its lines do not match the digest that capture.json records for them"});
}

/// Returns the names of the files that match their digests.
std::set<std::string> RecordCheck::check_files(const CaptureInfo& capture) {
  const auto folder = snapshot_.archive().capture(capture.id);
  const auto proofs = night_proof_files(capture);
  for (const auto& item : std::filesystem::directory_iterator{folder}) {
    const auto name = item.path().filename().string();
    if (name == kFactsFile || capture.files.contains(name) || std::ranges::count(proofs, name) > 0)
      continue;
    verdict_.foreign.push_back(capture_path(capture.id, name));
  }
  std::set<std::string> sound;
  for (const auto& [name, sha256] : capture.files) {
    if (!is_regular_file(folder / name)) {
      verdict_.problems.push_back({Problem::Kind::missing, capture_path(capture.id, name),
                                   "is listed in capture.json, but not there"});
      continue;
    }
    try {
      snapshot_.exact().check_file(capture, name);
      sound.insert(name);
    } catch (const DamageError&) {
      continue;  // check() says what is wrong with it.
    }
  }
  return sound;
}

std::vector<RecordCheck::Use> RecordCheck::read_uses(const CaptureInfo& capture,
                                                     const std::set<std::string>& sound) const {
  std::vector<Use> uses;
  if (sound.contains("manifest.jsonl")) {
    snapshot_.exact().each_entry(capture, [&](const ManifestEntry& entry) {
      const bool stored = entry.state == State::stored;
      if (stored) uses.push_back({entry.content_record(), entry.url, entry.sha256});
      if (const auto copy = entry.secret ? entry.secret->copy : std::nullopt)
        uses.push_back({copy->record, "the redacted copy of " + entry.url, copy->sha256});
      if (entry.record && (!stored || entry.original)) uses.push_back({*entry.record, entry.url});
    });
  }
  if (sound.contains("legacy.jsonl")) {
    for (const auto& file : snapshot_.legacy_files(capture)) {
      if (!file.adopted && file.reason != Reason::erased)
        uses.push_back({file.record, "the cache's " + file.path, file.sha256});
    }
  }
  return uses;
}

bool RecordCheck::check_warc(const std::string& file, const std::vector<Use>& uses) {
  const auto warc = File::open_to_read(snapshot_.archive().captures() / file);
  const auto size = warc.size();
  std::map<std::uint64_t, const Use*> starts;
  if (size > 0) starts[0] = nullptr;
  bool cut = false;
  for (const auto& use : uses) {
    if (use.location.file != file) continue;
    cut |= use.location.offset >= size;
    if (use.location.offset < size) starts[use.location.offset] = &use;
  }
  std::vector<Stretch> stretches;
  for (const auto& [offset, use] : starts) {
    if (!stretches.empty()) stretches.back().end = offset;
    stretches.push_back({offset, size, use ? use->url : "", use ? use->sha256 : ""});
  }
  for_each_parallel(stretches.size(), [&](std::size_t index) {
    read_stretch(warc, stretches[index]);
    progress_.advance(stretches[index].end - stretches[index].start);
  });

  const auto before = verdict_.problems.size();
  const auto note = [&](std::string message) {
    verdict_.problems.push_back({Problem::Kind::changed, "captures/" + file, std::move(message)});
  };
  for (const auto& stretch : stretches) {
    verdict_.records += stretch.records;
    if (!stretch.sha256.empty()) {
      whole_[use_key({file, stretch.start}, stretch.sha256)] = stretch.first_is_whole;
    }
    if (!stretch.damage_at) continue;
    // Without a manifest, nothing says what the rest of the file is worth.
    note(uses.empty() ? fmt::format("cannot be read from byte {} on", *stretch.damage_at)
                      : describe_damage(stretch));
  }
  if (cut) note(fmt::format("is cut short, at byte {}", size));
  return verdict_.problems.size() > before;
}

void RecordCheck::account_for(const Use& use, const std::string& capture) {
  const auto key = use_key(use.location, use.sha256);
  const auto [whole, unread] = whole_.emplace(key, true);
  try {
    if (unread) read_content(snapshot_, use.location, use.sha256, {});
  } catch (const DamageError&) {
    whole->second = false;
  }
  if (whole->second) {
    holders_.emplace(use.sha256, use.location);
    return;
  }
  const auto [index, first] = losses_.emplace(key + use.url, verdict_.losses.size());
  if (first) verdict_.losses.push_back({use.url, use.sha256});
  verdict_.losses[index->second].captures.push_back(capture);
}

std::optional<RecordLocation> RecordCheck::holder_of(const std::string& sha256) const {
  const auto found = holders_.find(sha256);
  return found == holders_.end() ? std::nullopt : std::optional{found->second};
}

namespace {

/// Returns the offset of the next record.
std::uint64_t add_content_digest(const File& warc, std::uint64_t offset,
                                 std::set<std::string>& digests) {
  const auto record = read_record(warc, offset);
  const auto type = record.warc.first("WARC-Type");
  if (type != "response" && type != "resource") return record.end;
  try {
    Hasher hasher;
    ContentDecoder decoder{record.http.joined("Content-Encoding"),
                           [&](std::string_view piece) { hasher.update(piece); }};
    read_record(warc, offset, [&](std::string_view piece) { decoder.write(piece); });
    decoder.finish();
    digests.insert(hasher.hex());
  } catch (const DecodeError&) {
    return record.end;  // Such a body was never stored.
  }
  return record.end;
}

}  // namespace

std::set<std::string> content_digests(const std::filesystem::path& folder) {
  std::set<std::string> digests;
  std::error_code absent;
  for (const auto& item : std::filesystem::directory_iterator{folder, absent}) {
    if (!is_warc_name(item.path().native())) continue;
    try {
      const auto warc = File::open_to_read(item.path());
      for (std::uint64_t offset = 0; offset < warc.size();) {
        offset = add_content_digest(warc, offset, digests);
      }
    } catch (const StorageError&) {
      continue;
    }
  }
  return digests;
}

}  // namespace sitekeep::storage
