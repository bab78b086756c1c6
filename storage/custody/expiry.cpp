#include "storage/custody/expiry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <ranges>

#include "common/base/digest.hpp"
#include "common/formats/warc_writer.hpp"
#include "storage/custody/outdated_reports.hpp"
#include "storage/record/partial_captures.hpp"
#include "storage/record/raw/raw_readers.hpp"
#include "storage/record/stored_bytes.hpp"

namespace sitekeep::storage {
namespace {

// To repack a kept folder is to send all of it to each replica again. So a large one waits until a
// good part of it is waste, but not for ever.
constexpr std::uint64_t kAlwaysRepackedBytes = 250'000;
constexpr std::uint64_t kMostWastePercent = 20;
constexpr std::chrono::days kLongestWaste{90};

std::string folder_of(const RecordLocation& place) {
  return place.file.substr(0, place.file.find('/'));
}

class ExpiryPlanner {
 public:
  ExpiryPlanner(const Snapshot& snapshot, const ExpiryRequest& request, const Progress& progress)
      : snapshot_{snapshot}, request_{request}, progress_{progress} {}

  ExpiryPlan run() {
    if (request_.before.empty() && InForce{snapshot_.ledger()}.retention == nullptr)
      throw Forbidden{
          "no retention period is set, so nothing is due to expire. Set one with `sitekeep "
          "retain`. If your records schedule allows it, you can give --before DATE instead"};
    choose_captures();
    if (!plan_.expired.empty()) {
      for (const auto* capture : snapshot_.chain()) {
        if (!goes(capture->id)) note_needs(*capture);
      }
      choose_kept_folders();
    }
    choose_reports();
    count_freed();
    return std::move(plan_);
  }

 private:
  [[nodiscard]] bool goes(const std::string& id) const {
    return plan_.unwanted.captures.contains(id);
  }

  /// By its date, in the chain, and among the crawls.
  [[nodiscard]] bool is_newest(const CaptureInfo& capture) const {
    auto newest_first = snapshot_.chain() | std::views::reverse;
    const auto crawl =
        std::ranges::find_if(newest_first, [](const auto* each) { return is_site_crawl(*each); });
    return &capture == &snapshot_.captures().back() || &capture == snapshot_.chain().back() ||
           (crawl != newest_first.end() && *crawl == &capture);
  }

  void choose_captures() {
    const auto& before = request_.before;
    Unwanted due;
    for (const auto* capture : snapshot_.chain()) {
      if (!is_newest(*capture) && (before.empty() || capture->finished_at < before))
        due.captures.insert(capture->id);
    }
    auto [removable, kept] = why_kept(snapshot_, std::move(due));
    plan_.unwanted = removable.items();
    plan_.kept = std::move(kept);
    // Without a date, nobody has asked for what is inside the period.
    if (before.empty())
      std::erase_if(plan_.kept,
                    [](const auto& each) { return each.rule == KeptBecause::Rule::retention; });
    for (const auto* capture : snapshot_.chain()) {
      if (goes(capture->id)) plan_.expired.push_back(capture->id);
    }
  }

  void note_needs(const CaptureInfo& capture) {
    const auto need = [&](const RecordLocation& record) {
      const auto place = removals_.place_of(record);
      const auto folder = folder_of(place);
      if (goes(folder) || !is_capture_id(folder))
        needs_[folder][{place.file, place.offset}] = to_string(record);
    };
    progress_.advance();
    snapshot_.exact().each_entry(capture, [&](const ManifestEntry& entry) {
      if (entry.record) need(*entry.record);
      if (entry.original) need(*entry.original);
    });
    for (const auto& file : snapshot_.legacy_files(capture)) {
      if (!file.record.file.empty()) need(file.record);
    }
  }

  /// Where each record starts, by kept folder.
  [[nodiscard]] std::map<std::string, std::set<std::uint64_t>> kept_offsets() const {
    std::map<std::string, std::set<std::uint64_t>> offsets;
    for (const auto& [listed, place] : removals_.moved())
      offsets[folder_of(place)].insert(place.offset);
    for (const auto& entry : snapshot_.ledger().entries) {
      const auto* erase = entry.as<action::Erase>();
      if (erase == nullptr) continue;
      for (const auto& [listed, copy] : erase->redacted)
        offsets[kept_folder(entry.sequence)].insert(copy.offset);
    }
    return offsets;
  }

