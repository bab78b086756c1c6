#include "common/content/documents/hwp_file.hpp"

#include <fmt/format.h>
#include <libolecf.h>
#include <zlib.h>

#include <array>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "common/base/digest.hpp"
#include "common/web/text/encoding.hpp"

namespace sitekeep::content {
namespace {

void require_sound(bool sound) {
  if (!sound) throw Unreadable{ReaderExit::broken};
}

class OleFile {
 public:
  using Item = std::shared_ptr<libolecf_item_t>;

  explicit OleFile(const char* path) {
    libolecf_file_t* file = nullptr;
    require_sound(libolecf_file_initialize(&file, nullptr) == 1);
    file_.reset(file, [](libolecf_file_t* owned) { libolecf_file_free(&owned, nullptr); });
    require_sound(libolecf_file_open(file, path, LIBOLECF_OPEN_READ, nullptr) == 1);
  }

  /// Null if there is none. The parts of `path` are separated by backslashes.
  [[nodiscard]] Item find(const std::string& path) const {
    libolecf_item_t* item = nullptr;
    libolecf_file_get_item_by_utf8_path(file_.get(),
                                        reinterpret_cast<const std::uint8_t*>(path.c_str()),
                                        path.size(), &item, nullptr);
    return own(item);
  }

  [[nodiscard]] std::vector<std::string> streams_in(const std::string& path) const {
    int count = 0;
    const auto folder = find(path);
    if (folder) libolecf_item_get_number_of_sub_items(folder.get(), &count, nullptr);
    std::vector<std::string> streams;
    for (int index = 0; index < count; ++index) {
      libolecf_item_t* item = nullptr;
      require_sound(libolecf_item_get_sub_item(folder.get(), index, &item, nullptr) == 1);
      streams.push_back(read(own(item)));
    }
    return streams;
  }

  [[nodiscard]] static std::string read(const Item& item) {
    std::uint32_t size = 0;
    require_sound(libolecf_item_get_size(item.get(), &size, nullptr) == 1);
    std::string bytes(size, '\0');
    require_sound(size == 0 || libolecf_stream_read_buffer(
                                   item.get(), reinterpret_cast<std::uint8_t*>(bytes.data()), size,
                                   nullptr) == size);
    return bytes;
  }

 private:
  static Item own(libolecf_item_t* item) {
    return {item, [](libolecf_item_t* owned) { libolecf_item_free(&owned, nullptr); }};
  }

  std::shared_ptr<libolecf_file_t> file_;
};

std::string inflated(std::string packed) {
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size())};
  require_sound(inflateInit2(&stream, -MAX_WBITS) == Z_OK);
  const std::unique_ptr<z_stream, int (*)(z_stream*)> end{&stream, inflateEnd};
  std::string bytes;
  std::array<char, 65536> piece{};
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    require_sound(status == Z_OK || status == Z_STREAM_END);
    bytes.append(piece.data(), piece.size() - stream.avail_out);
  }
  return bytes;
}

std::string_view take_bytes(std::string_view& bytes, std::size_t size) {
  require_sound(size <= bytes.size());
  return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

/// Little-endian.
std::uint32_t take_number(std::string_view& bytes, std::size_t size) {
  std::uint32_t number = 0;
  for (unsigned shift = 0; const unsigned char byte : take_bytes(bytes, size))
    number |= std::uint32_t{byte} << std::exchange(shift, shift + 8);
  return number;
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

std::string section_text(std::string_view section) {
  constexpr std::uint32_t kParagraphText = 67;
  constexpr std::uint32_t kLongRecord = 0xFFF;
  std::string text;
  while (!section.empty()) {
    const auto head = take_number(section, 4);  // 10 bits of tag, 10 of level, 12 of size.
    const auto size = head >> 20U == kLongRecord ? take_number(section, 4) : head >> 20U;
    const auto record = take_bytes(section, size);
    if ((head & 0x3FFU) == kParagraphText) text += paragraph_text(record);
  }
  return text;
}

}  // namespace

std::string read_hwp_file(const char* path, Part part) {
  constexpr std::size_t kFlags = 36;
  constexpr unsigned kCompressed = 1;
  constexpr unsigned kPasswordOrDistribution = 6;
  const OleFile file{path};
  if (file.find("EncryptedPackage")) throw Unreadable{ReaderExit::encrypted};  // docx and its kin.
  const auto header_stream = file.find("FileHeader");
  const auto header = header_stream ? OleFile::read(header_stream) : "";
  if (!header.starts_with("HWP Document File")) throw Unreadable{ReaderExit::other_format};
  const auto flags = static_cast<unsigned char>(header.at(kFlags));
  if ((flags & kPasswordOrDistribution) != 0) throw Unreadable{ReaderExit::encrypted};

  if (part == Part::rest) {
    std::set<std::string> pictures;
    for (const auto& bytes : file.streams_in("BinData")) pictures.insert(sha256_hex(bytes));
    return fmt::to_string(fmt::join(pictures, "\n"));
  }
  std::string text;
  for (int number = 0; const auto section = file.find(fmt::format("BodyText\\Section{}", number));
       ++number) {
    const auto bytes = OleFile::read(section);
    text += section_text((flags & kCompressed) != 0 ? inflated(bytes) : bytes);
  }
  return text;
}

}  // namespace sitekeep::content
