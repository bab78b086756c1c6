#include "storage/derived/checked_pages.hpp"

#include <libdeflate.h>
#include <sqlite3.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <new>

// A layer over SQLite's own file system, as https://sqlite.org/vfs.html describes.

namespace sitekeep::storage {
namespace {

constexpr int kPageBytes = 4096;
constexpr int kCrcBytes = sizeof(std::uint32_t);
constexpr int kHeaderBytes = 100;
using Page = std::array<char, kPageBytes>;

/// It lies behind SQLite's own part of an open file, whose `pMethods` points to it.
struct Methods {
  sqlite3_io_methods ours;
  const sqlite3_io_methods* plain;
};

const sqlite3_io_methods& plain_methods(const sqlite3_file* file) {
  return *reinterpret_cast<const Methods*>(file->pMethods)->plain;
}

/// It covers the page's number too.
std::uint32_t page_crc(const Page& page, sqlite3_int64 offset) {
  return libdeflate_crc32(static_cast<std::uint32_t>(offset / kPageBytes), page.data(),
                          kPageBytes - kCrcBytes);
}

int read_checked(sqlite3_file* file, void* bytes, int size, sqlite3_int64 offset) {
  // The header is read without a lock, and then again with the first page.
  if (offset + size <= kHeaderBytes) return plain_methods(file).xRead(file, bytes, size, offset);
  const auto within = offset % kPageBytes;
  if (within + size > kPageBytes) return SQLITE_CORRUPT;
  Page page{};
  const int status = plain_methods(file).xRead(file, page.data(), kPageBytes, offset - within);
  if (status != SQLITE_OK && status != SQLITE_IOERR_SHORT_READ) return status;
  std::memcpy(bytes, page.data() + within, static_cast<std::size_t>(size));
  const auto crc = page_crc(page, offset);
  const bool fits = std::memcmp(&page[kPageBytes - kCrcBytes], &crc, kCrcBytes) == 0;
  return fits ? SQLITE_OK : SQLITE_CORRUPT;
}

int write_checked(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
  if (size != kPageBytes || offset % kPageBytes != 0) return SQLITE_CORRUPT;
  Page page{};
  std::memcpy(page.data(), bytes, kPageBytes);
  const auto crc = page_crc(page, offset);
  std::memcpy(&page[kPageBytes - kCrcBytes], &crc, kCrcBytes);
  return plain_methods(file).xWrite(file, page.data(), kPageBytes, offset);
}

/// Or else it would take the journal of the file that has its name now.
int lock_unless_moved(sqlite3_file* file, int level) {
  int has_moved = 0;
  if (level <= SQLITE_LOCK_RESERVED)
    plain_methods(file).xFileControl(file, SQLITE_FCNTL_HAS_MOVED, &has_moved);
  return has_moved != 0 ? SQLITE_IOERR_LOCK : plain_methods(file).xLock(file, level);
}

int open_checked(sqlite3_vfs* /*ours*/, const char* name, sqlite3_file* file, int flags,
                 int* granted) {
  auto* const plain = sqlite3_vfs_find(nullptr);
  const int status = plain->xOpen(plain, name, file, flags, granted);
  if (status != SQLITE_OK || (flags & SQLITE_OPEN_MAIN_DB) == 0) return status;
  auto* const methods = new (reinterpret_cast<char*>(file) + plain->szOsFile)
      Methods{*file->pMethods, file->pMethods};
  methods->ours.iVersion = 1;  // Later versions can map the file, and so read past the check.
  methods->ours.xRead = read_checked;
  methods->ours.xWrite = write_checked;
  methods->ours.xLock = lock_unless_moved;
  file->pMethods = &methods->ours;
  return SQLITE_OK;
}

const char* register_checked_pages() {
  static sqlite3_vfs layer = *sqlite3_vfs_find(nullptr);
  layer.zName = "checked-pages";
  layer.szOsFile += sizeof(Methods);
  layer.xOpen = open_checked;
  sqlite3_vfs_register(&layer, 0);
  return layer.zName;
}

}  // namespace

DatabaseOptions with_checked_pages(DatabaseOptions options) {
  static const char* const kLayer = register_checked_pages();
  options.file_system = kLayer;
  options.reserved_bytes = kCrcBytes;
  return options;
}

}  // namespace sitekeep::storage
