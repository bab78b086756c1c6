#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace sitekeep {

/// Receives a stream of bytes, piece by piece. A piece is valid only during the call.
using ByteSink = std::function<void(std::string_view)>;

/// Owns a file descriptor. There is no buffer. Every failure throws StorageError.
class File {
 public:
  [[nodiscard]] static File open_to_read(const std::filesystem::path& path);
  /// Creates the file, for reading and writing. Fails if it exists.
  [[nodiscard]] static File create(const std::filesystem::path& path);
  [[nodiscard]] static File open_to_overwrite(const std::filesystem::path& path);
  /// Opens the file for reading and writing at its end, creating it if need be.
  [[nodiscard]] static File open_to_append(const std::filesystem::path& path);

  /// A nameless file in memory.
  [[nodiscard]] static File in_memory();
  /// Two ends that are connected to each other.
  [[nodiscard]] static std::pair<File, File> socket_pair();

  /// Takes over an open descriptor.
  explicit File(int descriptor) : descriptor_{descriptor} {}
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  void write(std::string_view bytes);
  /// Not for a file that is open to append.
  void write_at(std::uint64_t offset, std::string_view bytes);
  /// Fills `buffer` from `offset`. Returns less than `size` only at the end of the file.
  [[nodiscard]] std::size_t read_at(std::uint64_t offset, char* buffer, std::size_t size) const;
  /// Sends the whole file to `sink`.
  void read_all(const ByteSink& sink) const;
  /// The same for a part of it. Throws DamageError if the file ends before.
  void read_range(std::uint64_t offset, std::uint64_t length, const ByteSink& sink) const;
  void truncate(std::uint64_t size);
  /// Makes the bytes written so far survive power loss.
  void sync();

  /// Takes an exclusive fcntl lock, which lasts as long as this object and also excludes other
  /// File objects in this process. Returns false if someone else holds it.
  [[nodiscard]] bool try_lock();
  /// The same for a lock that several may share, and that only an exclusive one excludes.
  [[nodiscard]] bool try_lock_shared();

  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  File(std::filesystem::path path, int flags);
  [[nodiscard]] bool try_lock_as(short type);

  std::filesystem::path path_;
  int descriptor_ = -1;
};

[[nodiscard]] std::string read_file(const std::filesystem::path& path);

/// Calls `visit` with each line of the file, without its "\n". Memory use is one line.
void read_lines(const std::filesystem::path& path,
                const std::function<void(std::string_view)>& visit);

/// Whether the path is relative, uses only "/" as separator, and has no empty, "." or ".." part.
[[nodiscard]] bool stays_inside(std::string_view path);

/// A digest of a regular file's size, inode and change time, which no write leaves as it was. 0 for
/// anything else.
[[nodiscard]] std::uint64_t stamp_of(const std::filesystem::path& path);

void make_folders(const std::filesystem::path& path);

/// Makes the folder's entries survive power loss.
void sync_folder(const std::filesystem::path& path);

/// Makes everything written to the file system that holds `path` survive power loss.
void sync_file_system(const std::filesystem::path& path);

/// Renames, replacing whatever is at `to`.
void rename_over(const std::filesystem::path& from, const std::filesystem::path& to);

/// Renames, unless `to` exists: then it returns false and changes nothing.
[[nodiscard]] bool rename_if_free(const std::filesystem::path& from,
                                  const std::filesystem::path& to);

/// Writes a file through a buffer under a temporary name; commit() gives it its name, durably.
/// A reader never sees it half written. Without commit(), the temporary file is removed.
class AtomicFile {
 public:
  /// `temporary` must be on the file system of `path`, and is replaced if it exists.
  AtomicFile(std::filesystem::path path, const std::filesystem::path& temporary);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  std::filesystem::path path_;
  File file_;
  std::string buffer_;
  bool committed_ = false;
};

}  // namespace sitekeep
