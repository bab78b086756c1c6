#include "storage/writer/backlog.hpp"

#include <algorithm>

#include "common/base/error.hpp"
#include "common/formats/bag.hpp"
#include "common/formats/file_set.hpp"
#include "storage/writer/report_names.hpp"

namespace sitekeep::storage {

namespace {

/// "stamped", "signed" or nothing, by its members. Each sorts after the next.
std::string attestation_in(const std::filesystem::path& report) {
  std::string attested;
  open_zip(report)->each_member([&](std::size_t, const auto& member) {
    const auto name = std::string_view{member.name}.substr(member.name.find('/') + 1);
    if (name == kTimeStampFile) attested = "stamped";
    if (name == kSignatureFile && attested.empty()) attested = "signed";
  });
  return attested;
}

/// Empty if the destination has this file's equal already.
std::string name_to_deliver(const std::filesystem::directory_entry& file, const ReportName& name,
                            const OutboxListing& outbox) {
  if (!outbox.is_settled(name.plain)) return name.plain;
  const auto record = outbox.path_of(name.plain, DeliveryState::settled);
  try {
    if (name.format != "zip" ||
        (file.path().filename() == name.plain && file.last_write_time() <= last_write_time(record)))
      return {};
    const auto sent = read_delivery(record);
    const auto attested = file.file_size() == sent.size ? "" : attestation_in(file.path());
    const auto own = std::filesystem::path{name.plain}.replace_extension(attested + ".zip");
    return attested > sent.attested && !outbox.is_settled(own) ? own : "";
  } catch (const std::runtime_error&) {
    return {};  // `verify` names a damaged record, and a damaged report never leaves.
  }
}

}  // namespace

std::map<std::string, WaitingReport> find_backlog(const Snapshot& snapshot,
                                                  const OutboxListing& outbox) {
  std::map<std::string, WaitingReport> backlog;
  for (const auto& [name, state] : outbox.states) {
    if (state == DeliveryState::settled) continue;
    if (const auto parts = parse_report_name(name)) {
      backlog[name] = {parts->capture_id, parts->format};
    }
  }
  if (!is_directory(snapshot.archive().reports())) return backlog;
  for (const auto& file : std::filesystem::directory_iterator{snapshot.archive().reports()}) {
    const auto name = parse_report_name(file.path().filename().native());
    if (!name || !is_regular_file(file.symlink_status())) continue;
    const auto delivered_as = name_to_deliver(file, *name, outbox);
    if (delivered_as.empty()) continue;
    std::string digest;
    try {
      const auto info = snapshot.read_info(name->capture_id);
      if (name->plain != report_file_name(info, name->capture_id, name->format)) continue;
      digest = info.digest;
    } catch (const StorageError&) {
      // The report may be the last good copy of a damaged capture.
      if (!exists(snapshot.archive().capture(name->capture_id))) continue;
    }
    auto& report = backlog[delivered_as];
    report = {name->capture_id, name->format, std::move(digest), std::move(report.files)};
    report.files.push_back(file.path());
    std::ranges::sort(report.files, {},
                      [](const auto& path) { return std::pair{path.native().size(), path}; });
  }
  return backlog;
}

}  // namespace sitekeep::storage
