// An LD_PRELOAD module that makes one chosen file operation fail, or kills the process there.
// tests/support/faults.hpp sets the FAULT_* variables and explains them.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string path_of(int descriptor) {
  std::error_code ignored;
  return std::filesystem::read_symlink(
      descriptor == AT_FDCWD ? "/proc/self/cwd" : "/proc/self/fd/" + std::to_string(descriptor),
      ignored);
}

std::string path_of(int folder, const char* name) {
  std::error_code ignored;
  return weakly_canonical(std::filesystem::path{path_of(folder)} / name, ignored);
}

/// Unbuffered, so that the log survives a kill.
void log_call(const std::string& line) {
  const auto log = variable("FAULT_LOG");
  if (log.empty()) return;
  const int file = open(log.data(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  syscall(SYS_write, file, line.data(), line.size());
  close(file);
}

/// Counts the call if it is watched. True if the fault strikes here.
bool is_due(std::string_view call, const std::string& path) {
  static std::atomic<long> calls{0};
  const auto folder = variable("FAULT_FOLDER");
  const auto only = variable("FAULT_CALLS");
  if (folder.empty() || !(path + "/").starts_with(std::string{folder} + "/") ||
      path.find(variable("FAULT_PATH_PART"), folder.size()) == std::string::npos ||
      (!only.empty() && only.find(call) == std::string_view::npos)) {
    return false;
  }
  log_call(std::string{call} + " " + path + "\n");
  const long number = ++calls;
  const long at = std::strtol(variable("FAULT_AT").data(), nullptr, 10);
  return at > 0 && (number == at || (number > at && variable("FAULT_LASTING") == "1"));
}

/// Kills the process, or sets errno and returns -1.
int strike() {
  const auto effect = variable("FAULT_EFFECT");
  if (effect == "kill" || effect == "tear") {
    kill(getpid(), SIGKILL);
    while (true) pause();
  }
  errno = effect == "enospc" ? ENOSPC : EIO;
  return -1;
}

bool tears() { return variable("FAULT_EFFECT") == "tear"; }

template <typename Function>
Function* next(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

template <typename... Arguments>
int pass_or_strike(std::string_view call, const std::string& path, const char* name,
                   Arguments... arguments) {
  return is_due(call, path) ? strike() : next<int(Arguments...)>(name)(arguments...);
}

template <typename... Offset>
ssize_t write_or_strike(const char* name, int file, const void* data, size_t size,
                        Offset... offset) {
  auto* real = next<ssize_t(int, const void*, size_t, Offset...)>(name);
  if (!is_due("write", path_of(file))) return real(file, data, size, offset...);
  if (tears()) real(file, data, size / 2, offset...);
  return strike();
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

ssize_t write(int file, const void* data, size_t size) {
  return write_or_strike("write", file, data, size);
}

ssize_t pwrite(int file, const void* data, size_t size, off_t offset) {
  return write_or_strike("pwrite", file, data, size, offset);
}

ssize_t pwrite64(int file, const void* data, size_t size, off64_t offset) {
  return write_or_strike("pwrite64", file, data, size, offset);
}

ssize_t writev(int file, const iovec* pieces, int count) {
  auto* real = next<ssize_t(int, const iovec*, int)>("writev");
  if (!is_due("write", path_of(file))) return real(file, pieces, count);
  if (tears()) real(file, pieces, count / 2);
  return strike();
}

// The system calls that stdio makes cannot be intercepted.
size_t fwrite(const void* data, size_t size, size_t count, FILE* stream) {
  auto* real = next<size_t(const void*, size_t, size_t, FILE*)>("fwrite");
  if (!is_due("write", path_of(fileno(stream)))) return real(data, size, count, stream);
  if (tears()) {
    real(data, 1, size * count / 2, stream);
    static_cast<void>(fflush(stream));
  }
  stream->_flags |= _IO_ERR_SEEN;  // For ferror().
  strike();
  return 0;
}

int fsync(int file) { return pass_or_strike("sync", path_of(file), "fsync", file); }

int fdatasync(int file) { return pass_or_strike("sync", path_of(file), "fdatasync", file); }

int syncfs(int file) noexcept { return pass_or_strike("sync", path_of(file), "syncfs", file); }

int rename(const char* from, const char* to) noexcept {
  return pass_or_strike("rename", path_of(AT_FDCWD, to), "rename", from, to);
}

int renameat(int from_folder, const char* from, int to_folder, const char* to) noexcept {
  return pass_or_strike("rename", path_of(to_folder, to), "renameat", from_folder, from, to_folder,
                        to);
}

int renameat2(int from_folder, const char* from, int to_folder, const char* to,
              unsigned flags) noexcept {
  return pass_or_strike("rename", path_of(to_folder, to), "renameat2", from_folder, from, to_folder,
                        to, flags);
}

int link(const char* from, const char* to) noexcept {
  return pass_or_strike("link", path_of(AT_FDCWD, to), "link", from, to);
}

int linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) noexcept {
  return pass_or_strike("link", path_of(to_folder, to), "linkat", from_folder, from, to_folder, to,
                        flags);
}

int mkdir(const char* path, mode_t mode) noexcept {
  return pass_or_strike("mkdir", path_of(AT_FDCWD, path), "mkdir", path, mode);
}

int mkdirat(int folder, const char* path, mode_t mode) noexcept {
  return pass_or_strike("mkdir", path_of(folder, path), "mkdirat", folder, path, mode);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
