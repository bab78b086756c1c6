#include <fmt/format.h>
#include <libdeflate.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <mutex>

#include "storage/error.hpp"
#include "storage/file_set.hpp"
#include "storage/zip_handle.hpp"

namespace sitekeep::storage {
namespace {

[[noreturn]] void throw_damaged_entry(std::string_view cause) {
  throw BadMember{Problem::Kind::changed, fmt::format("is damaged in the ZIP: {}", cause)};
}

[[noreturn]] void throw_oversized_entry(const zip_stat_t& entry) {
  throw BadMember{Problem::Kind::unsafe,
                  fmt::format("is larger than the {} bytes that the ZIP declares", entry.size)};
}

/// An entry's bytes as they lie in the ZIP. libzip is not thread-safe, so each call to it holds
/// `mutex`; inflating and hashing, which take the time, do not.
class RawEntry {
 public:
  RawEntry(zip_t* zip, std::size_t index, std::mutex& mutex) : mutex_{mutex} {
    const std::scoped_lock lock{mutex_};
    if (zip_stat_index(zip, index, ZIP_FL_ENC_RAW, &stat_) != 0)
      throw_damaged_entry(zip_strerror(zip));
    if (stat_.encryption_method != ZIP_EM_NONE ||
        (stat_.comp_method != ZIP_CM_STORE && stat_.comp_method != ZIP_CM_DEFLATE)) {
      throw BadMember{Problem::Kind::malformed,
                      "is encrypted, or neither stored nor deflated; unpack the ZIP and verify "
                      "the folder"};
    }
    file_ = zip_fopen_index(zip, index, ZIP_FL_COMPRESSED);
    if (!file_) throw_damaged_entry(zip_strerror(zip));
  }
  ~RawEntry() {
    const std::scoped_lock lock{mutex_};
    zip_fclose(file_);
  }
  RawEntry(const RawEntry&) = delete;
  RawEntry& operator=(const RawEntry&) = delete;

  [[nodiscard]] const zip_stat_t& stat() const { return stat_; }

  /// Up to kWholeEntryBytes, valid until the next call; empty at the end.
  std::string_view next() {
    buffer_.resize(std::min<std::uint64_t>(stat_.comp_size - taken_, kWholeEntryBytes));
    if (buffer_.empty()) return {};
    const std::scoped_lock lock{mutex_};
    const auto count = zip_fread(file_, buffer_.data(), buffer_.size());
    if (count < 0) throw_damaged_entry(zip_file_strerror(file_));
    if (static_cast<std::size_t>(count) < buffer_.size()) throw_damaged_entry("it is cut short");
    taken_ += buffer_.size();
    return buffer_;
  }

 private:
  std::mutex& mutex_;
  zip_stat_t stat_{};
  zip_file_t* file_ = nullptr;
  std::string buffer_;
  std::uint64_t taken_ = 0;
};

void inflate_whole_entry(RawEntry& entry, const ByteSink& sink) {
  thread_local const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)>
      inflater{libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
  if (!inflater) throw std::bad_alloc{};
  const auto packed = entry.next();
  const auto bytes =
      std::make_unique_for_overwrite<char[]>(entry.stat().size);  // NOLINT(*-c-arrays)
  std::size_t size = 0;
  const auto result = libdeflate_deflate_decompress(inflater.get(), packed.data(), packed.size(),
                                                    bytes.get(), entry.stat().size, &size);
  if (result == LIBDEFLATE_INSUFFICIENT_SPACE) throw_oversized_entry(entry.stat());
  if (result != LIBDEFLATE_SUCCESS) throw_damaged_entry("it does not inflate");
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
    if (status != Z_OK && status != Z_STREAM_END) throw_damaged_entry("it does not inflate");
    sink({bytes.data(), bytes.size() - stream.avail_out});
  }
}

class ZipReader : public FileSet {
 public:
  explicit ZipReader(const std::filesystem::path& path) {
    int code = 0;
    zip_.reset(zip_open(path.c_str(), ZIP_RDONLY | ZIP_CHECKCONS, &code));
    // Duplicate names fail that check too; they show among the members.
    if (!zip_ && code != ZIP_ER_EXISTS) {
      flaw_ =
          "has entries whose own headers disagree with its directory, so two programs may "
          "unpack different files from it";
    }
    if (!zip_) zip_.reset(zip_open(path.c_str(), ZIP_RDONLY, &code));
    if (!zip_ && (code == ZIP_ER_OPEN || code == ZIP_ER_READ)) throw_errno(path, "read");
    if (!zip_) throw DamageError{path, "is not a ZIP file, or is damaged or cut short"};

    const auto count = static_cast<std::size_t>(zip_get_num_entries(zip_.get(), 0));
    members_.reserve(count);
    for (std::size_t index = 0; index < count; ++index) members_.push_back(describe(index, path));
  }

  void read(std::size_t index, const ByteSink& sink) const override {
    RawEntry entry{zip_.get(), index, mutex_};
    const auto& declared = entry.stat();
    std::uint64_t size = 0;
    std::uint32_t crc = 0;
    const ByteSink checked = [&](std::string_view piece) {
      size += piece.size();
      if (size > declared.size) throw_oversized_entry(declared);
      if (piece.empty()) return;
      crc = libdeflate_crc32(crc, piece.data(), piece.size());
      sink(piece);
    };
    if (declared.comp_method == ZIP_CM_STORE || declared.comp_size == 0) {
      for (auto piece = entry.next(); !piece.empty(); piece = entry.next()) checked(piece);
    } else if (std::max(declared.size, declared.comp_size) <= kWholeEntryBytes) {
      inflate_whole_entry(entry, checked);
    } else {
      inflate_streamed_entry(entry, checked);
    }
    if (size != declared.size) throw_damaged_entry("it is shorter than declared");
    if (crc != declared.crc) throw_damaged_entry("its CRC does not match");
  }

 private:
  Member describe(std::size_t index, const std::filesystem::path& path) const {
    zip_stat_t stat{};
    zip_uint32_t attributes = 0;
    if (zip_stat_index(zip_.get(), index, ZIP_FL_ENC_RAW, &stat) != 0 ||
        zip_file_get_external_attributes(zip_.get(), index, 0, nullptr, &attributes) != 0) {
      throw DamageError{path, zip_strerror(zip_.get())};
    }
    Member member{stat.name, stat.size};
    // Unpackers honour a Unix mode from several kinds of system, so the system is not asked.
    const auto type = (attributes >> 16U) & S_IFMT;
    if (type == S_IFLNK) {
      member.type = Member::Type::link;
    } else if (member.name.ends_with('/') && member.size == 0) {
      member.type = Member::Type::folder;
      member.name.pop_back();
    } else if (type != 0 && type != S_IFREG) {
      member.type = Member::Type::special;
    }
    return member;
  }

  ZipHandle zip_;
  mutable std::mutex mutex_;
};

}  // namespace

std::unique_ptr<FileSet> open_zip(const std::filesystem::path& path) {
  return std::make_unique<ZipReader>(path);
}

}  // namespace sitekeep::storage
