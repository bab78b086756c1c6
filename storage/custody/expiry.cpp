#include "storage/custody/expiry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "common/base/digest.hpp"
#include "common/formats/warc_writer.hpp"
#include "storage/custody/retention.hpp"
#include "storage/record/history.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::storage {
namespace {

std::string folder_of(const RecordLocation& place) {
  return place.file.substr(0, place.file.find('/'));
}

/// With the request that follows the answer to a POST.
std::uint64_t length_to_move(const Archive& archive, const RecordLocation& place) {
  const auto record = read_record(archive, place);
  const bool is_answer = !record.warc.first(kVariantField).empty();
  return (is_answer ? read_record(archive, {place.file, record.end}).end : record.end) -
         place.offset;
}

class ExpiryPlanner {
 public:
  ExpiryPlanner(const Archive& archive, const Progress& progress)
      : archive_{archive}, progress_{progress} {}

  ExpiryPlan run(const std::string& before) {
    if (before.empty() && in_force_.retention == nullptr)
      throw Forbidden{
          "no retention period is set; set one with `sitekeep retain`, or give --before DATE"};
    for (const auto* capture : history_.chain()) choose(*capture, before);
    if (plan_.expired.empty()) return std::move(plan_);
    for (const auto* capture : history_.chain()) {
      if (!going_.contains(capture->id)) note_needs(*capture);
    }
    choose_kept_folders();
    list_chores();
    return std::move(plan_);
  }

 private:
  /// By its date, in the chain, and among the crawls.
  [[nodiscard]] bool is_newest(const CaptureInfo& capture) const {
    auto newest_first = history_.chain() | std::views::reverse;
    const auto crawl =
        std::ranges::find_if(newest_first, [](const auto* each) { return !each->imported; });
    return &capture == &history_.captures().back() || &capture == history_.chain().back() ||
           (crawl != newest_first.end() && *crawl == &capture);
  }

  void choose(const CaptureInfo& capture, const std::string& before) {
    if (is_newest(capture) || (!before.empty() && capture.finished_at >= before)) return;
    if (in_force_.retains(capture, current_time())) {
      if (!before.empty()) plan_.retained.push_back(capture.id);
      return;
    }
    for (const auto* hold : in_force_.holds_on(capture)) {
      bool covers = hold->url.empty();
      if (!covers)
        read_manifest(history_.checked_file(capture, "manifest.jsonl"),
                      [&](const auto& entry) { covers = covers || holds_url(*hold, entry.url); });
      if (!covers) continue;
      plan_.held[capture.id] = hold->name;
      return;
    }
    plan_.expired.push_back(capture.id);
    going_.insert(capture.id);
  }

  void need(const RecordLocation& record, const std::string& sha256) {
    const auto place = archive_.removals().place_of(record);
    const auto folder = folder_of(place);
    if (going_.contains(folder) || !is_capture_id(folder))
      needs_[folder][{place.file, place.offset}] = to_string(record);
    if (!sha256.empty()) contents_.insert(sha256);
  }

  void note_needs(const CaptureInfo& capture) {
    progress_.advance();
    read_manifest(history_.checked_file(capture, "manifest.jsonl"), archive_.removals(),
                  [&](const ManifestEntry& entry) {
                    if (entry.record) need(*entry.record, entry.sha256);
                    if (entry.original) need(*entry.original, "");
                  });
    read_lines(history_.checked_file(capture, "legacy.jsonl"), [&](std::string_view line) {
      auto file = parse_legacy_line(line);
      archive_.removals().apply(file);
      if (!file.record.file.empty()) need(file.record, file.sha256);
    });
  }

  /// A kept folder stays for as long as all its records are needed.
  void choose_kept_folders() {
    std::map<std::string, std::size_t> records;
    for (const auto& [listed, place] : archive_.removals().moved()) ++records[folder_of(place)];
    for (const auto& entry : archive_.removals().ledger().entries) {
      std::set<std::uint64_t> offsets;
      for (const auto& [listed, copy] : entry.redacted) offsets.insert(copy.offset);
      records[kept_folder(entry.sequence)] += offsets.size();
    }
    for (const auto& [path, sha256] : archive_.removals().kept_files()) {
      const auto folder = folder_of({path});
      if (path.ends_with(kWarcName) && needs_[folder].size() < records[folder])
        plan_.dropped.push_back(folder);
    }
    for (const auto& folders : {plan_.expired, plan_.dropped}) {
      for (const auto& folder : folders) plan_.moving.merge(needs_[folder]);
    }
  }

