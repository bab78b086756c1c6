#include "storage/writer/archive_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <thread>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/base/timestamp.hpp"

namespace sitekeep::storage {
namespace {

/// Ample for a write that was confirmed just before to end, and for its run to stop.
constexpr std::chrono::seconds kTimeToNoticeTakeover{2};

/// Its first line is for people, and its second is the holder's this_system().
std::string last_holder_in(const File& lock_file) {
  std::string holder(600, '\0');
  holder.resize(lock_file.read_at(0, holder.data(), holder.size()));
  return holder;
}

std::string this_host() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

/// The same for two processes only if they share a kernel and its mounts, and so their locks. Two
/// containers may well share a host name and a process id.
std::string this_system() {
  std::string boot;
  std::ifstream{"/proc/sys/kernel/random/boot_id"} >> boot;
  std::error_code unknown;
  return fmt::format("{} {} {}", this_host(), boot,
                     std::filesystem::read_symlink("/proc/self/ns/mnt", unknown).string());
}

/// The lock file cannot be the token: on FUSE, closing a second descriptor of it can end the lock.
std::filesystem::path lock_token(const std::filesystem::path& tmp) {
  static const auto kName = fmt::format("sitekeep-{}.holder", to_hex(random_bytes(16)));
  return tmp / kName;
}

void remove_temporaries(const std::filesystem::path& tmp) {
  std::error_code error;
  for (std::filesystem::directory_iterator item{tmp, error}, end; item != end;
       item.increment(error)) {
    const auto name = item->path().filename().string();
    if (name.starts_with("sitekeep-") && name.ends_with(".tmp")) ::unlink(item->path().c_str());
  }
}

/// Returns whether there were any.
bool remove_other_tokens(const std::filesystem::path& token) {
  bool found = false;
  for (const auto& item : std::filesystem::directory_iterator{token.parent_path()}) {
    const auto& path = item.path();
    if (path != token && path.extension() == token.extension() &&
        path.filename().string().starts_with("sitekeep-")) {
      found = std::filesystem::remove(path) || found;
    }
  }
  return found;
}

File take_lock_file(const Archive& archive, std::string_view job) {
  make_folders(archive.tmp());
  auto file = File::open_to_append(archive.root() / ".sitekeep-lock");
  if (file.try_lock()) return file;
  auto holder = last_holder_in(file);
  const auto until = std::chrono::steady_clock::now() + 2 * kLongestPartialCrawl;
  while (job == "capture" && holder.starts_with(fmt::format("sitekeep {},", kPartialCaptureJob)) &&
         std::chrono::steady_clock::now() < until) {
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
    if (file.try_lock()) return file;
    holder = last_holder_in(file);
  }
  throw ArchiveBusy{fmt::format(
      "{} is busy: it is held by {}. Try again when that has ended.", archive.root().string(),
      holder.empty() ? "another sitekeep" : holder.substr(0, holder.find('\n')))};
}

}  // namespace

ArchiveLock::ArchiveLock(const Archive& archive, std::string_view job)
    : tmp_{archive.tmp()}, file_{take_lock_file(archive, job)} {
  const auto system = "\n" + this_system() + "\n";
  // Between processes of one system, the lock itself proves that the last holder has ended.
  const bool last_has_ended = last_holder_in(file_).ends_with(system);
  // First, since on a full disk these may be what frees the room to go on.
  if (last_has_ended) remove_temporaries(tmp_);
  file_.truncate(0);
  file_.write(fmt::format("sitekeep {}, process {} on {}, since {}{}", job, ::getpid(), this_host(),
                          format_time(current_time()), system));
  // Ours comes first, so that of two runs that start together, at least one sees the other.
  const auto token = File::open_to_append(lock_token(tmp_)).path();
  const bool took_over = remove_other_tokens(token);
  if (last_has_ended) return;
  if (took_over) std::this_thread::sleep_for(kTimeToNoticeTakeover);
  confirm_lock(archive);
  remove_temporaries(tmp_);
}

ArchiveLock::~ArchiveLock() {
  // Without the token, what is in tmp/ belongs to the next holder.
  if (::unlink(lock_token(tmp_).c_str()) == 0) remove_temporaries(tmp_);
}

void confirm_lock(const Archive& archive) {
  const auto token = lock_token(archive.tmp());
  // NFS answers a stat from its cache, but asks the server about an open.
  if (const int descriptor = ::open(token.c_str(), O_RDONLY | O_CLOEXEC); descriptor >= 0) {
    ::close(descriptor);
    return;
  }
  if (errno != ENOENT && errno != ESTALE) throw_errno(token, "open");
  throw ArchiveBusy{fmt::format(
      "{} was taken over by another run, or its tmp folder was cleared, so this run has stopped. "
      "Try again when no other run is under way. If several machines share this folder, ask your "
      "administrator to check that file locks work between them.",
      archive.root().string())};
}

bool is_being_captured(const Archive& archive) {
  const auto path = archive.root() / ".sitekeep-lock";
  if (::access(path.c_str(), R_OK) != 0) return false;
  const auto file = File::open_to_read(path);
  struct flock whole{.l_type = F_WRLCK, .l_whence = SEEK_SET};
  return ::fcntl(file.descriptor(), F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK &&
         last_holder_in(file).starts_with("sitekeep capture,");
}

}  // namespace sitekeep::storage
