#include "storage/zip_writer.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <exception>

#include "storage/error.hpp"
#include "storage/zip_handle.hpp"

namespace sitekeep::storage {
namespace {

/// A zip_source_callback that hands each command to a `Handler`. An exception must not cross
/// libzip, so it waits in the handler's `failure`.
template <typename Handler>
zip_int64_t zip_callback(void* state, void* data, zip_uint64_t size, zip_source_cmd_t command) {
  if (command == ZIP_SOURCE_FREE) return 0;
  if (command == ZIP_SOURCE_ERROR) {
    zip_error_t error;
    zip_error_init_with_code(&error, ZIP_ER_INTERNAL);
    return zip_error_to_data(&error, data, size);
  }
  auto& handler = *static_cast<Handler*>(state);
  try {
    return handler.handle(command, data, size);
  } catch (...) {
    *handler.failure = std::current_exception();
    return -1;
  }
}

/// Gives libzip one entry's data, packed already.
struct SpooledEntry {
  const ZipWriter::Entry* entry;
  const Spool* spool;
  std::exception_ptr* failure;
  std::size_t next_extent = 0;
  std::string extent;
  std::size_t position = 0;

  zip_int64_t handle(zip_source_cmd_t command, void* data, std::size_t size) {
    if (command == ZIP_SOURCE_SUPPORTS) return ZIP_SOURCE_SUPPORTS_READABLE;
    if (command == ZIP_SOURCE_READ) return read(static_cast<char*>(data), size);
    if (command == ZIP_SOURCE_CLOSE) std::string{}.swap(extent);
    if (command != ZIP_SOURCE_STAT) return 0;
    auto& stat = *static_cast<zip_stat_t*>(data);
    stat.valid = ZIP_STAT_SIZE | ZIP_STAT_COMP_SIZE | ZIP_STAT_CRC | ZIP_STAT_COMP_METHOD;
    stat.size = entry->facts.size;
    stat.comp_size = entry->facts.packed_size;
    stat.crc = entry->facts.crc;
    stat.comp_method = entry->facts.deflated ? ZIP_CM_DEFLATE : ZIP_CM_STORE;
    return sizeof stat;
  }

  zip_int64_t read(char* buffer, std::size_t size) {
    if (position == extent.size() && next_extent < entry->extents.size()) {
      const auto [offset, length] = entry->extents[next_extent++];
      extent = spool->read(offset, length);
      position = 0;
    }
    const auto count = extent.copy(buffer, size, position);
    position += count;
    return static_cast<zip_int64_t>(count);
  }
};

/// Takes libzip's output. Left to itself, libzip would write a file of its own and rename it.
struct ZipTarget {
  File* file;
  const Advance* advance;
  std::exception_ptr* failure;
  std::uint64_t position = 0;
  std::uint64_t end = 0;
  std::uint64_t buffer_start = 0;
  std::string buffer;

  zip_int64_t handle(zip_source_cmd_t command, void* data, std::size_t size) {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
      case ZIP_SOURCE_STAT:
        return sizeof(zip_stat_t);
      case ZIP_SOURCE_TELL_WRITE:
        return static_cast<zip_int64_t>(position);
      case ZIP_SOURCE_SEEK_WRITE: {
        const auto offset = zip_source_seek_compute_offset(position, end, data, size, nullptr);
        position = static_cast<std::uint64_t>(offset);
        return offset < 0 ? -1 : 0;
      }
      case ZIP_SOURCE_WRITE:
        write({static_cast<const char*>(data), size});
        return static_cast<zip_int64_t>(size);
      case ZIP_SOURCE_COMMIT_WRITE:
        flush();
        return 0;
      default:
        return 0;
    }
  }

  /// libzip goes back over each entry's header, which is mostly still in the buffer.
  void write(std::string_view bytes) {
    if (position < buffer_start || position > buffer_start + buffer.size() ||
        buffer.size() > kWholeEntryBytes) {
      flush();
    }
    buffer.replace(position - buffer_start, bytes.size(), bytes);
    position += bytes.size();
    end = std::max(end, position);
  }

