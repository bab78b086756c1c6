#include "common/formats/zip_writer.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <zip.h>

#include <algorithm>
#include <cstring>
#include <ctime>
#include <deque>
#include <exception>
#include <memory>
#include <tuple>
#include <type_traits>

#include "common/base/error.hpp"
#include "common/formats/zip_format.hpp"

namespace sitekeep {
namespace {

/// libzip writes local time. This one reads as `time` in UTC, whatever the machine's zone.
std::time_t as_local_time(Timestamp time) {
  constexpr std::time_t kYear1980 = 315'532'800;  // A ZIP knows nothing earlier.
  const auto seconds = std::max(std::chrono::system_clock::to_time_t(time), kYear1980);
  std::tm fields{};
  if (gmtime_r(&seconds, &fields) == nullptr)
    throw std::invalid_argument{"this date cannot be stored in a ZIP"};
  fields.tm_isdst = -1;
  return std::mktime(&fields);
}

struct FreeSource {
  void operator()(zip_source_t* source) const noexcept { zip_source_free(source); }
};

/// One run of libzip, which reads the entries from a spool and writes to a file of ours.
class ZipAssembly {
 public:
  ZipAssembly(const Spool& spool, const std::map<std::uint64_t, SpoolExtents>& scattered,
              File& target, Timestamp time, const Progress& progress)
      : spool_{spool},
        scattered_{scattered},
        target_{target},
        time_{as_local_time(time)},
        progress_{progress} {}

  void write(SortedSpool& entries) {
    SourceHandle file{
        zip_source_function_create(call<&ZipAssembly::serve_file>, &file_source_, nullptr)};
    zip_.reset(file ? zip_open_from_source(file.get(), ZIP_CREATE | ZIP_TRUNCATE, nullptr)
                    : nullptr);
    if (!zip_) throw std::bad_alloc{};
    std::ignore = file.release();
    entries.visit([&](std::string_view name, std::string_view bytes) {
      PackedEntry entry;
      std::memcpy(&entry, bytes.data(), sizeof entry);
      add(std::string{name}, entry);
    });
    check(zip_close(zip_.get()) == 0);
    std::ignore = zip_.release();
  }

 private:
  using SourceHandle = std::unique_ptr<zip_source_t, FreeSource>;

  struct Source {
    ZipAssembly& assembly;
    PackedEntry entry;
  };

  /// Keeps an exception from crossing libzip's frames.
  template <auto kServe>
  static zip_int64_t call(void* state, void* data, zip_uint64_t size,
                          zip_source_cmd_t command) noexcept {
    auto& source = *static_cast<Source*>(state);
    try {
      if (command != ZIP_SOURCE_ERROR)
        return (source.assembly.*kServe)(source.entry, data, size, command);
      zip_error_t error{.zip_err = ZIP_ER_WRITE};
      return zip_error_to_data(&error, data, size);
    } catch (...) {
      source.assembly.failure_ = std::current_exception();
      return -1;
    }
  }

  void check(bool succeeded) const {
    if (failure_) std::rethrow_exception(failure_);
    if (!succeeded) throw StorageError{target_.path(), zip_strerror(zip_.get())};
  }

  void add(const std::string& name, const PackedEntry& entry) {
    if (name.size() > 0xFFFF) throw StorageError{name, "is too long for a name in a ZIP"};
    SourceHandle source{zip_source_function(zip_.get(), call<&ZipAssembly::serve_entry>,
                                            &sources_.emplace_back(Source{*this, entry}))};
    const auto index =
        source ? zip_file_add(zip_.get(), name.c_str(), source.get(), ZIP_FL_ENC_UTF_8) : -1;
    if (index < 0 && zip_error_code_zip(zip_get_error(zip_.get())) == ZIP_ER_EXISTS) {
      throw StorageError{name, "would be in the ZIP twice"};
    }
    check(index >= 0);
    std::ignore = source.release();
    check(zip_file_set_external_attributes(zip_.get(), index, 0, ZIP_OPSYS_UNIX,
                                           (S_IFREG | 0644U) << 16U) == 0);
    if (!entry.facts.deflated)
      check(zip_set_file_compression(zip_.get(), index, ZIP_CM_STORE, 0) == 0);
  }

  void open(const PackedEntry& entry) {
    next_extent_ = 0;
    extents_.clear();
    const auto size = entry.facts.packed_size;
    if (size > 0 && entry.file == nullptr && scattered_.contains(entry.offset)) {
      extents_ = scattered_.at(entry.offset);
      return;
    }
    for (std::uint64_t done = 0; done < size; done += kWholeEntryBytes)
      extents_.emplace_back(entry.offset + done,
                            std::min<std::uint64_t>(size - done, kWholeEntryBytes));
  }

