#include "storage/custody/record_files.hpp"

#include "common/base/error.hpp"
#include "common/base/file.hpp"
#include "common/formats/warc_writer.hpp"
#include "storage/checks/chain_check.hpp"

namespace sitekeep::storage {

std::vector<RecordFile> record_files(const Archive& archive) {
  std::vector<RecordFile> files;
  for (const auto& [path, sha256] : archive.removals().kept_files())
    files.push_back({"captures/" + path, sha256});
  for (const auto& id : archive.finished_ids()) {
    try {
      const auto info = archive.read_info(id);
      for (const auto& [name, sha256] : info.files)
        files.push_back({capture_path(id, name), sha256});
      files.push_back({capture_path(id, "capture.json"), info.digest});
    } catch (const DamageError&) {
      files.push_back({capture_path(id, "capture.json"), ""});  // No bytes have this digest.
    }
  }
  for (const auto& entry : archive.removals().ledger().entries)
    files.push_back({ledger_path(entry.sequence), entry.digest});
  return files;
}

std::vector<std::string> files_deleted_by(const Archive& archive, const LedgerEntry& entry) {
  std::vector<std::string> paths;
  if (entry.action != action::kExpire) return paths;
  for (const auto& id : entry.captures) {
    const auto info = archive.root() / capture_path(id, "capture.json");
    for (const auto& file : parse_capture_info(read_file(info), info).files)
      paths.push_back(capture_path(id, file.first));
  }
  for (const auto& folder : entry.dropped)
    paths.insert(paths.end(), {capture_path(folder, kWarcName), capture_path(folder, kMovedFile)});
  return paths;
}

}  // namespace sitekeep::storage