  void flush() {
    if (lseek(file->descriptor(), static_cast<off_t>(buffer_start), SEEK_SET) < 0) {
      throw_errno(file->path(), "seek");
    }
    file->write(buffer);
    (*advance)(buffer.size());
    buffer.clear();
    buffer_start = position;
  }
};

/// ZIP's own dates have no zone. Ours are in UTC, so that they do not depend on the machine.
int set_entry_time(zip_t* zip, zip_uint64_t index, Timestamp time) {
  const auto seconds = std::chrono::system_clock::to_time_t(time);
  std::tm utc{};
  if (gmtime_r(&seconds, &utc) == nullptr) return -1;
  const int date = (std::max(utc.tm_year - 80, 0) << 9) | ((utc.tm_mon + 1) << 5) | utc.tm_mday;
  const int clock = (utc.tm_hour << 11) | (utc.tm_min << 5) | (utc.tm_sec / 2);
  return zip_file_set_dostime(zip, index, static_cast<zip_uint16_t>(clock),
                              static_cast<zip_uint16_t>(date), 0);
}

bool add_spooled_entry(zip_t* zip, SpooledEntry& spooled, Timestamp time) {
  auto* source = zip_source_function(zip, zip_callback<SpooledEntry>, &spooled);
  const auto added = zip_file_add(zip, spooled.entry->name.c_str(), source, ZIP_FL_ENC_UTF_8);
  if (added < 0) {
    zip_source_free(source);
    return false;
  }
  const auto index = static_cast<zip_uint64_t>(added);
  constexpr zip_uint32_t kMode = S_IFREG | 0644U;
  return set_entry_time(zip, index, time) == 0 &&
         zip_file_set_external_attributes(zip, index, 0, ZIP_OPSYS_UNIX, kMode << 16U) == 0 &&
         (spooled.entry->facts.deflated ||
          zip_set_file_compression(zip, index, ZIP_CM_STORE, 0) == 0);
}

}  // namespace

std::uint64_t ZipWriter::add(std::string name, const ByteSource& source, ZipMethod method) {
  Entry entry{std::move(name)};
  entry.facts = encode_zip_entry(
      source,
      [&](std::string_view packed) {
        const std::scoped_lock lock{mutex_};
        entry.extents.push_back({spool_.size(), packed.size()});
        spool_.append(packed);
      },
      method);
  const std::scoped_lock lock{mutex_};
  return entries_.emplace_back(std::move(entry)).facts.size;
}

void ZipWriter::write(File& target, Timestamp time, const Advance& advance) {
  std::ranges::sort(entries_, {}, &Entry::name);
  std::exception_ptr failure;
  ZipTarget output{&target, &advance, &failure};
  std::vector<SpooledEntry> inputs;
  inputs.reserve(entries_.size());  // libzip keeps their addresses.

  auto* source = zip_source_function_create(zip_callback<ZipTarget>, &output, nullptr);
  ZipHandle zip{zip_open_from_source(source, ZIP_CREATE | ZIP_TRUNCATE, nullptr)};
  if (!zip) {
    zip_source_free(source);
    throw StorageError{target.path(), "cannot start a ZIP"};
  }
  for (const auto& entry : entries_) {
    inputs.push_back({&entry, &spool_, &failure});
    if (!add_spooled_entry(zip.get(), inputs.back(), time)) {
      throw StorageError{target.path(),
                         "cannot add " + entry.name + ": " + zip_strerror(zip.get())};
    }
  }
  if (zip_close(zip.get()) != 0) {
    if (failure) std::rethrow_exception(failure);
    throw StorageError{target.path(), zip_strerror(zip.get())};
  }
  std::ignore = zip.release();  // zip_close has freed it.
}

}  // namespace sitekeep::storage
