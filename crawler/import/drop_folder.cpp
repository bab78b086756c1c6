#include "crawler/import/drop_folder.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "common/base/error.hpp"
#include "common/web/text/ascii.hpp"
#include "crawler/import/attempt.hpp"
#include "crawler/import/input.hpp"

namespace sitekeep::ingest {
namespace {

/// Temporary names, and the files that speak of another.
bool is_no_input(std::string_view name) {
  constexpr std::array kEndings{".part",       ".partial", ".filepart", ".tmp",    ".temp",
                                ".crdownload", ".open",    ".done",     ".sha256", ".sha256sum"};
  return name.starts_with('.') || name == "lost+found" ||
         std::ranges::any_of(kEndings,
                             [&](const char* end) { return web::ascii::ends_with(name, end); });
}

/// When the sender said that the input is whole, unless it was written to after that.
std::optional<std::filesystem::file_time_type> announced_at(const std::filesystem::path& input) {
  std::error_code absent;
  const auto said = std::filesystem::last_write_time(input.string() + ".done", absent);
  if (absent || last_write_time(input, absent) > said) return std::nullopt;
  return said;
}

}  // namespace

DropFolder::DropFolder(std::filesystem::path folder, const storage::Archive& archive,
                       std::int64_t checks)
    : folder_{std::move(folder)}, archive_{archive.root()}, checks_{checks} {
  std::vector<std::string> unreadable;  // Such an input is just tried again.
  for (const auto& attempt : read_attempts(archive, unreadable)) tried_.insert(attempt.stamp);
}

std::vector<std::filesystem::path> DropFolder::inputs() const {
  std::vector<std::filesystem::path> paths;
  std::error_code error;
  for (const auto& item : std::filesystem::directory_iterator{folder_, error}) {
    std::error_code gone;
    if (is_no_input(item.path().filename().string())) continue;
    if (item.is_regular_file(gone) ||
        (item.is_directory(gone) &&
         !(archive_.string() + "/").starts_with(canonical(item.path(), gone).string() + "/"))) {
      paths.push_back(item.path());
    }
  }
  if (error) throw StorageError{folder_, "cannot list: " + error.message()};
  std::ranges::sort(paths);
  return paths;
}

std::vector<std::filesystem::path> DropFolder::check() {
  std::vector<std::filesystem::path> ready;
  auto before = std::exchange(watched_, {});
  for (const auto& input : inputs()) {
    auto stamp = input_stamp(input);
    if (stamp.empty() || tried_.contains(stamp)) continue;
    const auto equal = before[input].stamp == stamp ? before[input].equal_checks + 1 : 1;
    watched_[input] = {std::move(stamp), equal};
    if (equal >= checks_) ready.push_back(input);
  }
  return ready;
}

std::vector<std::filesystem::path> DropFolder::announced() {
  std::vector<std::filesystem::path> ready;
  auto before = std::exchange(markers_, {});
  for (const auto& input : inputs()) {
    const auto said = announced_at(input);
    if (!said) continue;
    markers_[input] = *said;
    const bool known = before.contains(input) && before[input] == *said;
    if (!known && !tried_.contains(input_stamp(input))) ready.push_back(input);
  }
  return ready;
}

std::vector<std::filesystem::path> DropFolder::waiting() const {
  std::vector<std::filesystem::path> paths;
  paths.reserve(watched_.size());
  for (const auto& item : watched_) paths.push_back(item.first);
  return paths;
}

bool DropFolder::is_still_ready(const std::filesystem::path& input) const {
  const auto watched = watched_.find(input);
  return announced_at(input) ||
         (watched != watched_.end() && watched->second.stamp == input_stamp(input));
}

void DropFolder::note_tried(const std::filesystem::path& input, const std::string& stamp) {
  tried_.insert(stamp);
  watched_.erase(input);
}

}  // namespace sitekeep::ingest
