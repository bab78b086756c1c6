#include "storage/zip_writer.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "storage/error.hpp"
#include "storage/zip_format.hpp"

namespace sitekeep::storage {
namespace {

constexpr unsigned kZipVersion = 20;
constexpr unsigned kZip64Version = 45;
constexpr unsigned kZipMadeOnUnix = (3U << 8U) | 63U;

struct SpoolExtent {
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
};

template <typename Plain>
void append_plain(std::string& bytes, const Plain& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <typename Plain>
Plain take_plain(std::string_view& bytes) {
  Plain value;
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

/// The bytes of one header.
struct ZipRecord {
  std::string bytes;

  ZipRecord& text(std::string_view more) {
    bytes += more;
    return *this;
  }
  ZipRecord& u16(std::uint64_t value) { return number(value, 2); }
  ZipRecord& u32(std::uint64_t value) { return number(value, 4); }
  ZipRecord& u64(std::uint64_t value) { return number(value, 8); }
  /// A value that does not fit becomes all ones, which points to ZIP64.
  ZipRecord& number(std::uint64_t value, unsigned width) {
    if (width < 8) value = std::min(value, (std::uint64_t{1} << (8 * width)) - 1);
    for (unsigned i = 0; i < width; ++i) bytes += static_cast<char>(value >> (8 * i));
    return *this;
  }
};

/// ZIP's own dates have no zone. Ours are in UTC, so that they do not depend on the machine.
std::string zip_time_and_date(Timestamp time) {
  const auto seconds = std::chrono::system_clock::to_time_t(time);
  std::tm utc{};
  if (gmtime_r(&seconds, &utc) == nullptr)
    throw std::invalid_argument{"a ZIP cannot bear this date"};
  const int date = (std::max(utc.tm_year - 80, 0) << 9) | ((utc.tm_mon + 1) << 5) | utc.tm_mday;
  const int clock = (utc.tm_hour << 11) | (utc.tm_min << 5) | (utc.tm_sec / 2);
  return ZipRecord{}.u16(static_cast<unsigned>(clock)).u16(static_cast<unsigned>(date)).bytes;
}

/// An entry's own header, or its header in the directory (APPNOTE 4.3.7, 4.3.12 and 4.5.3).
std::string zip_header(std::string_view signature, std::string_view name,
                       const ZipEntryFacts& facts, std::string_view time, std::uint64_t offset) {
  constexpr unsigned kUtf8Flag = 1U << 11U;
  const bool listing = signature == kZipDirectoryHeader;
  const bool large = std::max(facts.size, facts.packed_size) >= kZip64Mark;
  const bool far = offset >= kZip64Mark;
  ZipRecord wide;
  if (large) wide.u64(facts.size).u64(facts.packed_size);
  if (far && listing) wide.u64(offset);
  ZipRecord extra;
  if (!wide.bytes.empty()) extra.u16(kZip64Field).u16(wide.bytes.size()).text(wide.bytes);
  const bool ascii = std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; });

  ZipRecord header{std::string{signature}};
  if (listing) header.u16(kZipMadeOnUnix);
  header.u16(large || far ? kZip64Version : kZipVersion).u16(ascii ? 0 : kUtf8Flag);
  header.u16(facts.deflated ? kZipDeflated : kZipStored).text(time).u32(facts.crc);
  header.u32(large ? kZip64Mark : facts.packed_size).u32(large ? kZip64Mark : facts.size);
  header.u16(name.size()).u16(extra.bytes.size());
  if (listing) header.u16(0).u16(0).u16(0).u32((S_IFREG | 0644U) << 16U).u32(offset);
  return std::move(header.text(name).text(extra.bytes).bytes);
}

/// What follows the directory (APPNOTE 4.3.14 to 4.3.16).
std::string zip_end(std::uint64_t count, std::uint64_t offset, std::uint64_t size) {
  ZipRecord end;
  if (count >= 0xFFFF || std::max(offset, size) >= kZip64Mark) {
    end.text(kZip64End).u64(44).u16(kZip64Version).u16(kZip64Version).u32(0).u32(0);
    end.u64(count).u64(count).u64(size).u64(offset);
    end.text(kZip64Locator).u32(0).u64(offset + size).u32(1);
  }
  return end.text(kZipEnd).u16(0).u16(0).u16(count).u16(count).u32(size).u32(offset).u16(0).bytes;
}

/// Gathers small pieces into large ones.
class GatheringSink {
 public:
  explicit GatheringSink(ByteSink sink) : sink_{std::move(sink)} {}

  void write(std::string_view bytes) {
    held_ += bytes;
    size_ += bytes.size();
    if (held_.size() >= std::size_t{1} << 20U) flush();
  }
  void flush() {
    sink_(held_);
    held_.clear();
  }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  ByteSink sink_;
  std::string held_;
  std::uint64_t size_ = 0;
};

}  // namespace

std::uint64_t ZipWriter::add(std::string name, const ByteSource& source, ZipMethod method) {
  if (name.size() > 0xFFFF) throw StorageError{name, "is too long for a name in a ZIP"};
  std::string extents;
  const auto facts = encode_zip_entry(
      source,
      [&](std::string_view packed) {
        const std::scoped_lock lock{mutex_};
        append_plain(extents, SpoolExtent{spool_.size(), packed.size()});
        spool_.append(packed);
      },
      method);
  std::string entry;
  append_plain(entry, facts);
  entries_.add(std::move(name), entry + extents);
  return facts.size;
}

void ZipWriter::write(File& target, Timestamp time, const Advance& advance) {
  const auto date = zip_time_and_date(time);
  GatheringSink out{[&](std::string_view bytes) {
    target.write(bytes);
    // Only a hint: the disk can start now on what the caller's sync will wait for.
    ::sync_file_range(target.descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
    advance(bytes.size());
  }};
  Spool directory{spool_folder_};
  GatheringSink listing{[&](std::string_view bytes) { directory.append(bytes); }};
  std::uint64_t count = 0;
  std::string previous;
  entries_.visit([&](std::string_view name, std::string_view entry) {
    if (count++ > 0 && name == previous) throw StorageError{name, "would be in the ZIP twice"};
    previous = name;
    const auto facts = take_plain<ZipEntryFacts>(entry);
    listing.write(zip_header(kZipDirectoryHeader, name, facts, date, out.size()));
    out.write(zip_header(kZipLocalHeader, name, facts, date, out.size()));
    while (!entry.empty()) {
      const auto [offset, length] = take_plain<SpoolExtent>(entry);
      out.write(spool_.read(offset, length));
    }
  });
  listing.flush();
  const auto end = zip_end(count, out.size(), directory.size());
  directory.read_all([&](std::string_view piece) { out.write(piece); });
  out.write(end);
  out.flush();
}

}  // namespace sitekeep::storage
