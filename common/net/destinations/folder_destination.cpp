#include <fcntl.h>
#include <fmt/format.h>
#include <mntent.h>
#include <sys/stat.h>

#include <algorithm>
#include <future>
#include <thread>

#include "common/base/error.hpp"
#include "common/base/progress.hpp"
#include "common/base/reservation.hpp"
#include "common/net/destinations/destination_kinds.hpp"

namespace sitekeep::net {
namespace {

/// Whether /etc/fstab has something for this folder, or one above it, that is not mounted.
bool lacks_its_mount(const std::filesystem::path& folder) {
  const std::unique_ptr<FILE, int (*)(FILE*)> table{setmntent("/etc/fstab", "re"), endmntent};
  while (const auto* entry = table ? getmntent(table.get()) : nullptr) {
    struct statx point{};
    if (entry->mnt_dir[0] == '/' && entry->mnt_dir[1] != '\0' &&
        *folder.lexically_relative(entry->mnt_dir).begin() != ".." &&
        statx(AT_FDCWD, entry->mnt_dir, 0, 0, &point) == 0 &&
        (point.stx_attributes_mask & ~point.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0)
      return true;
  }
  return false;
}

class FolderDestination : public Store {
 public:
  FolderDestination(const std::filesystem::path& folder, Progress progress)
      : folder_{(absolute(folder) / "").lexically_normal().parent_path()},
        progress_{std::move(progress)} {}

  [[nodiscard]] std::string name() const override { return folder_.string(); }

  /// A folder that has vanished may be a share that is not mounted, so only a new one is created.
  void check_health(bool is_new) override {
    // A dead file server blocks its caller for good.
    std::packaged_task look{[folder = folder_, is_new] {
      std::error_code error;
      return is_directory(is_new && !exists(folder, error) ? folder.parent_path() : folder,
                          error) &&
             !lacks_its_mount(folder);
    }};
    auto found = look.get_future();
    std::thread{std::move(look)}.detach();
    const bool answered = found.wait_for(kHealthTimeout) == std::future_status::ready;
    if (answered && found.get()) return;
    throw RemoteError{RemoteError::Kind::transient,
                      answered ? "there is no such folder; mount it if it is on a network share or "
                                 "another disk, and otherwise create it. If it replaces a folder "
                                 "that was used before, also put an empty file into it"
                               : "the folder did not answer within 2 seconds"};
  }

  /// A device's number changes from one mount to the next, but an inode's and its birth do not.
  std::string check_place(const std::string& known) override {
    struct statx folder{};
    if (statx(AT_FDCWD, folder_.c_str(), 0, STATX_INO | STATX_BTIME, &folder) != 0) return {};
    auto mark =
        fmt::format("{} {}.{}", folder.stx_ino, folder.stx_btime.tv_sec, folder.stx_btime.tv_nsec);
    if (std::error_code error; known.empty() || mark == known || !is_empty(folder_, error))
      return mark;
    throw RemoteError{RemoteError::Kind::transient,
                      "this is an empty folder, and not the one that was used last time. If it "
                      "is a network share, mount the share. If you have replaced the folder on "
                      "purpose, put any file into it to confirm that"};
  }

  Receipt put(const OutgoingFile& file) override {
    return remotely([&] { return copy(file, folder_ / file.name); });
  }

  bool get(const std::string& name, const ByteSink& sink) override {
    if (!exists(folder_ / name)) return false;
    remotely([&] { return File::open_to_read(folder_ / name); }).read_all(sink);
    return true;
  }

  std::vector<Listed> list(const std::string& folder) override {
    std::vector<Listed> names;
    std::error_code error;
    for (const auto& item : std::filesystem::directory_iterator{folder_ / folder, error}) {
      // A link counts as a file, so that nothing is ever removed where it leads.
      const auto* const end = is_directory(item.symlink_status()) ? "/" : "";
      names.push_back({folder + item.path().filename().string() + end});
    }
    if (error && error != std::errc::no_such_file_or_directory) {
      throw RemoteError{RemoteError::Kind::lasting,
                        fmt::format("cannot list {}: {}", folder, error.message())};
    }
    std::ranges::sort(names);
    return names;
  }

  void remove(const std::string& name) override {
    std::error_code error;
    std::filesystem::remove(folder_ / name, error);
    if (error) throw RemoteError{RemoteError::Kind::lasting, error.message()};
    std::filesystem::remove((folder_ / name).parent_path(), error);  // If it is empty.
  }

 private:
  template <typename Action>
  static std::invoke_result_t<Action> remotely(const Action& action) {
    try {
      return action();
    } catch (const StorageError& error) {
      throw RemoteError{RemoteError::Kind::transient, error.what()};
    }
  }

  Receipt copy(const OutgoingFile& file, const std::filesystem::path& path) {
    using IfTaken = Reservation::IfTaken;
    std::error_code absent;
    if (const auto status = symlink_status(path, absent); exists(status)) {
      if (is_there(file, is_regular_file(status) ? read_back(file, File::open_to_read(path))
                                                 : Holding::other)) {
        sync_folder(path.parent_path());
        return {Receipt::Proof::read_back, true};
      }
    }
    const bool is_new = !exists(path.parent_path(), absent);
    Reservation reservation{path, file.replaces ? IfTaken::overwrite : IfTaken::refuse};
    for (auto made = path.parent_path(); is_new && made != folder_.parent_path();
         made = made.parent_path())
      sync_folder(made.parent_path());
    auto& part = reservation.file();
    file.source.read_all([&](std::string_view piece) {
      progress_.advance();
      part.write(piece);
    });
    part.sync();
    posix_fadvise(part.descriptor(), 0, 0, POSIX_FADV_DONTNEED);  // Read the disk, not the cache.
    if (read_back(file, part) != Holding::same) throw garbled_copy();
    reservation.commit();
    return {Receipt::Proof::read_back};
  }

  [[nodiscard]] Holding read_back(const OutgoingFile& file, const File& copy) const {
    const bool same = copy.size() == file.size &&
                      digest_of({.file = &copy, .size = file.size}, progress_) == file.sha256;
    return same ? Holding::same : Holding::other;
  }

  std::filesystem::path folder_;
  Progress progress_;
};

}  // namespace

std::unique_ptr<Destination> open_folder_destination(const std::filesystem::path& folder,
                                                     const DestinationSettings& settings) {
  return std::make_unique<FolderDestination>(folder, settings.progress);
}

}  // namespace sitekeep::net
