#include "storage/checks/archive_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/formats/bag.hpp"
#include "storage/catalog/catalog.hpp"
#include "storage/checks/catalog_check.hpp"
#include "storage/checks/chain_check.hpp"
#include "storage/checks/file_check.hpp"
#include "storage/checks/ledger_check.hpp"
#include "storage/checks/outbox_check.hpp"
#include "storage/checks/record_check.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/writer/archive_lock.hpp"
#include "storage/writer/latest_files.hpp"

namespace sitekeep::storage {
namespace {

class Inspection {
 public:
  Inspection(const Snapshot& snapshot, const std::vector<std::string>& expected,
             const Progress& progress)
      : snapshot_{snapshot},
        progress_{progress},
        catalog_{read_catalog_facts(snapshot)},
        chain_{check_chain(snapshot, catalog_, expected, verdict_)},
        records_{snapshot, verdict_, progress} {
    std::set<std::string> listed;
    for (const auto& capture : chain_.captures) {
      if (records_.check(capture)) listed.insert(capture.id);
    }
    check_ledger(snapshot, chain_, verdict_);
    if (snapshot.archive().is_replica()) {
      catalog_.problem.reset();
      return;
    }
    auto derived = derive_catalog_facts(snapshot);
    judge_catalog(derived, listed);
    recall_latest(derived.latest, listed);
    verdict_.files = derived.latest.size();
    files_ = check_latest_files(snapshot, derived.latest, listed, progress);
  }

  void repair(const Writer& writer) {
    std::erase_if(files_.wrong, [&](WrongFile& file) { return restore(writer, file); });
    if (catalog_.problem) restore_catalog(writer);
    sync_file_system(snapshot_.archive().root());
  }

  ArchiveVerdict finish() {
    for (const auto& file : files_.wrong) verdict_.problems.push_back(file.problem);
    if (catalog_.problem) verdict_.problems.push_back(*catalog_.problem);
    check_outbox(snapshot_.archive(), verdict_);
    std::ranges::stable_sort(verdict_.problems, {}, &Problem::path);
    std::ranges::copy(files_.foreign, std::back_inserter(verdict_.foreign));
    std::ranges::sort(verdict_.foreign);
    for (auto& loss : verdict_.losses) {
      if (const auto record = records_.holder_of(loss.sha256)) {
        loss.copy = "captures/" + to_string(*record);
      } else if (files_.copies.contains(loss.sha256)) {
        loss.copy = files_.copies[loss.sha256];
      }
    }
    find_copies_set_aside();
    verdict_.captures = chain_.captures.size();
    if (!chain_.captures.empty()) {
      verdict_.newest_id = chain_.captures.back().id;
      verdict_.newest_digest = chain_.captures.back().digest;
    }
    return std::move(verdict_);
  }

 private:
  void find_copies_set_aside() {
    namespace fs = std::filesystem;
    const auto lacks_copy = [](const Loss& loss) { return loss.copy.empty(); };
    if (std::ranges::none_of(verdict_.losses, lacks_copy)) return;
    std::map<std::string, std::string> copies;
    std::error_code error;
    fs::recursive_directory_iterator file{snapshot_.archive().set_aside(),
                                          fs::directory_options::skip_permission_denied, error};
    for (; !error && file != fs::recursive_directory_iterator{}; file.increment(error)) {
      if (std::error_code gone; !is_regular_file(file->symlink_status(gone))) continue;
      progress_.advance();
      const auto path = file->path().lexically_relative(snapshot_.archive().root()).string();
      try {
        copies.emplace(sha256_of_file(file->path()), path);
      } catch (const StorageError& failure) {
        verdict_.notes.push_back(fmt::format("{} was not checked: {}.", path, failure.what()));
      }
    }
    for (auto& loss : verdict_.losses) {
      if (lacks_copy(loss)) loss.copy = copies[loss.sha256];
    }
  }

