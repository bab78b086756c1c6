#include "report/verify/exhibit_check.hpp"

#include <fmt/format.h>

#include <array>
#include <map>
#include <set>

#include "common/base/json.hpp"
#include "report/contents/exhibit.hpp"
#include "report/contents/layout.hpp"
#include "report/verify/capture_proof_check.hpp"

namespace sitekeep::report {
namespace {

/// In an exhibit from several sites, a site's number and a hyphen go before each id.
bool is_folder_of(std::string_view folder, const std::string& id) {
  const auto digits = folder.find_first_not_of("0123456789");
  return folder == id ||
         (digits > 0 && digits < folder.size() && folder.substr(digits) == '-' + id);
}

class ExhibitCheck {
 public:
  ExhibitCheck(Audit& audit, const storage::Removals& removals, const Trust& trust,
               Verdict& verdict)
      : audit_{audit}, removals_{removals}, trust_{trust}, verdict_{verdict} {}

  /// Throws if `exhibit` lacks a field.
  bool run(const Json& exhibit) {
    const auto captures = exhibit.at("captures").get<std::map<std::string, std::string>>();
    bool is_whole = true;
    for (const auto& [id, digest] : captures) {
      is_whole &= check_capture(id, digest);
      verdict_.capture_id += (verdict_.capture_id.empty() ? "" : ", ") + id;
    }
    verdict_.site = proved_sites().value_or(exhibit.at("site"));
    verdict_.is_of_search = exhibit.contains("query");
    // One capture's digest vouches for no other's files.
    if (captures.size() == 1) verdict_.capture_digest = captures.begin()->second;
    for (const auto& version : exhibit.at("versions")) check_version(version, is_whole);
    return is_whole;
  }

 private:
  /// As the captures name them, since only the seal covers exhibit.json.
  [[nodiscard]] std::optional<std::string> proved_sites() const {
    std::set<std::string> sites;
    for (const auto& capture : verdict_.captures) sites.insert(capture.site);
    if (sites.empty() || sites.contains("")) return std::nullopt;
    return fmt::to_string(fmt::join(sites, ", "));
  }

  bool check_capture(const std::string& id, const std::string& digest) {
    const auto folder = payload_path(id + '/');
    const auto facts = folder + std::string{storage::kFactsFile};
    const bool is_private = audit_.has(folder + std::string{kLineProofsFile});
    const auto take = [&](storage::ManifestEntry line) {
      take_line(id, std::move(line), is_private);
    };
    if (is_private && !audit_.has(facts)) {  // A capture of format 1.
      verdict_.captures.push_back({.id = id});
      return check_line_proofs(audit_, folder, nullptr, /*has_ledger=*/false, verdict_, take);
    }
    audit_.promise(facts, kExhibitFile, digest);
    const auto capture = check_capture_proof(audit_, folder, removals_, trust_, verdict_);
    if (!capture) return false;
    if (!is_folder_of(id, capture->id))
      audit_.note(Problem::Kind::changed, facts, "belongs to capture " + capture->id);
    if (is_private)
      return check_line_proofs(audit_, folder, &*capture, /*has_ledger=*/false, verdict_, take);
    audit_.promise(folder + "manifest.jsonl", kCaptureFile,
                   shown_lists(*capture).at("manifest.jsonl"));
    return check_whole_manifest(audit_, folder, *capture, removals_, verdict_, take);
  }

  /// A whole manifest also lists what the exhibit does not hold.
  void take_line(const std::string& id, storage::ManifestEntry line, bool needs_file) {
    const auto entry = in_exhibit(std::move(line), id);
    const auto path = payload_path(entry.path);
    facts_.insert({id, entry.url, std::string{to_string(entry.state)}});
    facts_.insert({id, entry.url, entry.fetched_at});
    if (entry.state != storage::State::stored || (!needs_file && !audit_.has(path))) return;
    allow_viewing_copies(audit_, entry);
    audit_.allow(path);
    audit_.promise(path, "its capture's line", entry.sha256, entry.size);
    urls_[path] = entry.url;
    verdict_.note_secret(entry);
  }

  void check_version(const Json& version, bool has_all_lines) {
    const std::string url = version.at("url");
    const auto contradict = [&](const std::string& what) {
      if (has_all_lines) audit_.note(Problem::Kind::changed, kExhibitFile, "gives another " + what);
    };
    if (version.contains("path")) {
      const std::string path = version["path"];
      audit_.promise(path, kExhibitFile, version.at("sha256").get<std::string>());
      if (audit_.has(path) && urls_[path] != url)
        contradict("address than the manifest for " + path);
    }
    const std::string folder = version.value("folder", version.at("capture_id"));
    if (!facts_.contains({folder, url, version.at("state")}))
      contradict("state than the manifest for " + url);
    // A line without a time, as that of a reused page, contradicts none.
    if (version.contains("first_seen") && !facts_.contains({folder, url, version["first_seen"]}) &&
        !facts_.contains({folder, url, ""}))
      contradict("time than the manifest for " + url);
  }

  Audit& audit_;
  const storage::Removals& removals_;
  const Trust& trust_;
  Verdict& verdict_;
  std::map<std::string, std::string>
      urls_;  ///< By path.
              /// The capture and the URL of each line, once with its state and once with its time.
  std::set<std::array<std::string, 3>> facts_;
};

}  // namespace

bool check_exhibit(Audit& audit, const storage::Removals& removals, const Trust& trust,
                   Verdict& verdict) {
  const auto text = audit.read_text(kExhibitFile);
  if (!text) return false;
  try {
    return ExhibitCheck{audit, removals, trust, verdict}.run(Json::parse(*text));
  } catch (const std::exception& error) {
    audit.note(Problem::Kind::malformed, kExhibitFile, error.what());
    return false;
  }
}

}  // namespace sitekeep::report
