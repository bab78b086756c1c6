#include "report/pack/old_reports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <set>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "report/pack/only_copies.hpp"
#include "report/pack/pack.hpp"
#include "report/pack/sound_reports.hpp"
#include "storage/record/retention.hpp"
#include "storage/writer/report_names.hpp"
#include "storage/writer/why_kept.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::report {
namespace {

class ReportPruner {
 public:
  ReportPruner(const storage::Archive& archive, const Progress& progress)
      : archive_{archive}, progress_{progress} {}

  std::vector<std::string> run(std::size_t keep, const std::vector<FreshReport>& fresh) {
    for (const auto& report : fresh) {
      if (report.was_read_back) sound_.add(report.path);
    }
    auto old = all_but_newest(keep);
    for (const auto& report : fresh) old.erase("reports" / report.path.filename());
    std::erase_if(old, [&](const auto& report) { return is_known_to_be_held(report.first); });
    try {
      if (!old.empty()) remove(old, fresh);
    } catch (const StorageError& error) {
      for (const auto& path : old | std::views::keys) stay_[error.what()].push_back(path);
    }
    sound_.save();
    return sentences();
  }

 private:
  using CapturesByPath = std::map<std::string, storage::CaptureInfo>;

  /// The paths of a capture's own reports, the first one first.
  [[nodiscard]] std::vector<std::string> own_reports(const std::string& id,
                                                     const std::vector<std::string>& named) const {
    if (named.size() == 1 && sound_.has(named.front())) return named;
    std::vector<std::string> paths;
    try {
      for (const auto& report : find_reports(snapshot_, id))
        paths.push_back("reports" / report.path.filename());
    } catch (const DamageError&) {
      return {};  // The report may be the last good copy of that capture.
    }
    return paths;
  }

  [[nodiscard]] CapturesByPath all_but_newest(std::size_t keep) const {
    std::map<std::string, std::vector<std::string>> named;  // By capture.
    storage::each_name_in(archive_.reports(), [&](std::string_view name) {
      const auto parts = storage::parse_report_name(name);
      if (parts && parts->format == "zip" && snapshot_.expiry_of(parts->capture_id) == nullptr)
        named[parts->capture_id].push_back(fmt::format("reports/{}", name));
    });
    CapturesByPath old;
    std::size_t newer = 0;
    snapshot_.each_newest_first([&](const storage::CaptureInfo& capture) {
      const auto files = named.extract(capture.id);
      if (!files) return !named.empty();
      progress_.advance();
      for (const auto paths = own_reports(capture.id, files.mapped());
           const auto& path : paths | std::views::reverse) {
        if (newer >= keep) old.emplace(path, capture);
        // Reports of single pages do not count, so that they never push out a night's report.
        if (!capture.is_partial) ++newer;
      }
      return !named.empty();
    });
    return old;
  }

  /// Asking the gate costs a manifest for each report, and a hold may last for years.
  bool is_known_to_be_held(const std::string& path) {
    const auto held = sound_.hold_on(path);
    if (!held ||
        std::ranges::count(in_force_.holds, held->entry, &storage::LedgerEntry::sequence) == 0)
      return false;
    stay_[held->keeper + " keeps it"].push_back(path);
    return true;
  }

  /// Leaves in `old` what nothing keeps.
  storage::Removable pass_gate(const storage::Snapshot& now, CapturesByPath& old) {
    const auto paths = old | std::views::keys;
    auto verdict = why_kept(now, {.reports = {paths.begin(), paths.end()}});
    for (const auto& kept : verdict.kept) {
      stay_[kept.keeper + " keeps it"].push_back(kept.item);
      old.erase(kept.item);
      if (const auto* hold = kept.hold.empty() ? nullptr : in_force_.hold_named(kept.hold))
        sound_.note_hold(kept.item, {hold->sequence, kept.keeper});
    }
    return std::move(verdict.removable);
  }

  void remove(CapturesByPath& old, const std::vector<FreshReport>& fresh) {
    static_cast<void>(pass_gate(snapshot_, old));
    const bool has_tonights = !fresh.empty() && fresh.back().was_read_back;
    OnlyCopies only_copies{snapshot_, has_tonights ? fresh.back().capture_id : "", progress_};
    std::erase_if(old, [&](const auto& report) {
      const auto& [path, capture] = report;
      const auto reason = only_copies.reason_to_keep(path, capture, sound_.has(path));
      if (reason) stay_[*reason].push_back(path);
      return reason.has_value();
    });
    if (old.empty()) return;
    // Checking takes long, and a hold does not wait for it.
    storage::Writer writer{archive_};
    writer.remove_reports(pass_gate(writer.lock_ledger(), old));
  }

  [[nodiscard]] std::vector<std::string> sentences() const {
    std::vector<std::string> all;
    for (const auto& [reason, paths] : stay_) {
      const auto more = paths.size() == 1
                            ? ""
                            : fmt::format(" The same goes for {}.",
                                          format_count(paths.size() - 1, "older report"));
      all.push_back(fmt::format("{} is not removed: {}.{}",
                                (archive_.root() / std::ranges::max(paths)).string(), reason,
                                more));
    }
    return all;
  }

  const storage::Archive& archive_;
  const Progress& progress_;
  storage::Snapshot snapshot_{archive_};
  storage::InForce in_force_{snapshot_.abridged_ledger()};
  SoundReports sound_{snapshot_};
  std::map<std::string, std::vector<std::string>> stay_;  ///< Paths, by the reason.
};

}  // namespace

std::vector<std::string> remove_old_reports(const storage::Archive& archive, std::size_t keep,
                                            const std::vector<FreshReport>& fresh,
                                            const Progress& progress) {
  return ReportPruner{archive, progress}.run(keep, fresh);
}

}  // namespace sitekeep::report