  /// SQLite does not notice a flipped bit in a value, so compare with a catalog built afresh.
  void judge_catalog(const CatalogFacts& derived, const std::set<std::string>& listed) {
    if (catalog_.problem) return;
    if (catalog_.is_old) {
      verdict_.notes.emplace_back(
          "The catalog is from an older sitekeep, so only its list of captures was checked. The "
          "next capture rebuilds it.");
      return;
    }
    if (catalog_.fingerprint.empty()) {
      verdict_.notes.emplace_back(
          "The catalog was not checked, since a capture is just being saved. Run this command "
          "again when it has ended.");
      return;
    }
    // It may lag by a capture that has just closed, and may know more than damaged ones tell.
    const bool comparable = chain_.doubtful.empty() && listed.size() == chain_.captures.size() &&
                            catalog_.captures.size() == derived.captures.size() && !chain_has_gap();
    if (chain_.contradicts_catalog || (comparable && catalog_.fingerprint != derived.fingerprint)) {
      catalog_.problem = {Problem::Kind::changed, std::string{kCatalogName},
                          "does not agree with the captures"};
    }
  }

  [[nodiscard]] bool chain_has_gap() const {
    return !chain_.captures.empty() && chain_.captures.back().sequence != chain_.captures.size();
  }

  /// Where a capture is gone or damaged, only the catalog knows what it stored.
  void recall_latest(std::map<std::string, Latest>& latest, const std::set<std::string>& listed) {
    for (const auto& [url, known] : catalog_.latest) {
      const bool lost = !listed.contains(known.capture) || chain_.doubtful.contains(known.capture);
      if (!lost || !catalog_.captures.contains(known.capture)) continue;
      const auto derived = latest.find(url);
      if (derived == latest.end() || derived->second.capture <= known.capture) latest[url] = known;
    }
  }

  /// Returns whether the file is now right. If not, it stays as it is.
  bool restore(const Writer& writer, WrongFile& wrong) {
    const auto& entry = wrong.entry;
    const auto record = records_.holder_of(entry.sha256).value_or(entry.content_record());
    try {
      const auto staged = stage_file(snapshot_, entry, nullptr, [&](const ByteSink& sink) {
        read_content(snapshot_, record, entry.sha256, sink);
      });
      const auto moved = publish_file(writer, staged);
      verdict_.repaired.push_back({wrong.problem.kind, entry.path,
                                   "restored" + (moved ? "; the damaged file is " + *moved : "")});
    } catch (const DamageError&) {
      wrong.problem.message +=
          "; it cannot be restored, since the archive has no undamaged copy of it";
      return false;
    } catch (const StorageError& error) {
      wrong.problem.message += fmt::format("; it cannot be restored: {}", error.what());
      return false;
    }
    progress_.advance(entry.size);
    return true;
  }

  void restore_catalog(const Writer& writer) {
    std::vector<ChainLink> evidence;
    for (const auto& [id, known] : catalog_.captures) {
      if (chain_.doubtful.contains(id)) evidence.push_back(known);
    }
    const auto moved = rebuild_catalog(writer, evidence, OldCatalog::set_aside);
    verdict_.repaired.push_back({catalog_.problem->kind, catalog_.problem->path,
                                 "rebuilt" + (moved ? "; the damaged file is " + *moved : "")});
    catalog_.problem.reset();
    if (verdict_.unfinished.empty()) return;
    verdict_.notes.emplace_back(
        "The new catalog cannot resume an unfinished capture. Its records stay in its folder, and "
        "the next capture starts afresh.");
  }

  const Snapshot& snapshot_;
  const Progress& progress_;
  ArchiveVerdict verdict_;
  CatalogFacts catalog_;  // Read before captures/, so that it is never ahead of a running capture.
  Chain chain_;
  RecordCheck records_;
  FileFindings files_;
};

}  // namespace

bool looks_like_archive(const std::filesystem::path& folder) {
  const auto has = [&](std::string_view name) {
    std::error_code absent;
    return exists(folder / name, absent);
  };
  return (has("captures") || has(kCatalogName)) && !has(kTagManifest);
}

ArchiveVerdict check_archive(const Snapshot& snapshot, const std::vector<std::string>& expected,
                             const Progress& progress) {
  return Inspection{snapshot, expected, progress}.finish();
}

ArchiveVerdict repair_archive(const Writer& writer, const std::vector<std::string>& expected,
                              const Progress& progress) {
  const Snapshot snapshot{writer.archive()};
  Inspection inspection{snapshot, expected, progress};
  inspection.repair(writer);
  return inspection.finish();
}

}  // namespace sitekeep::storage
