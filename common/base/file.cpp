#include "common/base/file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <utility>

#include "common/base/error.hpp"
#include "common/base/text.hpp"

namespace sitekeep {
namespace {

constexpr std::size_t kFileBufferBytes = std::size_t{256} << 10U;

File create_afresh(const std::filesystem::path& path) {
  ::unlink(path.c_str());
  return File::create(path);
}

}  // namespace

File::File(std::filesystem::path path, int flags)
    : path_{std::move(path)}, descriptor_{::open(path_.c_str(), flags | O_CLOEXEC, 0666)} {
  if (descriptor_ < 0) throw_errno(path_, (flags & O_EXCL) != 0 ? "create" : "open");
}

File File::open_to_read(const std::filesystem::path& path) {
  return {path, O_RDONLY | O_NONBLOCK};  // Opening a pipe would wait for ever.
}
File File::create(const std::filesystem::path& path) { return {path, O_RDWR | O_CREAT | O_EXCL}; }
File File::open_to_append(const std::filesystem::path& path) {
  return {path, O_RDWR | O_CREAT | O_APPEND};
}

File File::open_to_overwrite(const std::filesystem::path& path) { return File{path, O_RDWR}; }

File File::in_memory() {
  const int descriptor = ::memfd_create("sitekeep", MFD_CLOEXEC);
  if (descriptor < 0) throw_errno("memory", "create a file");
  return File{descriptor};
}

std::pair<File, File> File::socket_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw_errno("a child process", "connect");
  return {File{ends[0]}, File{ends[1]}};
}

File::File(File&& other) noexcept
    : path_{std::move(other.path_)}, descriptor_{std::exchange(other.descriptor_, -1)} {}

File& File::operator=(File&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw_errno(path_, "write");
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void File::write_at(std::uint64_t offset, std::string_view bytes) {
  if (::lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) < 0) throw_errno(path_, "write");
  write(bytes);
}

std::size_t File::read_at(std::uint64_t offset, char* buffer, std::size_t size) const {
  std::size_t done = 0;
  while (done < size) {
    const auto count =
        ::pread(descriptor_, buffer + done, size - done, static_cast<off_t>(offset + done));
    if (count == 0) break;
    if (count < 0 && errno == ESPIPE)
      throw DamageError{path_, "is a pipe or a device, but must be a regular file"};
    if (count < 0 && errno != EINTR) throw_errno(path_, "read");
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return done;
}

void File::read_all(const ByteSink& sink) const {
  const auto buffer = std::make_unique_for_overwrite<std::array<char, kFileBufferBytes>>();
  for (std::uint64_t offset = 0;; offset += buffer->size()) {
    const auto count = read_at(offset, buffer->data(), buffer->size());
    if (count > 0) sink({buffer->data(), count});
    if (count < buffer->size()) return;
  }
}

void File::read_range(std::uint64_t offset, std::uint64_t length, const ByteSink& sink) const {
  constexpr std::uint64_t kPieceBytes = 1U << 20U;
  std::string piece;
  for (const auto end = offset + length; offset < end; offset += piece.size()) {
    piece.resize(std::min(end - offset, kPieceBytes));
    if (read_at(offset, piece.data(), piece.size()) != piece.size())
      throw DamageError{path_, "became shorter while it was read"};
    sink(piece);
  }
}

void File::truncate(std::uint64_t size) {
  if (::ftruncate(descriptor_, static_cast<off_t>(size)) != 0) throw_errno(path_, "truncate");
}

void File::sync() {
  if (::fdatasync(descriptor_) != 0) throw_errno(path_, "sync");
}

bool File::try_lock() { return try_lock_as(F_WRLCK); }

bool File::try_lock_shared() { return try_lock_as(F_RDLCK); }

bool File::try_lock_as(short type) {
  struct flock whole{.l_type = type, .l_whence = SEEK_SET};
  if (::fcntl(descriptor_, F_OFD_SETLK, &whole) == 0) return true;
  if (errno != EAGAIN && errno != EACCES) throw_errno(path_, "lock");
  return false;
}

std::uint64_t File::size() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) throw_errno(path_, "read the size");
  return static_cast<std::uint64_t>(status.st_size);
}

std::string read_file(const std::filesystem::path& path) {
  std::string bytes;
  File::open_to_read(path).read_all([&](std::string_view piece) { bytes += piece; });
  return bytes;
}

void read_lines(const std::filesystem::path& path,
                const std::function<void(std::string_view)>& visit) {
  std::string line;
  File::open_to_read(path).read_all([&](std::string_view piece) {
    for (auto end = piece.find('\n'); end != std::string_view::npos; end = piece.find('\n')) {
      visit(line.append(piece.substr(0, end)));
      line.clear();
      piece.remove_prefix(end + 1);
    }
    line += piece;
  });
  if (!line.empty()) visit(line);
}

bool stays_inside(std::string_view path) {
  if (path.find('\\') != std::string_view::npos || path.find('\0') != std::string_view::npos)
    return false;
  for (std::size_t start = 0, end = 0; start <= path.size(); start = end + 1) {
    end = std::min(path.find('/', start), path.size());
    const auto part = path.substr(start, end - start);
    if (part.empty() || part == "." || part == "..") return false;
  }
  return true;
}

std::uint64_t stamp_of(const std::filesystem::path& path) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return 0;
  const std::array<std::int64_t, 4> facts{status.st_size, static_cast<std::int64_t>(status.st_ino),
                                          status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(facts.data()), sizeof facts});
}

void make_folders(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw StorageError{path, "cannot create the folder: " + error.message()};
}

void sync_folder(const std::filesystem::path& path) {
  if (::fsync(File::open_to_read(path).descriptor()) != 0) throw_errno(path, "sync");
}

void sync_file_system(const std::filesystem::path& path) {
  if (::syncfs(File::open_to_read(path).descriptor()) != 0) throw_errno(path, "sync");
}

void rename_over(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (::rename(from.c_str(), to.c_str()) != 0) throw_errno(to, "create");
}

bool rename_if_free(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return true;
  // NFS has no such rename, but there a link is exclusive.
  if (errno == EINVAL && ::link(from.c_str(), to.c_str()) == 0) {
    ::unlink(from.c_str());
    return true;
  }
  if (errno != EEXIST) throw_errno(to, "create");
  return false;
}

AtomicFile::AtomicFile(std::filesystem::path path, const std::filesystem::path& temporary)
    : path_{std::move(path)}, file_{create_afresh(temporary)} {}

AtomicFile::~AtomicFile() {
  if (!committed_) ::unlink(file_.path().c_str());
}

void AtomicFile::write(std::string_view bytes) {
  buffer_ += bytes;
  if (buffer_.size() < kFileBufferBytes) return;
  file_.write(buffer_);
  buffer_.clear();
}

void AtomicFile::commit() {
  file_.write(buffer_);
  file_.sync();
  rename_over(file_.path(), path_);
  committed_ = true;
  sync_folder(path_.parent_path());
}

}  // namespace sitekeep
