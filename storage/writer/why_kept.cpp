#include "storage/writer/why_kept.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <ranges>
#include <set>

#include "common/base/error.hpp"
#include "common/base/parallel.hpp"
#include "common/formats/file_set.hpp"
#include "storage/record/loaded_files.hpp"
#include "storage/record/retention.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"
#include "storage/writer/backlog.hpp"

namespace sitekeep::storage {
namespace {

using Rule = KeptBecause::Rule;
using Reasons = std::map<std::string, KeptBecause>;  ///< By item.

/// The rules in force, asked about one thing after another. Any thread may call.
class Keepers {
 public:
  Keepers(const Snapshot& snapshot, bool despite_retention) : snapshot_{snapshot} {
    if (despite_retention) in_force_.retention = nullptr;
    for (const auto* hold : in_force_.holds) held_urls_.emplace(hold, *hold->as<action::Hold>());
  }

  [[nodiscard]] bool may_keep_part_of(const CaptureInfo& capture) const {
    return retention_of(capture) || !in_force_.holds_on(capture).empty();
  }

  /// What keeps the capture's word on one URL.
  [[nodiscard]] std::optional<KeptBecause> of_url(const CaptureInfo& capture,
                                                  const std::string& url) const {
    auto kept = retention_of(capture);
    for (const auto* hold : in_force_.holds_on(capture)) {
      if (!held_urls_.at(hold).contains(url) && !is_loaded_by_held_page(*hold, capture, url))
        continue;
      kept = held_by(*hold, capture.id);
      break;
    }
    if (kept) kept->url = url;
    return kept;
  }

  [[nodiscard]] std::optional<KeptBecause> retention_of(const CaptureInfo& capture) const {
    if (!in_force_.retains(capture, now_)) return std::nullopt;
    return KeptBecause{
        .rule = Rule::retention,
        .capture_id = capture.id,
        .keeper = fmt::format("the retention period of {} (entry {})",
                              period_in_words(*in_force_.period()), in_force_.retention->sequence)};
  }

  /// A capture that has one URL under a hold is held whole. So is one that cannot show its URLs.
  [[nodiscard]] std::optional<KeptBecause> hold_on(const CaptureInfo& capture) const {
    for (const auto* hold : in_force_.holds_on(capture)) {
      bool covers = hold->as<action::Hold>()->url.empty() || capture.files.empty();
      const auto& urls = held_urls_.at(hold);
      if (!covers)
        snapshot_.exact().each_entry(
            capture, [&](const auto& entry) { covers = covers || urls.contains(entry.url); });
      if (covers) return held_by(*hold, capture.id);
    }
    return std::nullopt;
  }

  /// A hold that names neither URLs nor a last day. It also keeps what belongs to no capture.
  [[nodiscard]] std::optional<KeptBecause> hold_on_everything() const {
    for (const auto* entry : in_force_.holds) {
      const auto& hold = *entry->as<action::Hold>();
      if (hold.url.empty() && hold.to.empty()) return held_by(*entry, "");
    }
    return std::nullopt;
  }

 private:
  /// A page is not kept without the pictures, styles, scripts and films that it showed.
  [[nodiscard]] bool is_loaded_by_held_page(const LedgerEntry& hold, const CaptureInfo& capture,
                                            const std::string& url) const {
    if (capture.files.empty() || snapshot_.expiry_of(capture.id) != nullptr) return false;
    const std::scoped_lock lock{mutex_};
    const auto key = std::pair{&hold, capture.id};
    if (!loaded_.contains(key)) {
      const auto exact = snapshot_.exact();
      std::vector<std::string> pages;
      exact.each_entry(capture, [&](const ManifestEntry& entry) {
        if (held_urls_.at(&hold).contains(entry.url)) pages.push_back(entry.url);
      });
      std::set<std::string> files;
      for (auto& line : lines_with_assets(exact, lines_in(exact, capture), std::move(pages))) {
        if (!held_urls_.at(&hold).contains(line.url)) files.insert(std::move(line.url));
      }
      loaded_.emplace(key, std::move(files));
    }
    return loaded_.at(key).contains(url);
  }

  static KeptBecause held_by(const LedgerEntry& entry, const std::string& capture_id) {
    const auto& name = entry.as<action::Hold>()->name;
    return {.rule = Rule::hold,
            .capture_id = capture_id,
            .hold = name,
            .keeper = fmt::format("the hold \"{}\" (entry {})", name, entry.sequence)};
  }

