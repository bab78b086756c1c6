#include "storage/custody/outdated_reports.hpp"

#include <algorithm>
#include <stdexcept>

#include "common/formats/bag.hpp"
#include "common/formats/file_set.hpp"
#include "storage/record/raw/raw_readers.hpp"
#include "storage/writer/why_kept.hpp"

namespace sitekeep::storage {
namespace {

std::string up_to_fingerprint(const std::string& path) {
  return path.substr(0, path.find('.', path.rfind("__")));
}

/// Whether the report has a file with one of these names, whatever its ending, since a redacted
/// copy has another. One that cannot be read may have any.
bool has_any_of(const std::filesystem::path& report, const std::set<std::string>& stems) {
  try {
    return std::ranges::any_of(open_zip(report)->members(), [&](const auto& member) {
      const auto start = member.name.find(kPayloadFolder);
      return start != std::string::npos &&
             stems.contains(up_to_fingerprint(member.name.substr(start + kPayloadFolder.size())));
    });
  } catch (const std::runtime_error&) {
    return true;
  }
}

}  // namespace

bool holds_expired(const Snapshot& snapshot, const std::string& report,
                   const std::set<std::string>& expiring) {
  if (expiring.empty() && snapshot.expired().empty()) return false;
  const auto& archive = snapshot.archive();
  const auto is_gone = [&](const std::string& id) {
    return expiring.contains(id) || snapshot.expiry_of(id) != nullptr;
  };
  std::set<std::string> earlier_versions;
  for (const auto& id : captures_in_report(archive, report)) {
    if (is_gone(id)) return true;
    const auto* capture = snapshot.capture(id);
    if (capture == nullptr || !capture->files.contains("changes.jsonl")) continue;
    snapshot.check_file(*capture, "changes.jsonl");
    read_list(archive.capture(id) / "changes.jsonl", [&](std::string_view line) {
      const auto change = parse_change_line(line);
      if (!change.before_path.empty() && is_gone(change.since))
        earlier_versions.insert(up_to_fingerprint(change.before_path));
    });
  }
  // One that was packed after the expiry lacks them.
  return !earlier_versions.empty() && has_any_of(archive.root() / report, earlier_versions);
}

}  // namespace sitekeep::storage
