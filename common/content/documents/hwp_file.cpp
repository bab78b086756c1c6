#include "common/content/documents/hwp_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <memory>

#include "common/web/text/encoding.hpp"

namespace sitekeep::content {
namespace {

std::string inflated(std::string packed) {
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size())};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc{};
  const std::unique_ptr<z_stream, int (*)(z_stream*)> end{&stream, inflateEnd};
  std::string bytes;
  std::array<char, 65536> piece{};
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) throw Unreadable{ReaderExit::broken};
    bytes.append(piece.data(), piece.size() - stream.avail_out);
  }
  return bytes;
}

/// A code below 32 is a control. All but a few are followed by 14 bytes of their own.
std::string paragraph_text(std::string_view record) {
  using namespace std::string_view_literals;
  std::string units;
  while (record.size() >= 2) {
    const auto written = record.substr(0, 2);
    const auto code = take_number(record, 2);
    const bool is_lone = code == 0 || code == 10 || code == 13 || code >= 24;
    if (!is_lone) take_bytes(record, 14);
    if (code >= 32) units += written;
    if (code == 24) units += "-\0"sv;
    if (code == 9 || code == 10 || code == 30 || code == 31) units += " \0"sv;
  }
  return web::decode_text(units, "UTF-16LE") + '\n';
}

/// Removes a length and that many UTF-16 units from the front.
std::string take_hwp_line(std::string_view& bytes) {
  const std::size_t units = take_number(bytes, 2);
  return web::decode_text(take_bytes(bytes, 2 * units), "UTF-16LE") + '\n';
}

std::string section_text(std::string_view section) {
  constexpr std::uint32_t kParagraphText = 67;
  constexpr std::uint32_t kControl = 71;
  constexpr std::uint32_t kEquation = 88;
  std::string text;
  while (!section.empty()) {
    auto [tag, level, bytes] = take_hwp_record(section);
    if (tag == kParagraphText) text += paragraph_text(bytes);
    if (tag != kControl && tag != kEquation) continue;
    // A control's id is written backwards: "tdut" is a word with a ruby, "tcps" overlaid letters.
    const auto id = take_bytes(bytes, 4);
    if (tag == kEquation || id == "tudt" || id == "spct") text += take_hwp_line(bytes);
    if (tag == kControl && id == "tudt") text += take_hwp_line(bytes);
  }
  return text;
}

}  // namespace

HwpRecord take_hwp_record(std::string_view& stream) {
  constexpr std::uint32_t kLongRecord = 0xFFF;
  const auto head = take_number(stream, 4);  // 10 bits of tag, 10 of level, 12 of size.
  const auto size = head >> 20U == kLongRecord ? take_number(stream, 4) : head >> 20U;
  return {head & 0x3FFU, (head >> 10U) & 0x3FFU, take_bytes(stream, size)};
}

bool unpack_hwp(OleStreams& streams) {
  constexpr std::size_t kFlags = 36;
  constexpr unsigned kCompressed = 1;
  constexpr unsigned kPasswordOrDistribution = 6;
  const auto header = streams.find("FileHeader");
  if (header == streams.end() || !header->second.starts_with("HWP Document File")) return false;
  const auto flags = static_cast<unsigned char>(header->second.at(kFlags));
  if ((flags & kPasswordOrDistribution) != 0) throw Unreadable{ReaderExit::encrypted};
  for (auto& [name, bytes] : streams) {
    if ((flags & kCompressed) != 0 && (name == "DocInfo" || name.starts_with("BodyText/")))
      bytes = inflated(bytes);
  }
  return true;
}

ReadText read_hwp_file(const char* path) {
  auto streams = read_ole_file(path);
  // So are docx and its kin stored when they have a password.
  if (streams.contains("EncryptedPackage")) throw Unreadable{ReaderExit::encrypted};
  if (!unpack_hwp(streams)) throw Unreadable{ReaderExit::other_format};
  ReadText read;
  for (int number = 0;; ++number) {
    const auto section = streams.find(fmt::format("BodyText/Section{}", number));
    if (section == streams.end()) break;
    read.text += section_text(section->second);
  }
  for (const auto& [name, bytes] : streams) {
    if (name.starts_with("BinData/") && name.ends_with(".OLE")) read.partly_unread = kEmbeddedFiles;
  }
  return read;
}

}  // namespace sitekeep::content
