#include "storage/record/archive.hpp"

#include <dirent.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <tuple>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "storage/record/read_captures.hpp"

namespace sitekeep::storage {

Archive::Archive(const std::filesystem::path& root)
    : root_{std::filesystem::weakly_canonical(std::filesystem::absolute(root))},
      read_captures_{std::make_shared<ReadCaptures>()} {
  if (!root_.has_filename()) root_ = root_.parent_path();
}

std::filesystem::path Archive::temporary_name() const {
  static const auto kProcess = to_hex(random_bytes(8));
  static std::atomic<std::uint64_t> count = 0;
  return tmp() / fmt::format("sitekeep-{}-{}.tmp", kProcess, ++count);
}

std::vector<std::string> Archive::begun_ids() const {
  std::vector<std::string> ids;
  each_name_in(captures(), [&](std::string_view name) {
    if (is_capture_id(name)) ids.emplace_back(name);
  });
  // The suffix "-10" comes after "-9".
  std::ranges::sort(
      ids, {}, [](std::string_view id) { return std::tuple{id.substr(0, 16), id.size(), id}; });
  return ids;
}

bool Archive::is_finished(std::string_view id) const {
  return std::filesystem::exists(capture(id) / "capture.json");
}

std::vector<std::string> Archive::finished_ids() const {
  auto ids = begun_ids();
  std::erase_if(ids, [&](const std::string& id) { return !is_finished(id); });
  return ids;
}

std::string Archive::free_id(std::string_view time,
                             const std::function<bool(const std::string&)>& is_taken) const {
  std::string start{time};
  std::erase_if(start, [](char c) { return c == '-' || c == ':'; });
  auto id = start;
  for (int number = 2; exists(capture(id)) || (is_taken && is_taken(id)); ++number) {
    id = fmt::format("{}-{}", start, number);
  }
  return id;
}

std::string capture_path(std::string_view id, std::string_view name) {
  return fmt::format("captures/{}/{}", id, name);
}

void each_name_in(const std::filesystem::path& folder,
                  const std::function<void(std::string_view)>& visit) {
  // A directory_iterator builds a path for each name, which costs more than the listing itself.
  const auto close = [](DIR* open) { ::closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> names{::opendir(folder.c_str()), close};
  if (!names && (errno == ENOENT || errno == ENOTDIR)) return;
  if (!names) throw_errno(folder, "open");
  for (;;) {
    errno = 0;
    const auto* item = ::readdir(names.get());  // NOLINT(concurrency-mt-unsafe): our own stream.
    if (item == nullptr) break;
    if (const std::string_view name = item->d_name; name != "." && name != "..") visit(name);
  }
  if (errno != 0) throw_errno(folder, "read");
}

std::vector<std::string> files_below(const Archive& archive, const std::filesystem::path& folder) {
  std::vector<std::string> paths;
  if (!is_directory(folder)) return paths;
  for (const auto& item : std::filesystem::recursive_directory_iterator{folder}) {
    if (is_regular_file(item.symlink_status()))
      paths.push_back(item.path().lexically_relative(archive.root()));
  }
  std::ranges::sort(paths);
  return paths;
}

bool is_capture_id(std::string_view name) {
  const auto digits = [](std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
  };
  return name.size() >= 16 && digits(name.substr(0, 8)) && name[8] == 'T' &&
         digits(name.substr(9, 6)) && name[15] == 'Z' &&
         (name.size() == 16 || (name[16] == '-' && digits(name.substr(17))));
}

}  // namespace sitekeep::storage