  void list_chores() {
    auto& remove = plan_.chores.remove;
    plan_.reports = reports_holding(archive_, going_);
    // A later report holds the earlier version of what had changed.
    std::set<std::string> quoting;
    for (const auto* capture : history_.chain()) {
      if (going_.contains(capture->id) || !capture->files.contains("changes.jsonl")) continue;
      read_lines(history_.checked_file(*capture, "changes.jsonl"), [&](std::string_view line) {
        constexpr std::string_view kSince = R"("since":")";
        const auto at = line.find(kSince);
        const auto since = at == std::string_view::npos ? "" : line.substr(at + kSince.size());
        if (line.find(R"("before/)") != std::string_view::npos &&
            going_.contains(std::string{since.substr(0, since.find('"'))}))
          quoting.insert(capture->id);
      });
    }
    std::ranges::copy(reports_holding(archive_, quoting), std::back_inserter(plan_.reports));
    remove.insert(plan_.reports.begin(), plan_.reports.end());
    for (const auto& folders : {plan_.expired, plan_.dropped}) {
      for (const auto& folder : folders) {
        for (const auto& path : files_below(archive_, archive_.capture(folder))) {
          if (!path.ends_with("/capture.json")) remove.insert(path);
        }
      }
    }
    for (const auto& path : files_below(archive_, archive_.texts())) {
      if (!contents_.contains(path.substr(path.rfind('/') + 1))) remove.insert(path);
    }
    for (const auto& path : remove) plan_.freed += file_size(archive_.root() / path);
    for (const auto& [place, listed] : plan_.moving)
      plan_.freed -= std::min(plan_.freed, length_to_move(archive_, {place.first, place.second}));
  }

  const Archive& archive_;
  const Progress& progress_;
  History history_{archive_};
  InForce in_force_{archive_.removals().ledger()};
  ExpiryPlan plan_;
  std::set<std::string> going_;
  std::map<std::string, decltype(ExpiryPlan::moving)> needs_;  ///< By folder.
  std::unordered_set<std::string> contents_;
};

void write_moved(const Archive& archive, const ExpiryPlan& plan,
                 const std::filesystem::path& folder, LedgerEntry& entry) {
  AtomicFile warc{folder / kWarcName, folder / "warc.part"};
  AtomicFile table{folder / kMovedFile, folder / "table.part"};
  std::uint64_t size = 0;
  for (const auto& [place, listed] : plan.moving) {
    const auto length = length_to_move(archive, {place.first, place.second});
    File::open_to_read(archive.captures() / place.first)
        .read_range(place.second, length, [&](std::string_view piece) { warc.write(piece); });
    table.write(fmt::format("{} {}\n", listed, std::exchange(size, size + length)));
  }
  warc.commit();
  table.commit();
  // Read back, since the originals are about to go.
  const auto copy = File::open_to_read(folder / kWarcName);
  for (std::uint64_t offset = 0; offset < size;) offset = read_record(copy, offset).end;
  for (const auto name : {kWarcName, kMovedFile})
    entry.kept[std::string{name}] = sha256_of_file(folder / name);
}

}  // namespace

ExpiryPlan plan_expiry(const Archive& archive, const std::string& before,
                       const Progress& progress) {
  return ExpiryPlanner{archive, progress}.run(before);
}

LedgerEntry expire(Removal& removal, const ExpiryPlan& plan, LedgerEntry entry) {
  entry.action = action::kExpire;
  entry.captures = plan.expired;
  entry.dropped = plan.dropped;
  entry.reports_removed = plan.reports;
  if (!plan.moving.empty()) write_moved(removal.archive(), plan, removal.folder(), entry);
  return removal.commit(std::move(entry), plan.chores);
}

}  // namespace sitekeep::storage
