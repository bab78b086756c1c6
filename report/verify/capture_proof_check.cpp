#include "report/verify/capture_proof_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/error.hpp"
#include "common/base/json.hpp"
#include "report/contents/layout.hpp"
#include "report/view/copy_dates.hpp"
#include "report/view/view_paths.hpp"
#include "report/view/viewing_copies.hpp"
#include "storage/record/line_proof.hpp"
#include "storage/record/manifest_tree.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

std::optional<storage::CaptureInfo> read_bagged_facts(Audit& audit, const std::string& path) {
  const auto text = audit.read_text(path);
  if (!text) return std::nullopt;
  try {
    return storage::parse_capture_info(*text, "JSON");
  } catch (const DamageError& error) {
    audit.note(Problem::Kind::malformed, path, error.what());
  } catch (const StorageError& error) {
    audit.note(Problem::Kind::malformed, path,
               fmt::format("cannot be checked by this version ({})", error.what()));
  }
  return std::nullopt;
}

void note_unproved(const storage::ManifestEntry& entry, bool has_ledger, Verdict& verdict) {
  const bool says_so = is_erased_or_withheld(entry) || (has_ledger && is_redacted(entry));
  (says_so ? verdict.unproved_copies : verdict.unproved).push_back(entry_key(entry));
}

bool was_rewritten(const storage::Ledger& ledger, const storage::CaptureInfo& capture) {
  const auto path = fmt::format("{}/{}", capture.id, tree_list(capture));
  return std::ranges::any_of(ledger.entries, [&](const storage::LedgerEntry& entry) {
    const auto* erase = entry.as<storage::action::Erase>();
    return erase != nullptr && erase->rewritten.contains(path);
  });
}

/// A field after the salt would take the place of one that the leaf proves.
void require_only_open_fields(std::string_view line, const std::string& leaf) {
  const auto rest = line.substr(leaf.size() - 1);
  if (!rest.starts_with(',')) return;
  const auto fields =
      read_json_line('{' + std::string{rest.substr(1)}, [](nlohmann::json json) { return json; });
  for (const auto& field : fields.items()) {
    if (std::ranges::count(storage::kFieldsOutsideLeaf, field.key()) == 0)
      throw std::invalid_argument{fmt::format(
          "the field `{}` is in the part of the line that the capture digest does not cover",
          field.key())};
  }
}

}  // namespace

void allow_viewing_copies(Audit& audit, const storage::ManifestEntry& entry) {
  const auto paths = viewing_copy_paths(entry);
  for (const auto& path : paths) audit.allow(path);
  if (!paths.empty()) audit.allow(date_sheet_path(paths.front()));
  if (!entry.film_sha256.empty()) audit.allow(view_path(entry, kFilmExtension));
}

std::optional<storage::CaptureInfo> check_capture_proof(Audit& audit, const std::string& folder,
                                                        const storage::Removals& removals,
                                                        const Trust& trust, Verdict& verdict) {
  auto capture = read_bagged_facts(audit, folder + std::string{storage::kFactsFile});
  if (!capture) return capture;
  const auto read = [&](const std::string& name) {
    audit.allow(folder + name);
    return audit.has(folder + name) ? audit.read_text(folder + name) : std::nullopt;
  };
  std::vector<Problem> problems;
  verdict.captures.push_back(check_night_proof(*capture, read, folder, trust, problems));
  for (const auto& [kind, path, message] : problems) audit.note(kind, path, message);
  if (!removals.expiry_of(capture->id)) removals.apply(*capture);
  return capture;
}

bool check_line_proofs(Audit& audit, const std::string& folder, const storage::CaptureInfo* capture,
                       bool has_ledger, Verdict& verdict, const LineVisitor& visit) {
  const auto path = folder + std::string{kLineProofsFile};
  audit.allow(path);
  bool is_sound = true;
  const bool is_whole = audit.read_lines(path, [&](std::string_view line) {
    const auto proof = storage::parse_line_proof(line);
    auto entry = storage::parse_manifest_line(proof.line);
    if (!proof.unproved.empty()) {
      note_unproved(entry, has_ledger, verdict);
    } else if (capture == nullptr || !merkle::proves(proof.path, merkle::leaf_hash(proof.line),
                                                     proof.index, capture->leaves, capture->root)) {
      is_sound = false;
      audit.note(Problem::Kind::changed, path,
                 fmt::format("has a line for {} that is not what was captured: its proof does not "
                             "lead to the root in capture.json",
                             entry.url));
    }
    visit(std::move(entry));
  });
  return is_whole && is_sound;
}

bool check_whole_manifest(Audit& audit, const std::string& folder,
                          const storage::CaptureInfo& capture, const storage::Removals& removals,
                          Verdict& verdict, const LineVisitor& visit) {
  const auto path = folder + "manifest.jsonl";
  const bool needs_root = !capture.root.empty() && was_rewritten(removals.ledger(), capture);
  storage::ManifestTree tree{removals.ledger(), capture.id};
  const bool is_whole = audit.read_lines(path, [&](std::string_view line) {
    auto entry = storage::parse_manifest_line(line);
    removals.apply(entry);
    if (needs_root && tree.add(line)) {
      require_only_open_fields(line, storage::leaf_of(line));
    } else if (needs_root) {
      note_unproved(entry, /*has_ledger=*/true, verdict);
    }
    visit(std::move(entry));
  });
  if (is_whole && needs_root && std::move(tree).build().root != capture.root)
    audit.note(Problem::Kind::changed, path,
               "is not what was captured: its lines do not give the root in capture.json");
  return is_whole;
}

}  // namespace sitekeep::report