  void choose_kept_folders() {
    auto offsets = kept_offsets();
    const auto kept_files = removals_.kept_files();
    const auto long_ago = format_time(current_time() - kLongestWaste);
    for (const auto& entry : snapshot_.ledger().entries) {
      const auto folder = kept_folder(entry.sequence);
      const auto warc = fmt::format("{}/{}", folder, kWarcName);
      if (!kept_files.contains(warc)) continue;
      const auto size = file_size(archive_.captures() / warc);
      std::uint64_t waste = 0;
      for (auto end = size; const auto start : offsets[folder] | std::views::reverse) {
        if (!needs_[folder].contains({warc, start})) waste += end - start;
        end = start;
      }
      if (waste == 0) continue;
      if (size <= kAlwaysRepackedBytes || waste * 100 >= size * kMostWastePercent ||
          entry.at < long_ago) {
        plan_.unwanted.kept_folders.insert(folder);
      } else {
        plan_.waiting += waste;
      }
    }
    for (const auto* folders : {&plan_.unwanted.captures, &plan_.unwanted.kept_folders}) {
      for (const auto& folder : *folders) plan_.moving.merge(needs_[folder]);
    }
  }

  /// Also those that an earlier expiry had to leave.
  void choose_reports() {
    if (plan_.expired.empty() && snapshot_.expired().empty()) return;
    Unwanted outdated;
    for (const auto& report : files_below(archive_, archive_.reports())) {
      if (report.starts_with("reports/.")) continue;
      progress_.advance();
      if (holds_expired(snapshot_, report, plan_.unwanted.captures))
        outdated.reports.insert(report);
    }
    auto [removable, kept] = why_kept(snapshot_, std::move(outdated));
    plan_.unwanted.reports = removable.items().reports;
    plan_.kept_reports = std::move(kept);
    for (const auto& report : request_.spared) {
      if (plan_.unwanted.reports.erase(report) > 0)
        plan_.kept_reports.push_back({.rule = KeptBecause::Rule::delivery,
                                      .item = report,
                                      .keeper = "the run that has just packed it"});
    }
  }

  void count_freed() {
    const auto& unwanted = plan_.unwanted;
    for (const auto& path : unwanted.reports) plan_.freed += file_size(archive_.root() / path);
    for (const auto* folders : {&unwanted.captures, &unwanted.kept_folders}) {
      for (const auto& folder : *folders) {
        for (const auto& path : files_below(archive_, archive_.capture(folder))) {
          if (!is_kept_for_ever(path)) plan_.freed += file_size(archive_.root() / path);
        }
      }
    }
    for (const auto& [place, listed] : plan_.moving)
      plan_.freed -=
          std::min(plan_.freed, copy_record(snapshot_, {place.first, place.second}, {}).length);
  }

  const Snapshot& snapshot_;
  const ExpiryRequest& request_;
  const Progress& progress_;
  const Archive& archive_ = snapshot_.archive();
  const Removals& removals_ = removals_of(snapshot_);
  ExpiryPlan plan_;
  std::map<std::string, decltype(ExpiryPlan::moving)> needs_;  ///< By folder.
};

/// Returns the digests of the files that it has written.
std::map<std::string, std::string> write_moved(const Snapshot& snapshot, const ExpiryPlan& plan,
                                               const std::filesystem::path& folder) {
  AtomicFile warc{folder / kWarcName, folder / "warc.part"};
  AtomicFile table{folder / kMovedFile, folder / "table.part"};
  std::uint64_t size = 0;
  for (const auto& [place, listed] : plan.moving) {
    table.write(fmt::format("{} {}\n", listed, size));
    size += copy_record(snapshot, {place.first, place.second}, [&](std::string_view piece) {
              warc.write(piece);
            }).length;
  }
  warc.commit();
  table.commit();
  // Read back, since the originals are about to go.
  const auto copy = File::open_to_read(folder / kWarcName);
  for (std::uint64_t offset = 0; offset < size;) offset = read_record(copy, offset).end;
  return {{std::string{kWarcName}, sha256_of_file(folder / kWarcName)},
          {std::string{kMovedFile}, sha256_of_file(folder / kMovedFile)}};
}

}  // namespace

ExpiryPlan plan_expiry(const Snapshot& snapshot, const ExpiryRequest& request,
                       const Progress& progress) {
  return ExpiryPlanner{snapshot, request, progress}.run();
}

std::optional<LedgerEntry> expire(Writer& writer, const ExpiryPlan& plan, LedgerEntry entry) {
  const auto snapshot = writer.lock_ledger();
  const auto removable = require_removable(snapshot, plan.unwanted);
  if (plan.expired.empty()) {
    writer.remove_reports(removable);
    return std::nullopt;
  }
  const auto& items = removable.items();
  action::Expire expiry{.captures = plan.expired,
                        .reports_removed = {items.reports.begin(), items.reports.end()},
                        .dropped = {items.kept_folders.begin(), items.kept_folders.end()}};
  if (!plan.moving.empty()) expiry.kept = write_moved(snapshot, plan, writer.removal_folder());
  entry.action = std::move(expiry);
  return writer.remove(removable, std::move(entry));
}

}  // namespace sitekeep::storage
