#include "cli/options/archive_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "common/base/error.hpp"
#include "common/formats/header_fields.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::cli {

std::string no_capture_yet(const std::filesystem::path& archive) {
  return fmt::format(
      "there is no capture in {}. If the site is new, run `sitekeep capture`. If it was captured "
      "before, check that the disk is mounted and that the settings name the right archive. If it "
      "is lost, `sitekeep restore` builds it from its replica",
      archive.string());
}

storage::Archive existing_archive(const CommonOptions& common) {
  storage::Archive archive{common.archive.empty() ? std::filesystem::current_path()
                                                  : common.archive};
  if (!is_directory(archive.captures()) && !is_directory(archive.root() / storage::kLedgerFolder)) {
    if (!common.config.empty()) throw std::invalid_argument{no_capture_yet(archive.root())};
    throw std::invalid_argument{
        fmt::format("{} is not an archive: it has no captures/ folder; name one with --archive, or "
                    "name its settings file with --config",
                    archive.root().string())};
  }
  return archive;
}

storage::CaptureInfo choose_capture(const storage::Snapshot& snapshot, std::string_view id) {
  const auto& archive = snapshot.archive();
  const auto ids = archive.finished_ids();
  if (ids.empty() && !snapshot.losses().empty())
    throw DamageError{archive.root(), snapshot.losses().front() + ". Run `sitekeep verify`"};
  if (ids.empty()) {
    throw StorageError{archive.root(),
                       "has no finished capture; run 'sitekeep capture' to finish one"};
  }
  if (id.empty()) return snapshot.read_info(snapshot.captures().back().id);

  // A shell completes an id as its folder, "captures/<id>/".
  if (id.ends_with('/')) id.remove_suffix(1);
  const auto name = id.substr(id.rfind('/') + 1);
  for (const auto& known : ids) {
    if (!equal_ignoring_case(known, name)) continue;
    refuse_expired(snapshot, known);
    return snapshot.read_info(known);
  }
  const auto newest = std::span{ids}.last(std::min<std::size_t>(ids.size(), 3));
  throw std::invalid_argument{
      fmt::format("{} has no finished capture '{}'. Its newest captures are: {}",
                  archive.root().string(), id, fmt::join(newest, ", "))};
}

void refuse_expired(const storage::Snapshot& snapshot, const std::string& id) {
  if (const auto* expiry = snapshot.expiry_of(id))
    throw std::runtime_error{fmt::format("capture {} expired {}", id, when_and_by(*expiry))};
}

}  // namespace sitekeep::cli
