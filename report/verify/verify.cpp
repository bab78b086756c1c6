#include "report/verify/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/formats/bag.hpp"
#include "common/formats/bag_check.hpp"
#include "report/contents/audit_layout.hpp"
#include "report/contents/bagged_ledger.hpp"
#include "report/contents/earlier_files.hpp"
#include "report/verify/audit_check.hpp"
#include "report/verify/capture_proof_check.hpp"
#include "report/verify/exhibit_check.hpp"
#include "report/verify/wacz_check.hpp"
#include "report/view/view_paths.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

/// Makes the promises of capture.json and of the manifests that it covers. Returns whether all of
/// them could be read.
bool audit_capture(Audit& audit, const storage::CaptureInfo& info,
                   const storage::Removals& removals, Verdict& verdict) {
  for (const auto& [name, sha256] : shown_lists(info))
    audit.promise(payload_path(name), kCaptureFile, sha256);
  storage::PagesWithSecrets warned;  // Only an earlier release's manifest has such lines.
  const auto promise_file = [&](const storage::ManifestEntry& entry) {
    verdict.note_secret(entry);
    const bool may_be_withheld = warned.cover(entry);
    if (entry.state != storage::State::stored) return;
    if (may_be_withheld && !audit.has(payload_path(entry.path))) {
      verdict.withheld.push_back(entry_key(entry));
      return;
    }
    allow_viewing_copies(audit, entry);
    audit.promise(payload_path(entry.path), kManifestFile, entry.sha256, entry.size);
  };
  const bool manifest_whole = check_whole_manifest(audit, std::string{kPayloadFolder}, info,
                                                   removals, verdict, promise_file);
  if (!info.files.contains("legacy.jsonl")) return manifest_whole;
  const bool legacy_whole = audit.read_lines(kLegacyFile, [&](std::string_view line) {
    auto file = storage::parse_legacy_line(line);
    removals.apply(file);
    if (file.report_path.empty()) return;
    audit.promise(payload_path(file.report_path), kLegacyFile, file.sha256, file.size);
  });
  return manifest_whole && legacy_whole;
}

/// Finds files that were slipped into the bag's own manifests as well.
void note_strangers(Audit& audit) {
  constexpr std::array kFixedFiles{kBagDeclaration, kBagInfo, kPayloadManifest, kTagManifest,
                                   kCaptureFile};
  audit.each_path([&](std::string_view path) {
    const bool belongs =
        audit.is_allowed(path) || audit.is_promised(path, kExhibitFile) ||
        path.starts_with(kIndexFolder) || audit.is_promised(path, kManifestFile) ||
        audit.is_promised(path, kLegacyFile) || audit.is_promised(path, kChangesFile) ||
        path == kUnavailableFile || audit.is_promised(path, kCaptureFile) ||
        std::ranges::count(kFixedFiles, path) > 0 || std::ranges::count(kUnlistedFiles, path) > 0;
    if (!belongs)
      audit.note(Problem::Kind::added, path, "is not part of the capture or its report");
  });
}

Verdict verify_bag(const FileSet& files, const std::string& root, const Progress& progress,
                   const Trust& trust) {
  Audit audit{files, root};
  Verdict verdict;
  verdict.seal = audit_bag(audit);
  const auto is_listed = [&](auto path) { return audit.is_promised(path, kPayloadManifest); };
  const bool is_exhibit = !is_listed(kCaptureFile) && is_listed(kExhibitFile);
  const bool is_audit = !is_listed(kCaptureFile) && !is_exhibit && is_listed(kAuditFile);
  std::span<const std::string_view> required{kDerivedFiles};
  if (is_exhibit) required = kExhibitFiles;
  if (is_audit) required = kAuditFiles;
  audit.allow(kBannerStyle);
  for (const auto name : required) {
    audit.require(name);
    audit.allow(name);
  }
  const storage::Removals removals{read_bagged_ledger(audit, kPayloadFolder)};
  for (const auto& entry : removals.ledger().entries) {
    audit.allow(payload_path(storage::ledger_path(entry.sequence)));
    if (entry.removes()) verdict.removed.push_back(what_was_removed(entry));
  }
  bool whole = false;
  if (is_exhibit) {
    audit.allow(kExhibitPdf);
    whole = check_exhibit(audit, removals, trust, verdict);
  } else if (is_audit) {
    whole = check_audit(audit, trust, verdict);
  } else if (const auto info = check_capture_proof(audit, std::string{kPayloadFolder}, removals,
                                                   trust, verdict)) {
    verdict.capture_id = info->id;
    verdict.site = info->site;
    whole = !info->files.contains("changes.jsonl") ||
            audit_earlier_files(audit, removals, verdict.unavailable,
                                [&](const auto& earlier) { allow_viewing_copies(audit, earlier); });
    whole &= audit_capture(audit, *info, removals, verdict);
  }
  if (whole) note_strangers(audit);
  verdict.attestations = check_attestations(audit, trust);
  if (!is_exhibit) verdict.capture_digest = audit.digest(kCaptureFile);
  verdict.files = audit.file_count();
  verdict.bytes = audit.byte_count();
  verdict.problems = audit.finish(progress);
  return verdict;
}

