#include "common/formats/zip_directory.hpp"

#include <libdeflate.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "common/base/error.hpp"
#include "common/formats/zip_format.hpp"

namespace sitekeep {
namespace {

/// A record is not where, or as long as, the ZIP says.
struct BadZipRecord {};

/// Takes the fields of a record one by one. Throws BadZipRecord.
struct ZipFields {
  std::string_view rest;

  std::string_view text(std::size_t length) {
    if (length > rest.size()) throw BadZipRecord{};
    return std::exchange(rest, rest.substr(length)).substr(0, length);
  }
  std::uint64_t number(std::size_t width) {
    const auto bytes = text(width);
    std::uint64_t value = 0;
    while (width > 0) value = (value << 8U) | static_cast<unsigned char>(bytes[--width]);
    return value;
  }
  void expect(std::string_view bytes) {
    if (text(bytes.size()) != bytes) throw BadZipRecord{};
  }
};

/// Reads records from a file, `read_ahead` bytes or more at a time.
class ZipWindow {
 public:
  ZipWindow(const File& zip, std::size_t read_ahead)
      : zip_{zip}, size_{zip.size()}, read_ahead_{read_ahead} {}

  /// Valid until the next call. Throws BadZipRecord past the end of the file.
  ZipFields at(std::uint64_t offset, std::size_t length) {
    if (offset > size_) throw BadZipRecord{};
    if (offset < start_ || offset + length > start_ + bytes_.size()) {
      start_ = offset;
      bytes_.resize(std::max(length, read_ahead_));
      bytes_.resize(zip_.read_at(offset, bytes_.data(), bytes_.size()));
      if (bytes_.size() < length) throw BadZipRecord{};
    }
    return {std::string_view{bytes_}.substr(offset - start_, length)};
  }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  const File& zip_;
  std::uint64_t size_;
  std::size_t read_ahead_;
  std::uint64_t start_ = 0;
  std::string bytes_;
};

constexpr std::size_t kLocalHeaderBytes = 30;
constexpr std::size_t kDirectoryHeaderBytes = 46;

/// An entry's own header, or its header in the directory (APPNOTE 4.3.7 and 4.3.12).
struct ZipHeader {
  std::uint64_t flags = 0;
  std::uint64_t method = 0;
  std::uint64_t time = 0;
  std::uint64_t crc = 0;
  std::uint64_t packed_size = 0;
  std::uint64_t size = 0;
  std::uint64_t mode = 0;
  std::uint64_t offset = 0;  ///< Of the entry's own header.
  std::string name;
  std::uint64_t end = 0;  ///< Of this header.
};

/// ZIP64's numbers (APPNOTE 4.5.3) and Info-ZIP's UTF-8 name (4.6.9) replace the header's own.
void apply_extra_fields(ZipHeader& header, ZipFields extra) {
  constexpr unsigned kUnicodePathField = 0x7075;
  const auto name_crc = libdeflate_crc32(0, header.name.data(), header.name.size());
  while (extra.rest.size() >= 4) {
    const auto id = extra.number(2);
    ZipFields field{extra.text(extra.number(2))};
    if (id == kZip64Field) {
      for (auto* number : {&header.size, &header.packed_size, &header.offset}) {
        if (*number == kZip64Mark) *number = field.number(8);
      }
    } else if (id == kUnicodePathField && field.rest.size() > 5 && field.number(1) == 1 &&
               field.number(4) == name_crc) {
      header.name = field.rest;
    }
  }
}

ZipHeader read_zip_header(ZipWindow& window, std::uint64_t offset, std::string_view signature) {
  const bool listing = signature == kZipDirectoryHeader;
  const auto fixed_bytes = listing ? kDirectoryHeaderBytes : kLocalHeaderBytes;
  auto fields = window.at(offset, fixed_bytes);
  fields.expect(signature);
  fields.text(listing ? 4 : 2);  // Versions.
  ZipHeader header{fields.number(2), fields.number(2), fields.number(4),
                   fields.number(4), fields.number(4), fields.number(4)};
  const auto name_bytes = fields.number(2);
  const auto extra_bytes = fields.number(2);
  header.end = offset + fixed_bytes + name_bytes + extra_bytes;
  if (listing) {
    header.end += fields.number(2);  // The comment.
    fields.text(6);                  // The disk, and attributes that are not Unix's.
    header.mode = fields.number(2);
    header.offset = fields.number(4);
  }
  fields = window.at(offset + fixed_bytes, name_bytes + extra_bytes);
  header.name = fields.text(name_bytes);
  if (extra_bytes > 0) apply_extra_fields(header, fields);
  return header;
}

bool headers_agree(const ZipHeader& listed, const ZipHeader& own) {
  constexpr unsigned kFactsFollowData = 1U << 3U;
  const auto agree = [&](std::uint64_t ZipHeader::* fact) {
    return own.*fact == listed.*fact || ((own.flags & kFactsFollowData) != 0 && own.*fact == 0);
  };
  return own.name == listed.name && own.method == listed.method && own.time == listed.time &&
         ((own.flags ^ listed.flags) & 1U) == 0 && agree(&ZipHeader::crc) &&
         agree(&ZipHeader::packed_size) && agree(&ZipHeader::size);
}

FileSet::Member zip_member(const ZipHeader& header) {
  FileSet::Member member{header.name, header.size};
  // Unpackers honour a Unix mode from several kinds of system, so the system is not asked.
  const auto type = header.mode & S_IFMT;
  if (type == S_IFLNK) {
    member.type = FileSet::Member::Type::link;
  } else if (member.name.ends_with('/') && member.size == 0) {
    member.type = FileSet::Member::Type::folder;
    member.name.pop_back();
  } else if (type != 0 && type != S_IFREG) {
    member.type = FileSet::Member::Type::special;
  }
  return member;
}

/// What the records at the end of a ZIP say of its directory (APPNOTE 4.3.14 to 4.3.16).
struct ZipEnd {
  std::uint64_t count = 0;
  std::uint64_t size = 0;
  std::uint64_t offset = 0;
  bool tidy = true;  ///< No stray bytes follow the directory, and the records agree.
};

ZipEnd read_zip_end(ZipWindow& window) {
  constexpr std::size_t kEndBytes = 22;
  constexpr std::size_t kLocatorBytes = 20;
  constexpr std::size_t kEnd64Bytes = 56;
  const auto tail_bytes = std::min<std::uint64_t>(window.size(), kEndBytes + 0xFFFF);
  const auto tail = window.at(window.size() - tail_bytes, tail_bytes).rest;
  const auto found = tail.rfind(kZipEnd, tail.size() - kEndBytes);
  if (found == std::string_view::npos) throw BadZipRecord{};
  auto start = window.size() - tail_bytes + found;
  ZipFields fields{tail.substr(found + kZipEnd.size())};
  const auto disks = fields.number(4);
  const auto count_on_disk = fields.number(2);
  ZipEnd end{fields.number(2), fields.number(4), fields.number(4)};
  const auto comment_bytes = fields.number(2);
  end.tidy = comment_bytes == fields.rest.size() && count_on_disk == end.count;

  fields = start < kLocatorBytes ? ZipFields{} : window.at(start - kLocatorBytes, kLocatorBytes);
  if (fields.rest.starts_with(kZip64Locator)) {
    fields.text(8);
    const auto locator = std::exchange(start, fields.number(8)) - kLocatorBytes;
    fields = window.at(start, kEnd64Bytes);
    fields.expect(kZip64End);
    end.tidy &= start + 12 + fields.number(8) == locator;
    fields.text(20);  // Versions and disks.
    const auto widen = [&](std::uint64_t& number, std::uint64_t mark) {
      const auto narrow = std::exchange(number, fields.number(8));
      end.tidy &= narrow == mark || narrow == number;
    };
    widen(end.count, 0xFFFF);
    widen(end.size, kZip64Mark);
    widen(end.offset, kZip64Mark);
  } else if (disks != 0) {
    throw BadZipRecord{};
  }
  if (end.offset > start || end.size > start - end.offset) throw BadZipRecord{};
  end.tidy &= end.offset + end.size == start;
  return end;
}

ZipDirectory list_zip_entries(const File& zip) {
  ZipWindow listing{zip, std::size_t{256} << 10U};
  ZipWindow entries{zip, 4096};
  const auto end = read_zip_end(listing);
  ZipDirectory directory{.consistent = end.tidy};
  // The count is not proven yet. Past this, the vectors grow with what is really there.
  const auto expected =
      std::min({end.count, end.size / kDirectoryHeaderBytes, std::uint64_t{1} << 23U});
  directory.places.reserve(expected);
  for (auto offset = end.offset; offset != end.offset + end.size;) {
    const auto listed = read_zip_header(listing, offset, kZipDirectoryHeader);
    if (listed.end > end.offset + end.size) throw BadZipRecord{};
    ZipPlace place{0,
                   listed.packed_size,
                   listed.size,
                   std::exchange(offset, listed.end),
                   static_cast<std::uint32_t>(listed.crc),
                   static_cast<std::uint16_t>(listed.method),
                   (listed.flags & 1U) != 0};
    try {
      const auto own = read_zip_header(entries, listed.offset, kZipLocalHeader);
      place.offset = own.end;
      directory.consistent &= headers_agree(listed, own) && own.end <= end.offset &&
                              listed.packed_size <= end.offset - own.end;
    } catch (const BadZipRecord&) {
      directory.consistent = false;
    }
    directory.places.push_back(place);
  }
  // Writers without ZIP64 let the count wrap around.
  const auto count = directory.places.size();
  if (count != end.count && count % 0x10000 != end.count) throw BadZipRecord{};
  return directory;
}

}  // namespace

ZipDirectory read_zip_directory(const File& zip) {
  try {
    return list_zip_entries(zip);
  } catch (const BadZipRecord&) {
    throw DamageError{zip.path(), "is not a ZIP file, or is damaged or cut short"};
  }
}

void each_zip_member(const File& zip, std::span<const ZipPlace> places,
                     const FileSet::Visit& visit) {
  ZipWindow listing{zip, std::min<std::size_t>(places.size(), 1000) * 256};
  try {
    for (std::size_t index = 0; index < places.size(); ++index)
      visit(index,
            zip_member(read_zip_header(listing, places[index].listed_at, kZipDirectoryHeader)));
  } catch (const BadZipRecord&) {
    throw DamageError{zip.path(), "changed while it was read"};
  }
}

}  // namespace sitekeep