  const Snapshot& snapshot_;
  InForce in_force_{snapshot_.abridged_ledger()};
  Timestamp now_ = current_time();
  std::map<const LedgerEntry*, HeldUrls> held_urls_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<const LedgerEntry*, std::string>, std::set<std::string>> loaded_;
};

class Gate {
 public:
  Gate(const Snapshot& snapshot, const Unwanted& unwanted)
      : snapshot_{snapshot}, unwanted_{unwanted} {}

  Reasons run() {
    if (!unwanted_.records.empty()) ask_about_records();
    for (const auto& [path, urls] : unwanted_.lists) {
      const auto capture = capture_of(path);
      for (const auto& url : urls) keep(path, keepers_.of_url(capture, url));
    }
    for (const auto& id : unwanted_.captures) {
      const auto capture = capture_of(id);
      const auto retained = keepers_.retention_of(capture);
      keep(id, retained ? retained : keepers_.hold_on(capture));
    }
    const bool erases = !unwanted_.records.empty() || !unwanted_.lists.empty() ||
                        !unwanted_.stray_records.empty() || !unwanted_.only_copies.empty();
    if (!erases && !unwanted_.reports.empty()) ask_about_deliveries();
    for (const auto& path : erases ? unwanted_.only_copies : unwanted_.reports) {
      for (const auto& id : captures_in_report(snapshot_.archive(), path))
        keep(path, keepers_.hold_on(capture_of(id)));
    }
    for (const auto& path : unwanted_.files) {
      if (path.starts_with("set-aside/")) keep(path, keepers_.hold_on_everything());
    }
    for (const auto& stray : unwanted_.stray_records)
      keep(stray.first, keepers_.hold_on_everything());
    return std::move(reasons_);
  }

 private:
  /// A hold outweighs any other reason, since no flag overrides it.
  void keep(const std::string& item, std::optional<KeptBecause> reason) {
    if (!reason) return;
    reason->item = item;
    const std::scoped_lock lock{mutex_};
    auto& known = reasons_.try_emplace(item, *reason).first->second;
    if (reason->rule < known.rule) known = *std::move(reason);
  }

  /// The capture in whose folder `path` lies. One that cannot be read, or was never finished, has
  /// no dates: every hold covers it, and it counts as ending now.
  [[nodiscard]] CaptureInfo capture_of(const std::string& path) const {
    const auto id = path.substr(0, path.find('/'));
    try {
      return snapshot_.read_info(id);
    } catch (const StorageError&) {
      return {.id = id, .finished_at = format_time(current_time())};
    }
  }

  void ask_about_records() {
    std::map<std::string, std::vector<std::pair<std::string, std::uint64_t>>> by_file;
    for (const auto& [listed, record] : unwanted_.records)
      by_file[record.file].emplace_back(listed, record.extent.offset);
    // No manifest names a request, or the answer to a failed attempt.
    for (const auto& [file, records] : by_file) {
      const auto writer = capture_of(file);
      if (!is_capture_id(writer.id) || !keepers_.may_keep_part_of(writer)) continue;
      for (const auto& [listed, offset] : records) {
        const auto record = read_record(snapshot_, {file, offset});
        keep(listed,
             keepers_.of_url(writer, std::string{url_of_target(record_target(record.warc))}));
      }
    }
    const auto& captures = snapshot_.captures();
    for_each_parallel(captures.size(), [&](std::size_t index) {
      if (keepers_.may_keep_part_of(captures[index])) keep_records_of(captures[index]);
    });
  }

  void keep_records_of(const CaptureInfo& capture) {
    const auto rests_on = [&](const RecordLocation& record, const std::string& url) {
      if (const auto listed = to_string(record); unwanted_.records.contains(listed))
        keep(listed, keepers_.of_url(capture, url));
    };
    snapshot_.exact().each_entry(capture, [&](const ManifestEntry& entry) {
      if (entry.record) rests_on(*entry.record, entry.url);
      if (entry.original) rests_on(*entry.original, entry.url);
      if (!entry.film_part || !entry.record) return;
      rests_on(*entry.record, entry.via);  // A hold on a film keeps its parts.
      rests_on(entry.content_record(), entry.via);
    });
    for (const auto& file : snapshot_.legacy_files(capture)) rests_on(file.record, file.url);
  }