/// For --trust, where the bag itself bears no signature or time-stamp.
void require_vouched_captures(Verdict& verdict, const std::string& name) {
  constexpr std::string_view kRemedy =
      "Compare the seal, or ask the sender for a copy that is signed as a whole";
  auto& problems = verdict.problems;
  const auto distrust = [&](std::string message) {
    problems.push_back({Problem::Kind::untrusted, name, std::move(message)});
  };
  std::vector<std::string> bare;
  for (const auto& capture : verdict.captures) {
    if (capture.is_vouched) continue;
    std::ranges::copy(capture.distrust, std::back_inserter(problems));
    if (capture.distrust.empty()) bare.push_back(capture.id);
  }
  if (bare.size() == verdict.captures.size()) {
    distrust("has neither a signature nor a time-stamp for --trust to check");
  } else if (!bare.empty()) {
    distrust(fmt::format("has neither a signature nor a time-stamp that covers {}, such as {}",
                         format_count(bare.size(), "capture"), bare.front()));
  } else if (!verdict.unproved.empty()) {
    distrust(fmt::format(
        "has {} that no capture's signature or time-stamp covers, such as {}. That happens if an "
        "earlier release of sitekeep captured a file, or if the file was changed since. {}",
        format_count(verdict.unproved.size(), "file"), verdict.unproved.front(), kRemedy));
  } else if (!verdict.withheld_links.empty()) {
    distrust(fmt::format(
        "withholds {}, so no capture's signature or time-stamp covers what comes before that. {}",
        verdict.withheld_links.front(), kRemedy));
  }
}

void require_expected(Verdict& verdict, const std::string& name, const std::string& digest) {
  const bool is_of_capture = digest == verdict.capture_digest;
  // Without a capture.json, the digest is only what the bag says.
  const bool has_facts = std::ranges::count(verdict.captures, digest, &CheckedCapture::digest) > 0;
  if (digest == verdict.seal || (is_of_capture && has_facts && verdict.unproved.empty())) return;
  auto message = fmt::format(
      "has neither the seal nor the capture digest {}: it was rewritten, or is another report. "
      "Check the value with the sender",
      digest);
  if (is_of_capture) {
    message = fmt::format(
        "names that capture digest, but does not prove {} against it. Only its seal can be "
        "checked, so ask the sender for the seal",
        verdict.unproved.empty() ? "anything" : verdict.unproved.front());
  }
  verdict.problems.push_back({Problem::Kind::unexpected, name, std::move(message)});
}

}  // namespace

void Verdict::note_secret(const storage::ManifestEntry& entry) {
  if (is_redacted_for_secret(entry)) redacted.push_back(entry_key(entry));
  if (is_withheld(entry)) withheld.push_back(entry_key(entry));
}

std::unique_ptr<FileSet> open_report(const std::filesystem::path& path) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (error) throw StorageError{path, "cannot open: " + error.message()};
  if (is_regular_file(status)) return open_zip(path);
  if (!is_directory(status)) throw StorageError{path, "is neither a file nor a folder"};
  return open_folder(path);
}

Verdict verify_report(const std::filesystem::path& path, const std::vector<std::string>& expected,
                      const Progress& progress, const std::filesystem::path& trust) {
  return verify_report(*open_report(path), path, expected, progress, trust);
}

Verdict verify_report(const FileSet& files, const std::filesystem::path& path,
                      const std::vector<std::string>& expected, const Progress& progress,
                      const std::filesystem::path& trust) {
  const auto root = find_bag(files);
  if (!root && !is_wacz(files)) {
    throw StorageError{path, "is not a report: it holds no bagit.txt"};
  }

  const Trust roots{trust};
  auto verdict =
      root ? verify_bag(files, *root, progress, roots) : verify_wacz(files, progress, roots);
  const auto name = path.string();
  if (!files.flaw().empty()) {
    verdict.problems.push_back({Problem::Kind::malformed, name, files.flaw()});
  }
  note_vouched(verdict.captures);
  if (roots && verdict.problems.empty() && !verdict.attestations.is_trusted())
    require_vouched_captures(verdict, name);
  for (const auto& digest : expected) require_expected(verdict, name, digest);
  return verdict;
}

}  // namespace sitekeep::report
