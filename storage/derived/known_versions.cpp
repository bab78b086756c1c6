#include "storage/derived/known_versions.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "common/base/programs.hpp"
#include "storage/record/raw/raw_readers.hpp"

// A row's value is the stamp, and then the notes.

namespace sitekeep::storage {
namespace {

constexpr std::size_t kNumberBytes = sizeof(std::uint64_t);
constexpr std::size_t kBatchBytes = 2'000'000;

Subject count_of_crawls() { return {"crawls", "crawls"}; }

std::string bytes_of(std::uint64_t number) {
  return {reinterpret_cast<const char*>(&number), kNumberBytes};
}

std::uint64_t first_number_in(std::string_view bytes) {
  std::uint64_t number = 0;
  if (bytes.size() >= kNumberBytes) std::memcpy(&number, bytes.data(), kNumberBytes);
  return number;
}

/// Takes a text from the start of `bytes`, where its length stands before it.
std::string take_counted(std::string_view& bytes) {
  std::string text{bytes.substr(kNumberBytes, first_number_in(bytes))};
  bytes.remove_prefix(kNumberBytes + text.size());
  return text;
}

}  // namespace

KnownVersions::KnownVersions(Derived derived, bool keeps_session_ids)
    : derived_{std::move(derived)}, reader_{fmt::format("{} {}", own_stamp(), keeps_session_ids)} {}

std::string KnownVersions::warc_of(const ManifestEntry& version) const {
  return removals_of(derived_.snapshot()).place_of(version.content_record()).file;
}

std::uint64_t KnownVersions::joint_stamp(const std::string& warc, const std::string& path) const {
  const auto& archive = derived_.snapshot().archive();
  const auto file_stamp = stamp_of(archive.root() / path);
  const std::scoped_lock lock{mutex_};
  auto& warc_stamp = warc_stamps_[warc];
  if (warc_stamp == 0) warc_stamp = stamp_of(archive.captures() / warc);
  return file_stamp == 0 || warc_stamp == 0 ? 0 : file_stamp ^ warc_stamp;
}

std::uint64_t KnownVersions::crawls() const {
  std::call_once(has_counted_, [&] {
    crawls_ = first_number_in(notes_.find(count_of_crawls(), "").value_or(""));
  });
  return crawls_;
}

std::optional<std::string> KnownVersions::notes_on(const ManifestEntry& version) const {
  auto value = links_.find(Subject::version(version), reader_);
  if (value) value->erase(0, kNumberBytes);
  return value;
}

std::optional<KnownVersions::Known> KnownVersions::find(const ManifestEntry& version) const {
  auto value = links_.find(Subject::version(version), reader_);
  if (!value) return std::nullopt;
  const auto then = first_number_in(*value);
  const auto now = joint_stamp(warc_of(version), version.path);
  const bool is_due =
      std::hash<std::string>{}(version.path) % kCrawlsPerCheck == crawls() % kCrawlsPerCheck;
  return Known{std::move(value->erase(0, kNumberBytes)), !is_due && now != 0 && now == then};
}

void KnownVersions::add(const ManifestEntry& version, std::string_view notes) {
  const auto subject = Subject::version(version);
  const auto warc = warc_of(version);
  std::string fields;
  for (const auto field :
       std::array<std::string_view, 4>{subject.slot, subject.content, warc, notes})
    fields.append(bytes_of(field.size())).append(field);
  added_.append(bytes_of(fields.size()) + fields);
}

void KnownVersions::save() {
  std::vector<DerivedRow> batch;
  std::size_t batch_bytes = 0;
  std::string unread;
  added_.read_all([&](std::string_view piece) {
    std::string_view rest = unread.append(piece);
    while (rest.size() >= kNumberBytes && rest.size() - kNumberBytes >= first_number_in(rest)) {
      rest.remove_prefix(kNumberBytes);
      DerivedRow row{{take_counted(rest), take_counted(rest)}, reader_};
      row.value = bytes_of(joint_stamp(take_counted(rest), row.subject.slot));
      row.value += take_counted(rest);
      if (links_.find(row.subject, reader_) == row.value) continue;
      batch_bytes += row.subject.content.size() + row.value.size();
      batch.push_back(std::move(row));
      if (batch_bytes < kBatchBytes) continue;
      links_.put(std::exchange(batch, {}));
      batch_bytes = 0;
    }
    unread.erase(0, unread.size() - rest.size());
  });
  links_.put(batch);
  notes_.put(std::array{DerivedRow{count_of_crawls(), "", bytes_of(crawls() + 1)}});
}

}  // namespace sitekeep::storage