  void ask_about_deliveries() {
    const auto& archive = snapshot_.archive();
    for (const auto& outbox : list_outboxes(archive)) {
      for (const auto backlog = find_backlog(snapshot_, outbox);
           const auto& waiting : backlog | std::views::values) {
        for (const auto& file : waiting.files) {
          const std::string path = file.lexically_relative(archive.root());
          if (!unwanted_.reports.contains(path)) continue;
          keep(path,
               KeptBecause{.rule = Rule::delivery,
                           .capture_id = waiting.capture_id,
                           .keeper = fmt::format("its delivery to {} (if you no longer deliver "
                                                 "there, move {} out of the archive)",
                                                 outbox.destination, outbox.folder.string())});
        }
      }
    }
  }

  const Snapshot& snapshot_;
  const Unwanted& unwanted_;
  Keepers keepers_{snapshot_, unwanted_.despite_retention};
  std::mutex mutex_;
  Reasons reasons_;
};

/// A damaged ledger may have placed a hold on anything.
Reasons keep_everything(const Unwanted& unwanted) {
  Reasons reasons;
  const auto keep = [&](const auto& items) {
    for (const std::string& item : items)
      reasons[item] = {.rule = Rule::damaged_ledger,
                       .item = item,
                       .keeper = "the damaged ledger (it may have placed a hold)"};
  };
  keep(unwanted.records | std::views::keys);
  keep(unwanted.lists | std::views::keys);
  keep(unwanted.stray_records | std::views::keys);
  for (const auto* items :
       {&unwanted.captures, &unwanted.kept_folders, &unwanted.reports, &unwanted.files})
    keep(*items);
  return reasons;
}

}  // namespace

void Unwanted::keep(const std::string& item) {
  records.erase(item);
  lists.erase(item);
  stray_records.erase(item);
  for (auto* items : {&captures, &kept_folders, &reports, &only_copies, &files}) items->erase(item);
}

KeepVerdict why_kept(const Snapshot& snapshot, Unwanted unwanted) {
  auto reasons = snapshot.abridged_ledger().damage.empty() ? Gate{snapshot, unwanted}.run()
                                                           : keep_everything(unwanted);
  std::vector<KeptBecause> kept;
  for (auto& [item, reason] : reasons) {
    unwanted.keep(item);
    kept.push_back(std::move(reason));
  }
  std::ranges::stable_sort(kept, {}, &KeptBecause::rule);
  return {Removable{std::move(unwanted), snapshot.abridged_ledger().digest()}, std::move(kept)};
}

Removable require_removable(const Snapshot& snapshot, Unwanted unwanted) {
  auto [removable, kept] = why_kept(snapshot, std::move(unwanted));
  if (kept.empty()) return std::move(removable);
  const auto& first = kept.front();
  const auto what =
      first.url.empty() ? first.item : fmt::format("{} in capture {}", first.url, first.capture_id);
  std::string_view advice;
  if (first.rule == Rule::hold) advice = ". --except-held erases the rest, and lists what is held";
  if (first.rule == Rule::retention)
    advice = ". Add --despite-retention only if you are required to erase it within that period";
  throw Forbidden{fmt::format("{} keeps {}, so nothing was removed{}", first.keeper, what, advice)};
}

std::set<std::string> captures_in_report(const Archive& archive, const std::string& path) {
  constexpr std::uint64_t kLargestCaptureJson = 64'000'000;
  const auto report = archive.root() / path;
  std::set<std::string> ids;
  try {
    const auto zip = open_zip(report);
    const auto members = zip->members();
    for (std::size_t index = 0; index < members.size(); ++index) {
      const auto& member = members[index];
      if (!member.name.ends_with("/capture.json") || member.size > kLargestCaptureJson) continue;
      std::string json;
      zip->read(index, [&](std::string_view piece) { json += piece; });
      ids.insert(parse_capture_info(json, report).id);
    }
  } catch (const std::runtime_error&) {  // A damaged one may still hold much, so its name decides.
    for (const auto& id : archive.begun_ids()) {
      if (report.filename().native().find(id) != std::string::npos) ids.insert(id);
    }
  }
  return ids;
}

}  // namespace sitekeep::storage
