#include "report/verify/audit_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "common/formats/bag.hpp"
#include "report/contents/audit_layout.hpp"
#include "report/verify/audit_chain.hpp"
#include "report/verify/capture_proof_check.hpp"
#include "storage/record/archive.hpp"

namespace sitekeep::report {
namespace {

/// Checks one site of audit.json. What is malformed there throws.
class AuditedSiteCheck {
 public:
  AuditedSiteCheck(Audit& audit, const Trust& trust, Verdict& verdict, const Json& site,
                   std::size_t number)
      : audit_{audit},
        trust_{trust},
        verdict_{verdict},
        site_{site},
        chain_{site.at("site"), fmt::format("data/site-{}/", number)} {}

  bool run(const std::string& from, const std::string& to, const Words& words) {
    // The entries first, since only after an erasure can a version be a redacted copy.
    for (const auto& listed : site_.at("chain").at("ledger")) add_entry(listed);
    for (const auto& listed : site_.at("chain").at("captures")) add_capture(listed);
    // A link that cannot be read has its problem already.
    if (!is_whole_) return false;
    const auto [problems, limits] = judge_chain(chain_, from, to, words);
    for (const auto& [kind, path, message] : problems) audit_.note(kind, path, message);
    auto& notes = verdict_.audit;
    if (!chain_.captures.empty() && problems.empty())
      notes.push_back(
          words.say("check_audit_site", {{"site", chain_.site},
                                         {"captures", format_count(chain_.captures.size())},
                                         {"entries", format_count(chain_.entries.size())},
                                         {"link", chain_.captures.back().name},
                                         {"digest", chain_.captures.back().digest}}));
    notes.insert(notes.end(), limits.begin(), limits.end());
    if (!site_.at("damage").empty())
      notes.push_back(words.say("check_audit_damaged", {{"site", chain_.site}}));
    return true;
  }

 private:
  ChainLink withheld_link(const Json& listed, const std::string& name) {
    verdict_.withheld_links.push_back(chain_.folder + name);
    const auto& fields = listed.at("withheld");
    return {name,
            listed.at("sequence"),
            listed.at("digest"),
            fields.at("previous"),
            fields.at("names"),
            fields.at("crawled_at"),
            false,
            true};
  }

  void add_capture(const Json& listed) {
    const std::string id = listed.at("id");
    if (!storage::is_capture_id(id))
      throw std::invalid_argument{"this is not the id of a capture: " + id};
    const auto folder = chain_.folder + id + '/';
    std::optional<storage::CaptureInfo> info;
    if (listed.contains("withheld")) {
      chain_.captures.push_back(withheld_link(listed, id));
    } else {
      const auto path = folder + "capture.json";
      audit_.promise(path, kAuditFile, listed.at("digest").get<std::string>());
      audit_.allow(path);
      info = check_capture_proof(audit_, folder, no_removals_, trust_, verdict_);
      if (!info) {
        is_whole_ = false;
        return;
      }
      if (info->id != id) audit_.note(Problem::Kind::changed, path, "belongs to another capture");
      chain_.captures.emplace_back(link_of(*info)).name = id;
    }
    if (listed.contains("versions"))
      check_versions(folder, info ? &*info : nullptr, listed.at("versions"));
  }

  void check_versions(const std::string& folder, const storage::CaptureInfo* info,
                      std::uint64_t listed) {
    std::uint64_t found = 0;
    const bool has_erasure = std::ranges::any_of(chain_.entries, &ChainLink::is_erasure);
    const bool is_read = check_line_proofs(
        audit_, folder, info, has_erasure, verdict_, [&](storage::ManifestEntry line) {
          ++found;
          audit_.promise(folder + line.path, kLineProofsFile, line.sha256, line.size);
          audit_.allow(folder + line.path);
          verdict_.note_secret(line);
          line.path.insert(0, folder.substr(kPayloadFolder.size()));
          allow_viewing_copies(audit_, line);
        });
    if (is_read && found != listed)
      audit_.note(
          Problem::Kind::changed, folder + std::string{kLineProofsFile},
          fmt::format("has {}, but {} says {}", format_count(found, "line"), kAuditFile, listed));
    is_whole_ &= is_read;
  }

  void add_entry(const Json& listed) {
    const auto name = storage::ledger_path(listed.at("sequence"));
    if (listed.contains("withheld")) {
      chain_.entries.push_back(withheld_link(listed, name));
      return;
    }
    const auto path = chain_.folder + name;
    audit_.promise(path, kAuditFile, listed.at("digest").get<std::string>());
    audit_.allow(path);
    const auto text = audit_.read_text(path);
    is_whole_ &= text.has_value();
    try {
      if (text)
        chain_.entries.emplace_back(link_of(storage::parse_ledger_entry(*text))).name = name;
    } catch (const std::invalid_argument& error) {
      audit_.note(Problem::Kind::malformed, path, error.what());
      is_whole_ = false;
    }
  }

  Audit& audit_;
  const Trust& trust_;
  Verdict& verdict_;
  const Json& site_;
  AuditChain chain_;
  /// An audit's lines have the ledger's removals applied already.
  storage::Removals no_removals_;
  bool is_whole_ = true;
};

}  // namespace

bool check_audit(Audit& audit, const Trust& trust, Verdict& verdict) {
  const auto text = audit.read_text(kAuditFile);
  if (!text) return false;
  try {
    const Words words{"en"};
    const auto json = Json::parse(*text);
    if (json.at("format").get<int>() > storage::kFormatVersion || json.at("sites").empty())
      throw std::invalid_argument{
          "is not an audit that this version of sitekeep can check; try a newer version"};
    const auto from = json.at("from").is_null() ? "" : json.at("from").get<std::string>();
    const std::string to = json.at("to");
    verdict.audit.push_back(words.say(from.empty() ? "check_audit_until" : "check_audit_period",
                                      {{"from", from}, {"to", to}}));
    bool whole = true;
    std::size_t number = 0;
    for (const auto& site : json.at("sites"))
      whole &= AuditedSiteCheck{audit, trust, verdict, site, ++number}.run(from, to, words);
    return whole;
  } catch (const Json::exception& error) {
    audit.note(Problem::Kind::malformed, kAuditFile, json_fault(error));
  } catch (const std::invalid_argument& error) {
    audit.note(Problem::Kind::malformed, kAuditFile, error.what());
  }
  return false;
}

}  // namespace sitekeep::report
