#include "storage/writer/latest_files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "storage/record/stored_bytes.hpp"

namespace sitekeep::storage {
namespace {

/// Nothing if the name is free; an empty text for a folder, a link or the like.
std::optional<std::string> present_digest(const std::filesystem::path& path) {
  const auto status = std::filesystem::symlink_status(path);
  if (!std::filesystem::exists(status)) return std::nullopt;
  return std::filesystem::is_regular_file(status) ? sha256_of_file(path) : "";
}

/// Whether bytes with this digest could be had again from the record of `version`.
bool is_on_record(const Snapshot& snapshot, const std::string& sha256,
                  const ManifestEntry* version) {
  if (version == nullptr || version->sha256 != sha256) return false;
  try {
    read_content(snapshot, version->content_record(), sha256, {});
    return true;
  } catch (const DamageError&) {
    return false;
  }
}

}  // namespace

StagedFile stage_file(const Snapshot& snapshot, const ManifestEntry& entry,
                      const ManifestEntry* previous,
                      const std::function<void(const ByteSink&)>& content) {
  const auto& archive = snapshot.archive();
  StagedFile staged{.path = entry.path};
  const bool has_moved = previous != nullptr && previous->path != entry.path;
  const auto former = has_moved ? present_digest(archive.root() / previous->path) : std::nullopt;
  const bool is_twin = former && previous->url != entry.url;
  if (former && !is_twin && is_on_record(snapshot, *former, previous))
    staged.obsolete = previous->path;
  const auto present = present_digest(archive.root() / entry.path);
  if (present == entry.sha256) return staged;
  staged.keep_present = present && !is_on_record(snapshot, *present, previous);
  staged.temporary = archive.temporary_name();
  // Not every file system has hard links.
  if (is_twin && former == entry.sha256 &&
      ::link((archive.root() / previous->path).c_str(), staged.temporary.c_str()) == 0)
    return staged;
  auto file = File::create(staged.temporary);
  content([&](std::string_view piece) { file.write(piece); });
  return staged;
}

std::optional<std::string> publish_file(const Writer& writer, const StagedFile& staged) {
  const auto& archive = writer.archive();
  std::optional<std::string> moved;
  if (staged.keep_present) moved = set_file_aside(writer, staged.path);
  const auto target = archive.root() / staged.path;
  if (!staged.temporary.empty() && std::rename(staged.temporary.c_str(), target.c_str()) != 0) {
    if (errno != ENOENT) throw_errno(target, "create");
    make_folders(target.parent_path());
    rename_over(staged.temporary, target);
  }
  if (!staged.obsolete.empty()) std::filesystem::remove(archive.root() / staged.obsolete);
  return moved;
}

void discard_file(StagedFile& staged) {
  if (!staged.temporary.empty()) std::filesystem::remove(staged.temporary);
  staged = {};
}

std::string set_file_aside(const Writer& writer, const std::string& path) {
  const auto& archive = writer.archive();
  const std::filesystem::path wanted = archive.set_aside() / path;
  make_folders(wanted.parent_path());
  auto target = wanted;
  for (int number = 1; !rename_if_free(archive.root() / path, target); ++number) {
    target.replace_filename(
        fmt::format("{} ({}){}", wanted.stem().string(), number, wanted.extension().string()));
  }
  return target.lexically_relative(archive.root()).string();
}

}  // namespace sitekeep::storage
