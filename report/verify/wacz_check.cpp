#include "report/verify/wacz_check.hpp"

#include <algorithm>

#include "common/base/error.hpp"
#include "common/base/json.hpp"
#include "report/contents/bagged_ledger.hpp"
#include "report/signing/wacz_signature_check.hpp"
#include "report/verify/capture_proof_check.hpp"
#include "report/verify/wacz_records.hpp"
#include "report/wacz/left_out.hpp"
#include "report/wacz/wacz_layout.hpp"
#include "storage/record/capture_info.hpp"
#include "storage/record/removals.hpp"

namespace sitekeep::report {
namespace {

using ProblemKind = Problem::Kind;

/// Calls `visit` with the file's JSON. Returns false, with a problem, if either fails.
bool read_package_json(Audit& audit, std::string_view path,
                       const std::function<void(const nlohmann::json&)>& visit) {
  constexpr int kMaxDepth = 32;
  const auto text = audit.read_text(path);
  if (!text) return false;
  try {
    visit(nlohmann::json::parse(*text, [](int depth, auto, const auto&) {
      return depth <= kMaxDepth ? true : throw std::invalid_argument{"it is nested too deeply"};
    }));
    return true;
  } catch (const nlohmann::json::exception& error) {
    audit.note(ProblemKind::malformed, path, "cannot be understood: " + json_fault(error));
  } catch (const std::invalid_argument& error) {
    audit.note(ProblemKind::malformed, path, std::string{"cannot be understood: "} + error.what());
  }
  return false;
}

std::string listed_sha256(const nlohmann::json& listing) {
  constexpr std::string_view kPrefix = "sha256:";
  const auto hash = listing.at("hash").get<std::string>();
  if (!hash.starts_with(kPrefix)) throw std::invalid_argument{"a hash is not a SHA-256"};
  return hash.substr(kPrefix.size());
}

void audit_package(Audit& audit, const Trust& trust, Verdict& verdict) {
  nlohmann::json digest;
  const bool has_digest = read_package_json(audit, kWaczPackageDigest, [&](const auto& json) {
    audit.promise(std::string{kWaczPackage}, kWaczPackageDigest, listed_sha256(json));
    digest = json;
  });
  const bool whole = read_package_json(audit, kWaczPackage, [&](const nlohmann::json& package) {
    for (const auto& resource : package.at("resources")) {
      audit.promise(resource.at("path").get<std::string>(), kWaczPackage, listed_sha256(resource),
                    resource.at("bytes").get<std::uint64_t>());
    }
    if (!has_digest) return;
    std::vector<Problem> problems;
    verdict.attestations =
        check_wacz_signature(digest, package, std::string{kWaczPackageDigest}, trust, problems);
    for (const auto& [kind, path, message] : problems) audit.note(kind, path, message);
  });
  if (!whole) return;
  audit.each_path([&](std::string_view path) {
    if (path != kWaczPackage && path != kWaczPackageDigest &&
        !audit.is_promised(path, kWaczPackage)) {
      audit.note(ProblemKind::added, path, "is not listed in datapackage.json");
    }
  });
}

bool has_own_capture(Audit& audit) {
  if (audit.has(kWaczCapture)) return true;
  audit.note(
      ProblemKind::malformed, kWaczCapture,
      "is missing: if another tool made this WACZ, only its digests and signature can be checked");
  return false;
}

/// Also finds files that were slipped into datapackage.json as well, as a second WARC.
void audit_packaged_capture(Audit& audit, const storage::CaptureInfo& info) {
  constexpr std::array kFixed{kWaczPackage, kWaczPackageDigest, kWaczWarc,
                              kWaczIndex,   kWaczPages,         kWaczCapture};
  for (const auto path : kFixed) audit.require(path);
  for (const auto& [name, sha256] : shown_lists(info))
    audit.promise(std::string{kWaczCaptureFolder} + name, kWaczCapture, sha256);
  audit.each_path([&](std::string_view path) {
    if (std::ranges::count(kFixed, path) == 0 && !audit.is_promised(path, kWaczCapture) &&
        !audit.is_allowed(path)) {
      audit.note(ProblemKind::added, path, "is not part of the capture or its WACZ");
    }
  });
}

void audit_packaged_warc(Audit& audit, const FileSet& files, const storage::CaptureInfo& info,
                         const storage::Removals& removals, Verdict& verdict,
                         const Progress& progress) {
  std::vector<storage::ManifestEntry> entries;
  const auto take = [&](storage::ManifestEntry line) {
    const auto& entry = entries.emplace_back(std::move(line));
    if (is_redacted_for_secret(entry) && !is_replayed(entry)) {
      verdict.withheld.push_back(entry_key(entry));
    } else {
      verdict.note_secret(entry);
    }
  };
  const bool whole =
      check_whole_manifest(audit, std::string{kWaczCaptureFolder}, info, removals, verdict, take);
  for (const auto& pages : left_out_of_wacz(entries))
    verdict.left_out.push_back(pages.with_examples());
  const auto members = files.members();
  const auto warc = std::ranges::find(members, kWaczWarc, &FileSet::Member::name);
  if (!whole || !audit.require(kWaczWarc) || warc->type != FileSet::Member::Type::file) return;
  const auto source = [&](const ByteSink& sink) {
    files.read(warc - members.begin(), [&](std::string_view piece) {
      sink(piece);
      progress.advance(piece.size());
    });
  };
  std::ranges::move(audit_wacz_records(audit, source, entries),
                    std::back_inserter(verdict.withheld));
}

}  // namespace

bool is_wacz(const FileSet& files) { return files.has(kWaczPackage) || files.has(kWaczWarc); }

Verdict verify_wacz(const FileSet& files, const Progress& progress, const Trust& trust) {
  Audit audit{files, ""};
  Verdict verdict;
  audit_package(audit, trust, verdict);
  const storage::Removals removals{read_bagged_ledger(audit, kWaczCaptureFolder)};
  for (const auto& entry : removals.ledger().entries) {
    audit.allow(std::string{kWaczCaptureFolder} + storage::ledger_path(entry.sequence));
    if (entry.removes()) verdict.removed.push_back(what_was_removed(entry));
  }
  const std::string folder{kWaczCaptureFolder};
  if (const auto info = has_own_capture(audit)
                            ? check_capture_proof(audit, folder, removals, trust, verdict)
                            : std::nullopt) {
    verdict.capture_id = info->id;
    verdict.site = info->site;
    audit_packaged_capture(audit, *info);
    audit_packaged_warc(audit, files, *info, removals, verdict, progress);
  }
  verdict.seal = audit.digest(kWaczPackage);
  verdict.capture_digest = audit.digest(kWaczCapture);
  verdict.files = audit.file_count();
  verdict.bytes = audit.byte_count();
  verdict.problems = audit.finish(progress);
  return verdict;
}

}  // namespace sitekeep::report
