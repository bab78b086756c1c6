#include "storage/writer/known_versions.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>

#include "common/base/error.hpp"
#include "common/base/json.hpp"
#include "common/base/programs.hpp"

// The file holds the rows, the slots, a line of JSON, and a Footer. It is never synced, since
// checksums cover all of it.
#include "storage/record/raw/raw_readers.hpp"

namespace sitekeep::storage {
namespace {

constexpr std::string_view kKnownVersionsFile = "versions";

struct Footer {
  std::uint64_t slots_offset = 0;
  std::uint64_t json_offset = 0;
  std::uint64_t program = 0;
  std::uint64_t crc = 0;  ///< Of the slots and the JSON.
};

std::string identity_of(const ManifestEntry& version) {
  const auto& record = version.content_record();
  return fmt::format("{}\n{} {}:{}\n", version.path, version.sha256, record.file, record.offset);
}

template <typename Plain>
std::string_view raw_bytes(const Plain* first, std::size_t count) {
  return {reinterpret_cast<const char*>(first), count * sizeof(Plain)};
}

std::uint32_t crc_of(std::string_view bytes, std::uint32_t before = 0) {
  return bytes.empty() ? before : libdeflate_crc32(before, bytes.data(), bytes.size());
}

std::string bytes_at(const File& file, std::uint64_t offset, std::uint64_t size) {
  std::string bytes(size, '\0');
  bytes.resize(file.read_at(offset, bytes.data(), size));
  return bytes;
}

}  // namespace

KnownVersions::KnownVersions(const Snapshot& snapshot) : snapshot_{snapshot} {
  try {
    load();
  } catch (const StorageError&) {
    slots_.clear();
  }
}

KnownVersions::~KnownVersions() {
  if (std::error_code gone; next_file_) std::filesystem::remove(next_file_->path(), gone);
}

void KnownVersions::load() {
  file_ = File::open_to_read(snapshot_.archive().last_night() / kKnownVersionsFile);
  Footer footer;
  const auto end = file_->size() - std::min(file_->size(), sizeof footer);
  if (file_->read_at(end, reinterpret_cast<char*>(&footer), sizeof footer) < sizeof footer ||
      footer.program != own_stamp() || footer.json_offset > end ||
      footer.slots_offset > footer.json_offset)
    return;
  std::vector<Slot> slots((footer.json_offset - footer.slots_offset) / sizeof(Slot));
  std::ignore = file_->read_at(footer.slots_offset, reinterpret_cast<char*>(slots.data()),
                               slots.size() * sizeof(Slot));
  const auto text = bytes_at(*file_, footer.json_offset, end - footer.json_offset);
  if (crc_of(text, crc_of(raw_bytes(slots.data(), slots.size()))) != footer.crc) return;
  const auto json = Json::parse(text);
  json.at("warcs").get_to(warcs_before_);
  crawls_ = json.at("crawls");
  slots_ = std::move(slots);
}

const KnownVersions::Slot* KnownVersions::slot_of(std::string_view identity) const {
  const auto key = std::hash<std::string_view>{}(identity);
  const auto slot = std::ranges::lower_bound(slots_, key, {}, &Slot::key);
  return slot != slots_.end() && slot->key == key ? &*slot : nullptr;
}

std::optional<std::string> KnownVersions::notes_on(const ManifestEntry& version) const {
  const auto identity = identity_of(version);
  const auto* slot = slot_of(identity);
  if (slot == nullptr) return std::nullopt;
  auto row = bytes_at(*file_, slot->offset, slot->size);
  if (crc_of(row) != slot->crc || !row.starts_with(identity)) return std::nullopt;
  return std::move(row.erase(0, identity.size()));
}

std::uint64_t KnownVersions::warc_stamp(const std::string& file) const {
  const std::scoped_lock lock{mutex_};
  auto& stamp = warcs_[file];
  if (stamp == 0) stamp = stamp_of(snapshot_.archive().captures() / file);
  return stamp;
}

bool KnownVersions::is_untouched(const ManifestEntry& version) const {
  const auto* slot = slot_of(identity_of(version));
  const auto warc = removals_of(snapshot_).place_of(version.content_record()).file;
  const auto stamp = warc_stamp(warc);
  const auto before = warcs_before_.find(warc);
  return slot != nullptr && (slot->key + crawls_) % kCrawlsPerCheck != 0 &&
         before != warcs_before_.end() && before->second == stamp && stamp != 0 &&
         slot->file_stamp != 0 &&
         slot->file_stamp == stamp_of(snapshot_.archive().root() / version.path);
}

void KnownVersions::add(const ManifestEntry& version, std::string_view notes, bool is_untouched) {
  const auto identity = identity_of(version);
  next_slots_.push_back({std::hash<std::string_view>{}(identity), next_size_,
                         is_untouched ? slot_of(identity)->file_stamp : 0,
                         static_cast<std::uint32_t>(identity.size() + notes.size()),
                         crc_of(notes, crc_of(identity))});
  next_size_ += next_slots_.back().size;
  if (unwritten_.append(identity).append(notes).size() > 1'000'000) flush();
  const std::scoped_lock lock{mutex_};
  warcs_.try_emplace(removals_of(snapshot_).place_of(version.content_record()).file);
}

void KnownVersions::flush() {
  if (!next_file_) next_file_ = File::create(snapshot_.archive().temporary_name());
  next_file_->write(unwritten_);
  unwritten_.clear();
}

void KnownVersions::save() {
  constexpr std::uint64_t kLongestPath = 400;
  flush();
  slots_ = {};
  for (auto& slot : next_slots_) {
    if (slot.file_stamp != 0) continue;
    const auto row = bytes_at(*next_file_, slot.offset, kLongestPath);
    slot.file_stamp = stamp_of(snapshot_.archive().root() / row.substr(0, row.find('\n')));
  }
  std::ranges::sort(next_slots_, {}, &Slot::key);
  for (const auto& warc : warcs_) std::ignore = warc_stamp(warc.first);
  Footer footer{next_size_, next_size_ + next_slots_.size() * sizeof(Slot), own_stamp()};
  const auto write = [&](std::string_view bytes) {
    footer.crc = crc_of(bytes, static_cast<std::uint32_t>(footer.crc));
    if (unwritten_.append(bytes).size() > 1'000'000) flush();
  };
  for (const auto& slot : next_slots_) write(raw_bytes(&slot, 1));
  write(dump_json({{"warcs", warcs_}, {"crawls", crawls_ + 1}}));
  unwritten_.append(raw_bytes(&footer, 1));
  flush();
  make_folders(snapshot_.archive().last_night());
  rename_over(next_file_->path(), snapshot_.archive().last_night() / kKnownVersionsFile);
}

}  // namespace sitekeep::storage
