#include "storage/writer/filler.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <memory>
#include <utility>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"

namespace sitekeep::storage {
namespace {

std::string filler_member(const Extent& extent) {
  const auto record = fmt::format(
      "WARC/1.1\r\nWARC-Type: metadata\r\nWARC-Record-ID: <urn:erased:{}>\r\nWARC-Date: "
      "1970-01-01T00:00:00Z\r\n{}: true\r\n"
      "WARC-Block-Digest: sha256:{}\r\nContent-Length: 0\r\n\r\n\r\n\r\n",
      extent.offset, kErasedField, sha256_hex(""));
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> gzip{
      libdeflate_alloc_compressor(6), &libdeflate_free_compressor};
  std::string member(2 * record.size(), '\0');
  member.resize(libdeflate_gzip_compress(gzip.get(), record.data(), record.size(), member.data(),
                                         member.size()));
  return member;
}

/// The gzip member grows to its length by empty stored blocks of five bytes, and by a comment of up
/// to five (RFC 1951 and 1952).
void write_filler(const Extent& extent, const ByteSink& sink) {
  constexpr std::size_t kHeaderBytes = 10;
  constexpr char kHasComment = 16;
  constexpr std::string_view kEmptyBlock{"\0\0\0\xFF\xFF", 5};
  auto member = filler_member(extent);
  if (member.size() >= extent.length)
    throw StorageError{"a WARC", "a record is too short to be replaced"};
  const auto room = extent.length - member.size() - 1;
  member[3] = kHasComment;
  sink(member.substr(0, kHeaderBytes).append(room % kEmptyBlock.size(), ' ') + '\0');
  std::string blocks;
  for (auto left = room / kEmptyBlock.size(); left > 0; --left) {
    if (blocks.append(kEmptyBlock).size() > 1'000'000) sink(std::exchange(blocks, {}));
  }
  sink(blocks + member.substr(kHeaderBytes));
}

}  // namespace

void fill_extents(const std::filesystem::path& warc, const std::vector<Extent>& extents) {
  auto file = File::open_to_overwrite(warc);
  for (const auto& extent : extents) {
    write_filler(extent, [&, at = extent.offset](std::string_view piece) mutable {
      file.write_at(at, piece);
      at += piece.size();
    });
  }
}

std::string digest_once_filled(const std::filesystem::path& warc,
                               const std::vector<Extent>& extents) {
  const auto file = File::open_to_read(warc);
  Hasher hasher;
  const ByteSink take = [&](std::string_view piece) { hasher.update(piece); };
  std::uint64_t at = 0;
  for (const auto& extent : extents) {
    file.read_range(at, extent.offset - at, take);
    write_filler(extent, take);
    at = extent.offset + extent.length;
  }
  file.read_range(at, file.size() - at, take);
  return hasher.hex();
}

}  // namespace sitekeep::storage
