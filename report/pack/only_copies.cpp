#include "report/pack/only_copies.hpp"

#include <algorithm>
#include <vector>

#include "common/base/error.hpp"
#include "common/base/parallel.hpp"
#include "common/formats/bag.hpp"
#include "common/formats/file_set.hpp"
#include "report/contents/earlier_files.hpp"
#include "report/signing/night_proof.hpp"
#include "report/verify/verify.hpp"
#include "storage/record/stored_bytes.hpp"

namespace sitekeep::report {
namespace {

/// Whether the report is signed or stamped, and its capture is not.
bool has_only_proof(const std::filesystem::path& report, const storage::CaptureInfo& capture) {
  if (capture.is_signed && capture.is_stamped) return false;
  bool found = false;
  open_zip(report)->each_member([&](std::size_t, const auto& member) {
    const auto name = std::string_view{member.name}.substr(member.name.find('/') + 1);
    found |= (name == kSignatureFile && !capture.is_signed) ||
             (name == kTimeStampFile && !capture.is_stamped);
  });
  return found;
}

}  // namespace

OnlyCopies::OnlyCopies(const storage::Snapshot& snapshot, const std::string& newest_id,
                       const Progress& progress)
    : snapshot_{snapshot}, progress_{progress} {
  if (newest_id.empty()) return;
  snapshot.each_entry(snapshot.read_info(newest_id), [&](const storage::ManifestEntry& entry) {
    if (entry.state == storage::State::stored && entry.original)
      in_newest_.insert(to_string(*entry.original));
  });
}

bool OnlyCopies::are_records_whole(const storage::CaptureInfo& capture,
                                   const std::vector<std::string>& lacked_then) const {
  try {
    for (const auto& file : snapshot_.read_info(capture.id).files)
      snapshot_.check_file(capture, file.first, progress_);
    std::vector<Problem> of_proof;
    static_cast<void>(check_night_proof(snapshot_, capture, {}, of_proof));
    if (!of_proof.empty()) return false;
    const auto changes = snapshot_.changes(capture);
    const EarlierFiles earlier{snapshot_, changes, progress_};
    const auto is_only_in_report = [&](const Change& change) {
      if (change.before_path.empty() || earlier.has(change)) return false;
      return std::ranges::count(lacked_then, std::string{kPayloadFolder} + change.before_path) == 0;
    };
    if (std::ranges::any_of(changes, is_only_in_report)) return false;
    // An unchanged file lies in an earlier capture.
    std::vector<storage::RecordLocation> records;
    snapshot_.each_entry(capture, [&](const storage::ManifestEntry& entry) {
      if (entry.state == storage::State::stored && entry.original &&
          !in_newest_.contains(to_string(*entry.original)))
        records.push_back(*entry.original);
    });
    for_each_parallel(records.size(), [&](std::size_t index) {
      read_record(snapshot_, records[index], [&](std::string_view) { progress_.advance(); });
    });
    return true;
  } catch (const DamageError&) {
    return false;
  }
}

std::optional<std::string> OnlyCopies::reason_to_keep(const std::string& path,
                                                      const storage::CaptureInfo& capture,
                                                      bool is_sound) const {
  const auto report = snapshot_.archive().root() / path;
  if (has_only_proof(report, capture))
    return "it has a signature or a time-stamp that its capture lacks, and that packing it again "
           "would not give";
  if (is_sound && are_records_whole(capture, {})) return std::nullopt;
  const auto verdict = verify_report(report, {}, progress_);
  if (!verdict.problems.empty())
    return "it no longer passes verification, so it is kept for you to examine";
  if (are_records_whole(capture, verdict.unavailable)) return std::nullopt;
  return "a record that it was packed from is damaged, so it may be the last good copy";
}

}  // namespace sitekeep::report