  /// Data that is said to be deflated already is copied as it is.
  zip_int64_t serve_entry(const PackedEntry& entry, void* data, zip_uint64_t size,
                          zip_source_cmd_t command) {
    if (command == ZIP_SOURCE_SUPPORTS) return ZIP_SOURCE_SUPPORTS_READABLE;
    if (command == ZIP_SOURCE_OPEN) open(entry);
    if (command == ZIP_SOURCE_STAT) {
      const auto& facts = entry.facts;
      *static_cast<zip_stat_t*>(data) = {
          .valid = ZIP_STAT_SIZE | ZIP_STAT_COMP_SIZE | ZIP_STAT_MTIME | ZIP_STAT_CRC |
                   ZIP_STAT_COMP_METHOD,
          .size = facts.size,
          .comp_size = facts.packed_size,
          .mtime = time_,
          .crc = facts.crc,
          .comp_method = static_cast<zip_uint16_t>(facts.deflated ? ZIP_CM_DEFLATE : ZIP_CM_STORE)};
    }
    if (command != ZIP_SOURCE_READ) return 0;
    if (unread_.empty() && next_extent_ < extents_.size()) {
      const auto [offset, length] = extents_[next_extent_++];
      extent_ = entry.file == nullptr ? spool_.read(offset, length) : "";
      if (entry.file != nullptr)
        entry.file->read_range(offset, length, [&](std::string_view piece) { extent_ += piece; });
      unread_ = extent_;
    }
    const auto count = unread_.copy(static_cast<char*>(data), size);
    unread_.remove_prefix(count);
    return static_cast<zip_int64_t>(count);
  }

  zip_int64_t serve_file(const PackedEntry&, void* data, zip_uint64_t size,
                         zip_source_cmd_t command) {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
      case ZIP_SOURCE_WRITE:
        put({static_cast<const char*>(data), size});
        return static_cast<zip_int64_t>(size);
      case ZIP_SOURCE_TELL_WRITE:
        return static_cast<zip_int64_t>(position_);
      case ZIP_SOURCE_SEEK_WRITE:
        position_ =
            zip_source_seek_compute_offset(position_, written_ + held_.size(), data, size, nullptr);
        return 0;
      case ZIP_SOURCE_COMMIT_WRITE:
        flush();
        return 0;
      default:
        return 0;
    }
  }

  /// After an entry's data, libzip goes back and writes its header again.
  void put(std::string_view bytes) {
    const auto behind = bytes.substr(0, written_ - std::min(position_, written_));
    if (!behind.empty()) target_.write_at(position_, behind);
    if (const auto rest = bytes.substr(behind.size()); !rest.empty()) {
      held_.replace(position_ + behind.size() - written_, rest.size(), rest);
    }
    position_ += bytes.size();
    if (held_.size() >= std::size_t{1} << 20U) flush();
  }

  void flush() {
    target_.write_at(written_, held_);
    written_ += held_.size();
    held_.clear();
    // Only a hint: the disk can start now on what the caller's sync will wait for.
    ::sync_file_range(target_.descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
    progress_.advance();
  }

  const Spool& spool_;
  const std::map<std::uint64_t, SpoolExtents>& scattered_;
  File& target_;
  std::time_t time_;
  const Progress& progress_;
  std::exception_ptr failure_;
  Source file_source_{*this};
  std::deque<Source> sources_;

  SpoolExtents extents_;  ///< Of the entry that is being read.
  std::size_t next_extent_ = 0;
  std::string extent_;
  std::string_view unread_;

  std::uint64_t position_ = 0;
  std::uint64_t written_ = 0;
  std::string held_;  ///< What follows the `written_` bytes.
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip_{nullptr, zip_discard};
};

}  // namespace

std::uint64_t ZipWriter::add(std::string name, const ByteSource& source, ZipMethod method) {
  SpoolExtents extents;
  const auto keep = [&](std::string_view packed) {
    const std::scoped_lock lock{mutex_};
    extents.emplace_back(spool_.size(), packed.size());
    spool_.append(packed);
  };
  PackedEntry entry{encode_zip_entry(source, keep, method)};
  if (!extents.empty()) entry.offset = extents.front().first;
  if (extents.size() > 1) {
    const std::scoped_lock lock{mutex_};
    scattered_.emplace(entry.offset, std::move(extents));
  }
  list(std::move(name), entry);
  return entry.facts.size;
}

void ZipWriter::add_packed(std::string name, const File& zip, const ZipPlace& place) {
  list(std::move(name), {{place.size, place.packed_size, place.crc, place.method == kZipDeflated},
                         place.offset,
                         &zip});
}

void ZipWriter::list(std::string name, const PackedEntry& entry) {
  static_assert(std::is_trivially_copyable_v<PackedEntry>);
  entries_.add(std::move(name), {reinterpret_cast<const char*>(&entry), sizeof entry});
}

void ZipWriter::write(File& target, Timestamp time, const Progress& progress) {
  ZipAssembly{spool_, scattered_, target, time, progress}.write(entries_);
}

}  // namespace sitekeep
