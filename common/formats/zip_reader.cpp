#include <fmt/format.h>
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>

#include "common/formats/file_set.hpp"
#include "common/formats/zip_directory.hpp"
#include "common/formats/zip_format.hpp"

namespace sitekeep {
namespace {

[[noreturn]] void throw_damaged_entry(std::string_view cause) {
  throw BadMember{Problem::Kind::changed, fmt::format("is damaged in the ZIP: {}", cause)};
}

[[noreturn]] void throw_oversized_entry(std::uint64_t declared) {
  throw BadMember{Problem::Kind::unsafe,
                  fmt::format("is larger than the {} bytes that the ZIP declares", declared)};
}

/// An entry's bytes as they lie in the ZIP.
class RawEntry {
 public:
  RawEntry(const File& zip, const ZipPlace& place) : zip_{zip}, place_{place} {
    if (place.encrypted || (place.method != kZipStored && place.method != kZipDeflated)) {
      throw BadMember{Problem::Kind::malformed,
                      "is encrypted, or neither stored nor deflated; unpack the ZIP and verify "
                      "the folder"};
    }
    if (place.offset == 0) throw_damaged_entry("its own header is missing");
  }

  /// Up to kWholeEntryBytes, valid until the next call; empty at the end.
  std::string_view next() {
    buffer_.resize(std::min<std::uint64_t>(place_.packed_size - taken_, kWholeEntryBytes));
    if (zip_.read_at(place_.offset + taken_, buffer_.data(), buffer_.size()) < buffer_.size()) {
      throw_damaged_entry("it is cut short");
    }
    taken_ += buffer_.size();
    return buffer_;
  }

 private:
  const File& zip_;
  const ZipPlace& place_;
  std::string buffer_;
  std::uint64_t taken_ = 0;
};

void inflate_whole_entry(RawEntry& entry, std::size_t declared, const ByteSink& sink) {
  thread_local const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)>
      inflater{libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
  if (!inflater) throw std::bad_alloc{};
  const auto packed = entry.next();
  const auto bytes = std::make_unique_for_overwrite<char[]>(declared);  // NOLINT(*-c-arrays)
  std::size_t size = 0;
  const auto result = libdeflate_deflate_decompress(inflater.get(), packed.data(), packed.size(),
                                                    bytes.get(), declared, &size);
  if (result == LIBDEFLATE_INSUFFICIENT_SPACE) throw_oversized_entry(declared);
  if (result != LIBDEFLATE_SUCCESS) throw_damaged_entry("its compressed data cannot be unpacked");
  sink({bytes.get(), size});
}

void inflate_streamed_entry(RawEntry& entry, const ByteSink& sink) {
  z_stream stream{};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc{};
  const std::unique_ptr<z_stream, int (*)(z_stream*)> end{&stream, inflateEnd};
  std::string bytes(std::size_t{256} << 10U, '\0');
  for (int status = Z_OK; status != Z_STREAM_END;) {
    if (stream.avail_in == 0) {
      const auto packed = entry.next();
      stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
      stream.avail_in = static_cast<uInt>(packed.size());
    }
    stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
    stream.avail_out = static_cast<uInt>(bytes.size());
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END)
      throw_damaged_entry("its compressed data cannot be unpacked");
    sink({bytes.data(), bytes.size() - stream.avail_out});
  }
}

class ZipReader : public FileSet {
 public:
  explicit ZipReader(const std::filesystem::path& path) : zip_{File::open_to_read(path)} {
    auto directory = read_zip_directory(zip_);
    places_ = std::move(directory.places);
    if (!directory.consistent) {
      flaw_ =
          "has entries whose own headers disagree with its directory, so two programs may "
          "unpack different files from it";
    }
  }

  void each_member(const Visit& visit) const override { each_zip_member(zip_, places_, visit); }

  [[nodiscard]] Member member(std::size_t index) const override {
    Member found;
    each_zip_member(zip_, {&places_.at(index), 1},
                    [&](std::size_t, const Member& each) { found = each; });
    return found;
  }

  [[nodiscard]] std::uint64_t size_of(std::size_t index) const override {
    return places_.at(index).size;
  }

  void read(std::size_t index, const ByteSink& sink) const override {
    read_zip_entry(zip_, places_.at(index), sink);
  }

 private:
  File zip_;
  std::vector<ZipPlace> places_;
};

}  // namespace

void read_zip_entry(const File& zip, const ZipPlace& place, const ByteSink& sink) {
  const auto declared = place.size;
  RawEntry entry{zip, place};
  std::uint64_t size = 0;
  std::uint32_t crc = 0;
  const ByteSink checked = [&](std::string_view piece) {
    size += piece.size();
    if (size > declared) throw_oversized_entry(declared);
    if (piece.empty()) return;
    crc = libdeflate_crc32(crc, piece.data(), piece.size());
    sink(piece);
  };
  if (place.method == kZipStored || place.packed_size == 0) {
    for (auto piece = entry.next(); !piece.empty(); piece = entry.next()) checked(piece);
  } else if (std::max(declared, place.packed_size) <= kWholeEntryBytes) {
    inflate_whole_entry(entry, declared, checked);
  } else {
    inflate_streamed_entry(entry, checked);
  }
  if (size != declared) throw_damaged_entry("it is shorter than declared");
  if (crc != place.crc) throw_damaged_entry("its CRC does not match");
}

std::unique_ptr<FileSet> open_zip(const std::filesystem::path& path) {
  return std::make_unique<ZipReader>(path);
}

}  // namespace sitekeep
