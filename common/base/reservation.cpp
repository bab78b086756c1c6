#include "common/base/reservation.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <set>

#include "common/base/error.hpp"
#include "common/base/text.hpp"

namespace sitekeep {
namespace {

std::filesystem::path part_file_of(const std::filesystem::path& result) {
  return result.parent_path() / ("." + fold_name(result.filename().string()) + ".part");
}

/// Whether the file's path still leads to it. Its last holder may have renamed or removed it
/// between our opening and our locking.
bool still_bears_its_name(const File& file) {
  struct stat opened{};
  struct stat named{};
  return fstat(file.descriptor(), &opened) == 0 && lstat(file.path().c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/// The empty, locked file at `part`, or nothing if that belongs to someone else. Only the holder of
/// the lock ever renames or removes such a file.
std::optional<File> take_part_file(const std::filesystem::path& part) {
  for (;;) {
    struct stat named{};
    if (lstat(part.c_str(), &named) == 0 &&
        (!S_ISREG(named.st_mode) || (access(part.c_str(), R_OK | W_OK) != 0 && errno == EACCES))) {
      return std::nullopt;
    }
    auto file = File::open_to_append(part);
    if (!file.try_lock()) return std::nullopt;
    if (!still_bears_its_name(file)) continue;
    if (file.size() == 0) {
      if (fcntl(file.descriptor(), F_SETFL, 0) != 0) throw_errno(part, "leave append mode");
      return file;
    }
    // A dead export's bytes. They go with the name, since the file may have another one.
    if (unlink(part.c_str()) != 0) return std::nullopt;
  }
}

std::set<std::string> names_in_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator{folder, error}) {
    names.insert(entry.path().filename().string());
  }
  if (error) throw StorageError{folder, "cannot list: " + error.message()};
  return names;
}

std::set<std::string> folded_names_in_folder(const std::filesystem::path& folder) {
  std::set<std::string> folded;
  for (const auto& name : names_in_folder(folder)) folded.insert(fold_name(name));
  return folded;
}

/// Other programs write ".part" files too, so only names that we could have made are cleared.
bool is_part_of_report(const std::string& name) {
  return name.starts_with('.') && (name.ends_with(".zip.part") || name.ends_with(".wacz.part")) &&
         name == fold_name(name);
}

void clear_dead_reservations(const std::filesystem::path& folder) {
  for (const auto& name : names_in_folder(folder)) {
    if (!is_part_of_report(name)) continue;
    if (const auto dead = take_part_file(folder / name)) unlink(dead->path().c_str());
  }
}

}  // namespace

Reservation::Reservation(const std::filesystem::path& wanted, IfTaken if_taken)
    : wanted_{std::filesystem::absolute(wanted)}, if_taken_{if_taken}, path_{wanted_} {
  if (if_taken_ != IfTaken::renumber) check_chosen_name();
  make_folders(wanted_.parent_path());
  // Only a report does this: one of thousands of small files must not list them all.
  if (is_part_of_report(part_file_of(wanted_).filename()))
    clear_dead_reservations(wanted_.parent_path());
  part_ =
      if_taken_ == IfTaken::renumber ? reserve_free_name() : take_part_file(part_file_of(path_));
  if (!part_)
    throw StorageError{
        path_,
        "another export is writing a file of this name; wait for it, or choose another name"};
}

Reservation::~Reservation() {
  if (part_) unlink(part_->path().c_str());
}

void Reservation::check_chosen_name() const {
  std::error_code absent;
  const auto status = std::filesystem::symlink_status(path_, absent);
  if (!path_.has_filename() || std::filesystem::is_directory(path_, absent)) {
    throw StorageError{path_, "is a folder; give the name of the file to write"};
  }
  if (!exists(status)) return;
  if (!is_regular_file(status)) throw StorageError{path_, "exists, and is not a regular file"};
  if (if_taken_ == IfTaken::refuse) {
    throw StorageError{path_,
                       "exists already; choose another name, or pass --overwrite to replace it"};
  }
}

File Reservation::reserve_free_name() {
  const auto folder = wanted_.parent_path();
  auto taken = folded_names_in_folder(folder);
  for (unsigned number = 0;; ++number) {
    const auto name = number == 0 ? wanted_.filename().string()
                                  : fmt::format("{} ({}){}", wanted_.stem().string(), number,
                                                wanted_.extension().string());
    if (taken.contains(fold_name(name))) continue;
    path_ = folder / name;
    auto part = take_part_file(part_file_of(path_));
    if (!part) continue;
    // The export that held this name a moment ago may have finished since we looked.
    taken = folded_names_in_folder(folder);
    if (!taken.contains(fold_name(name))) return std::move(*part);
    unlink(part->path().c_str());
  }
}

std::filesystem::path Reservation::commit() {
  part_->sync();
  if (if_taken_ == IfTaken::overwrite) {
    rename_over(part_->path(), path_);
  } else {
    // Programs that know nothing of reservations may have taken the name.
    std::optional<File> other_name;
    while (!rename_if_free(part_->path(), path_)) {
      if (if_taken_ == IfTaken::refuse) {
        throw StorageError{path_,
                           "was created by something else while the export ran, and was left as it "
                           "is; choose another name"};
      }
      if (other_name) unlink(other_name->path().c_str());
      other_name = reserve_free_name();
    }
    if (other_name) unlink(other_name->path().c_str());
  }
  part_.reset();
  sync_folder(path_.parent_path());
  return path_;
}

bool is_numbered_name(const std::filesystem::path& name, const std::filesystem::path& wanted) {
  const auto stem = name.stem().string();
  const auto opening = wanted.stem().string() + " (";
  return name == wanted ||
         (name.extension() == wanted.extension() && stem.starts_with(opening) &&
          stem.ends_with(')') &&
          stem.find_first_not_of("0123456789", opening.size()) == stem.size() - 1);
}

}  // namespace sitekeep
