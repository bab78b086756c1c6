#include "storage/usage/measuring.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "common/base/error.hpp"
#include "common/base/timestamp.hpp"
#include "storage/record/raw/raw_readers.hpp"
#include "storage/usage/disk_use.hpp"
#include "storage/usage/forecast.hpp"
#include "storage/usage/growth.hpp"

namespace sitekeep::storage {
namespace {

/// `status` measures an archive of up to this many files itself, if it has to.
constexpr std::uint64_t kFewFiles = 20'000;
/// A repair or a move to another disk may change what old captures take.
constexpr std::uint64_t kCapturesPerFullMeasurement = 32;

std::uint64_t last_entry(const Snapshot& snapshot) {
  return snapshot.abridged_ledger().next_sequence() - 1;
}

/// Whether the record has only grown at its ends since the note.
bool has_only_grown(const Snapshot& snapshot, const Usage& usage) {
  const auto& ids = snapshot.begun_ids();
  return usage.last_removal == removals_of(snapshot).newest() &&
         usage.entries <= last_entry(snapshot) && usage.captures > 0 &&
         usage.captures <= ids.size() && ids[usage.captures - 1] == usage.last_capture;
}

void note_what_is_covered(const Snapshot& snapshot, Usage& usage) {
  const auto& ids = snapshot.begun_ids();
  // An unfinished capture will grow, so nothing may be added to its size.
  usage.last_capture = !ids.empty() && snapshot.archive().is_finished(ids.back()) ? ids.back() : "";
  usage.captures = ids.size();
  usage.entries = last_entry(snapshot);
  usage.last_removal = removals_of(snapshot).newest();
}

void measure_record(const Snapshot& snapshot, DiskUse& disk, Usage& usage) {
  const auto below = [&](const std::filesystem::path& folder) {
    const auto all = disk.of(folder);
    return all - std::min(all, disk.of_folder_alone(folder));
  };
  usage.sizes.captures = below(snapshot.archive().captures());
  usage.sizes.entries = below(snapshot.archive().root() / kLedgerFolder);
  note_what_is_covered(snapshot, usage);
}

void add_to_record(const Snapshot& snapshot, DiskUse& disk, Usage& usage) {
  constexpr std::uint64_t kMostEntriesOpened = 16;
  const auto& archive = snapshot.archive();
  const auto& ids = snapshot.begun_ids();
  for (auto place = usage.captures; place < ids.size(); ++place)
    usage.sizes.captures += disk.of(archive.capture(ids[place]));
  // Nearly every entry takes one block, so the middle one of the newest speaks for the rest.
  const auto last = last_entry(snapshot);
  const auto added = last - usage.entries;
  std::vector<std::uint64_t> sizes(std::min(added, kMostEntriesOpened));
  for (std::size_t back = 0; back < sizes.size(); ++back) {
    sizes[back] = disk.of(archive.root() / ledger_path(last - back));
    usage.sizes.entries += sizes[back];
  }
  std::ranges::sort(sizes);
  if (!sizes.empty()) usage.sizes.entries += (added - sizes.size()) * sizes[sizes.size() / 2];
  note_what_is_covered(snapshot, usage);
}

/// Commands other than `capture` change these. A report never changes under its name.
void measure_reports_and_caches(const Archive& archive, DiskUse& disk, Usage& usage) {
  auto& sizes = usage.sizes;
  std::error_code absent;
  const auto changed = last_write_time(archive.reports(), absent).time_since_epoch().count();
  if (std::exchange(usage.reports_changed, changed) != changed)
    sizes.reports = disk.of(archive.reports());
  sizes.working = disk.of(archive.catalog()) + disk.of(archive.root() / "derived") +
                  disk.of_folder_alone(archive.captures()) +
                  disk.of_folder_alone(archive.root() / kLedgerFolder);
}

void measure_outside_record(const Archive& archive, DiskUse& disk, Usage& usage) {
  constexpr std::array kMeasured{"captures", "ledger",  "pages",   "assets",
                                 "outbox",   "reports", "derived", "catalog.sqlite"};
  const auto& root = archive.root();
  auto& sizes = usage.sizes;
  usage.reports_changed = 0;
  measure_reports_and_caches(archive, disk, usage);
  sizes.latest = disk.of(root / "pages") + disk.of(root / "assets");
  sizes.outbox = disk.of(root / "outbox");
  sizes.other = disk.of_folder_alone(root);
  each_name_in(root, [&](std::string_view name) {
    if (std::ranges::count(kMeasured, name) > 0 || is_symlink(root / name)) return;
    try {
      sizes.other += disk.of(root / name);
    } catch (const StorageError&) {
      return;  // It is not ours, as lost+found is not.
    }
  });
}

/// What the night has added outside its own folder and reports/.
std::int64_t added_by_night(const Usage& before, const Usage& after) {
  const auto more = [&](std::uint64_t Sizes::* part) {
    const auto bytes = static_cast<std::int64_t>(after.sizes.*part) -
                       static_cast<std::int64_t>(before.sizes.*part);
    return after.last_removal == before.last_removal ? bytes : std::max<std::int64_t>(bytes, 0);
  };
  // An import or a partial capture in between has also added latest files.
  const bool is_next = after.captures == before.captures + 1;
  return more(&Sizes::entries) + more(&Sizes::outbox) + (is_next ? more(&Sizes::latest) : 0);
}

std::optional<Usage> measure_if_small(const Snapshot& snapshot, Usage usage) {
  try {
    DiskUse disk{kFewFiles};
    measure_record(snapshot, disk, usage);
    measure_outside_record(snapshot.archive(), disk, usage);
    usage.measured_at = format_time(current_time());
    measure_growth(snapshot, usage);
    return usage;
  } catch (const DiskUse::TooMany&) {
    return std::nullopt;
  }
}

}  // namespace

Usage measure_after_night(const Snapshot& snapshot, std::uint64_t keeps_reports, bool expires) {
  const auto before = noted_usage(snapshot.archive());
  auto usage = before.value_or(Usage{});
  DiskUse disk;
  if (has_only_grown(snapshot, usage) && usage.captures % kCapturesPerFullMeasurement != 0) {
    add_to_record(snapshot, disk, usage);
  } else {
    measure_record(snapshot, disk, usage);
  }
  measure_outside_record(snapshot.archive(), disk, usage);
  const auto now = current_time();
  usage.measured_at = format_time(now);
  usage.keeps_reports = keeps_reports;
  usage.expires = expires;
  if (before) usage.added += added_by_night(*before, usage);
  measure_growth(snapshot, usage);
  usage.growth.most = make_forecast(usage, snapshot.abridged_ledger(), now).most_growth;
  return usage;
}

std::optional<Usage> usage_now(const Snapshot& snapshot) {
  auto usage = noted_usage(snapshot.archive());
  try {
    const bool has_grown = usage && has_only_grown(snapshot, *usage);
    if (!has_grown || usage->captures != snapshot.begun_ids().size()) {
      if (auto fresh = measure_if_small(snapshot, usage.value_or(Usage{}))) return fresh;
    } else {
      usage->measured_at = format_time(current_time());
    }
    if (!usage) return std::nullopt;
    DiskUse disk;
    if (has_grown) add_to_record(snapshot, disk, *usage);
    measure_reports_and_caches(snapshot.archive(), disk, *usage);
    return usage;
  } catch (const StorageError&) {
    return noted_usage(snapshot.archive());  // Whoever asks may not look into every folder.
  }
}

}  // namespace sitekeep::storage
