#include "crawler/cache/cache_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "common/base/text.hpp"
#include "crawler/cache/legacy_manifest.hpp"

namespace sitekeep::ingest {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kLongestPath = 4096;  // PATH_MAX

std::vector<fs::directory_entry> entries_of(const fs::path& folder, std::error_code& error) {
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator next{folder, error}; !error && next != fs::directory_iterator{};
       next.increment(error)) {
    entries.push_back(*next);
  }
  return entries;
}

}  // namespace

CacheFolder::CacheFolder(const fs::path& folder) {
  std::error_code error;
  root_ = fs::canonical(folder, error);
  if (!error) entries_of(root_, error);
  if (error) {
    throw std::invalid_argument{
        fmt::format("{}: cannot reuse this cache: {}", folder.string(), error.message())};
  }
}

Resolved CacheFolder::resolve(const std::string& path, std::string_view inside) const {
  using enum Resolved::Kind;
  if (path.size() > kLongestPath || path.find('\0') != std::string::npos) return {missing};
  const auto prefix = std::string{inside} + "/";
  const auto relative = [&](const fs::path& to) { return to.lexically_relative(root_).string(); };
  const bool spelled_inside = relative((root_ / path).lexically_normal()).starts_with(prefix);

  std::error_code error;
  const auto target = fs::canonical(root_ / path, error);
  if (error) return {spelled_inside ? missing : outside};
  auto resolved = relative(target);
  if (resolved == inside) return {not_a_file};
  if (!resolved.starts_with(prefix)) return {spelled_inside ? link_to_outside : outside};
  if (!fs::is_regular_file(target, error)) return {not_a_file};
  return {file, std::move(resolved)};
}

std::string CacheFolder::spelling_key(const std::string& path) const {
  if (path.size() > kLongestPath) return path;
  std::string key;
  for (const auto& part : (root_ / path).lexically_normal()) {
    // Windows drops the dots and spaces at the end of a name.
    const auto name = part.native().substr(0, part.native().find_last_not_of(". /") + 1);
    if (!name.empty()) key += "/" + name;
  }
  return fold_name(key);
}

std::vector<fs::path> CacheFolder::manifests() const {
  std::vector<fs::path> found;
  std::error_code error;
  for (const auto& entry : entries_of(root_, error)) {
    if (is_legacy_manifest(entry.path().filename().native())) found.push_back(entry.path());
  }
  std::ranges::sort(found);
  return found;
}

std::vector<std::string> CacheFolder::list_pages(std::vector<std::string>& problems) const {
  std::vector<std::string> files;
  std::vector<std::string> waiting{"pages"};
  while (!waiting.empty()) {
    const auto path = std::move(waiting.back());
    waiting.pop_back();
    std::error_code error;
    const auto status = fs::symlink_status(root_ / path, error);
    if (status.type() == fs::file_type::not_found) continue;
    if (is_directory(status)) {
      for (const auto& entry : entries_of(root_ / path, error)) {
        waiting.push_back(path + "/" + entry.path().filename().string());
      }
    } else if (is_regular_file(status) && path != "pages") {
      if (access((root_ / path).c_str(), R_OK) == 0) {
        files.push_back(path);
      } else {
        error.assign(errno, std::generic_category());
      }
    }
    if (error) {
      problems.push_back(
          fmt::format("{} in the cache cannot be read: {}", printable(path), error.message()));
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace sitekeep::ingest
