#include "common/content/phrase/containers.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "common/base/codec.hpp"
#include "common/base/error.hpp"
#include "common/formats/warc_reader.hpp"
#include "common/formats/zip_directory.hpp"

namespace sitekeep::content {
namespace {

using VisitFile = std::function<void(const ContainedFile&)>;

constexpr std::string_view kBrokenContainer = "it is broken";
constexpr std::size_t kTarBlock = 512;

/// Throws std::length_error beyond kLargestUnpacked.
ByteSink bounded_sink(std::string& bytes) {
  return [&bytes](std::string_view piece) {
    if (bytes.append(piece).size() > kLargestUnpacked) throw std::length_error{"too large"};
  };
}

/// Runs `read`, and says why it stopped early.
std::string fault_of(const std::function<void()>& read) {
  try {
    read();
    return {};
  } catch (const std::length_error&) {
    return std::string{kTooLarge};
  } catch (const DecodeError&) {
    return std::string{kBrokenContainer};
  } catch (const DamageError&) {
    return std::string{kBrokenContainer};
  } catch (const BadMember& error) {
    return error.kind == Problem::Kind::malformed
               ? "it is encrypted, or packed by a method that sitekeep cannot read"
               : std::string{kBrokenContainer};
  }
}

std::string decompress(Compression compression, std::string_view packed, std::string& bytes) {
  return fault_of([&] {
    while (packed.find_first_not_of('\0') != std::string_view::npos) {
      if (!Decompressor::make(compression)->write(packed, bounded_sink(bytes)))
        throw DecodeError{"cut short"};
    }
  });
}

std::string unpack_stream(Compression compression, std::string_view packed,
                          const VisitFile& visit) {
  constexpr std::size_t kGzipHead = 10;
  if (compression == Compression::gzip && packed.size() > kGzipHead &&
      (static_cast<unsigned char>(packed[3]) & 0x1CU) != 0) {  // It has a name or a comment.
    visit({.bytes = packed.substr(kGzipHead, 1024), .is_about_files = true});
  }
  std::string bytes;
  auto fault = decompress(compression, packed, bytes);
  visit({.bytes = bytes});
  return fault;
}

std::string unpack_zip(std::string_view bytes, const VisitFile& visit) {
  auto zip = File::in_memory();
  zip.write(bytes);
  std::string fault;
  const auto fault_of_directory = fault_of([&] {
    const auto directory = read_zip_directory(zip);
    if (!directory.consistent) fault = kBrokenContainer;
    each_zip_member(zip, directory.places, [&](std::size_t index, const FileSet::Member& member) {
      std::string content;
      const auto own =
          fault_of([&] { read_zip_entry(zip, directory.places[index], bounded_sink(content)); });
      if (!own.empty()) fault = own;
      visit({.content_type = "text/plain", .bytes = member.name});
      visit({.name = member.name, .bytes = content});
    });
    // The directory holds the comments too.
    const auto start = directory.places.empty() ? 0 : directory.places.front().listed_at;
    visit({.bytes = bytes.substr(start), .is_about_files = true});
  });
  return fault_of_directory.empty() ? fault : fault_of_directory;
}

std::string unpack_tar(std::string_view bytes, const VisitFile& visit) {
  while (bytes.find_first_not_of('\0') != std::string_view::npos) {
    if (bytes.size() < kTarBlock) return std::string{kBrokenContainer};
    const auto head = bytes.substr(0, kTarBlock);
    const auto digits = head.substr(124, 12);
    std::size_t size = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), size, 8).ec != std::errc{})
      return std::string{kBrokenContainer};
    bytes.remove_prefix(kTarBlock);
    const bool is_long_name = head[156] == 'L' || head[156] == 'K';
    visit({.bytes = head, .is_about_files = true});
    visit({.name = head.substr(0, std::min<std::size_t>(head.find('\0'), 100)),
           .bytes = bytes.substr(0, size),
           .is_about_files = is_long_name});
    if (size > bytes.size()) return std::string{kBrokenContainer};
    bytes.remove_prefix(std::min(bytes.size(), (size + kTarBlock - 1) / kTarBlock * kTarBlock));
  }
  return {};
}

std::string unpack_warc(std::string_view bytes, const VisitFile& visit) {
  std::string payload;
  std::string fault;
  const auto done = [&](const WarcRecord& record, std::uint64_t) {
    std::string body;
    const auto own = fault_of([&] {
      ContentDecoder decoder{record.http.joined("Content-Encoding"), bounded_sink(body)};
      decoder.write(std::exchange(payload, {}));
      decoder.finish();
    });
    if (!own.empty()) fault = own;
    const auto url = record.warc.first("WARC-Target-URI");
    const auto& fields = record.http.start_line.empty() ? record.warc : record.http;
    visit({url, "text/plain", std::string{url} + '\n' + record.http.serialize()});
    visit({url, fields.joined("Content-Type"), body});
  };
  const auto fault_of_records = fault_of([&] {
    read_records([&](const ByteSink& sink) { sink(bytes); },
                 [&](const WarcRecord&, std::string_view piece) { payload += piece; }, done);
  });
  return fault_of_records.empty() ? fault
                                  : "it is a WARC that is broken, or that another crawler wrote";
}

}  // namespace

Container container_of(std::string_view bytes) {
  if (starts_as_gzip(bytes)) return Container::gzip;
  if (bytes.starts_with("\x28\xB5\x2F\xFD")) return Container::zstd;
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("PK\5\6")) return Container::zip;
  if (bytes.starts_with("WARC/1.")) return Container::warc;
  const bool is_tar = bytes.size() >= kTarBlock && bytes.substr(257, 5) == "ustar" &&
                      bytes.substr(0, 257).find('\0') != std::string_view::npos;
  return is_tar ? Container::tar : Container::none;
}

std::string unpack(Container container, std::string_view bytes, const VisitFile& visit) {
  switch (container) {
    case Container::gzip:
      return unpack_stream(Compression::gzip, bytes, visit);
    case Container::zstd:
      return unpack_stream(Compression::zstd, bytes, visit);
    case Container::zip:
      return unpack_zip(bytes, visit);
    case Container::tar:
      return unpack_tar(bytes, visit);
    case Container::warc:
      return unpack_warc(bytes, visit);
    case Container::none:
      break;
  }
  return "it is not a file that can be unpacked";
}

std::string compressed_png_texts(std::string_view png) {
  constexpr std::size_t kFrame = 12;  // Of a chunk: its length, its type and its checksum.
  std::string texts;
  for (std::size_t at = 8; at + kFrame <= png.size() && texts.size() < kLargestUnpacked;) {
    std::size_t length = 0;
    for (const unsigned char byte : png.substr(at, 4)) length = length * 256 + byte;
    const auto type = png.substr(at + 4, 4);
    const auto data = png.substr(at + 8, length);
    at += length + kFrame;
    if (type != "zTXt" && type != "iTXt") continue;
    auto start = std::min(data.find('\0'), data.size()) + (type == "zTXt" ? 2 : 3);
    for (int field = 0; type == "iTXt" && field < 2;
         ++field)  // The language, and the keyword in it.
      start = std::min(data.find('\0', start), data.size()) + 1;
    if (start < data.size()) std::ignore = decompress(Compression::zlib, data.substr(start), texts);
    texts += '\n';
  }
  return texts;
}

}  // namespace sitekeep::content
