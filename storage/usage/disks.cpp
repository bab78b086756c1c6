#include "storage/usage/disks.hpp"

#include <algorithm>
#include <chrono>
#include <ranges>
#include <set>

#include "common/base/error.hpp"
#include "common/base/timestamp.hpp"
#include "storage/usage/disk_use.hpp"
#include "storage/usage/forecast.hpp"

namespace sitekeep::storage {
namespace {

using UsageByRoot = std::map<std::filesystem::path, std::optional<Usage>>;

/// The other archives in the same folders, if they are still being captured.
UsageByRoot neighbours_of(const UsageByRoot& archives) {
  constexpr std::chrono::days kGivenUpAfter{62};
  const auto long_ago = format_time(current_time() - kGivenUpAfter);
  std::set<std::filesystem::path> folders;
  for (const auto& root : archives | std::views::keys) folders.insert(root.parent_path());
  UsageByRoot found;
  for (const auto& folder : folders) {
    try {
      each_name_in(folder, [&](std::string_view name) {
        std::error_code unknown;
        if (archives.contains(folder / name) || !exists(folder / name / "captures", unknown))
          return;
        const Archive archive{folder / name};
        if (archives.contains(archive.root())) return;  // Under another name.
        auto usage = noted_usage(archive);
        if (!usage || usage->measured_at >= long_ago) found[archive.root()] = std::move(usage);
      });
    } catch (const std::runtime_error&) {
      continue;  // We may enter the folder, but not list it.
    }
  }
  return found;
}

}  // namespace

std::optional<std::uint64_t> days_until_full(std::uint64_t free,
                                             const std::vector<Usage>& archives) {
  constexpr std::uint64_t kHundredYears = 36'525;
  std::uint64_t reserve = 0;  // A new report is packed before an old one is removed.
  for (const auto& usage : archives) reserve = std::max(reserve, usage.night_needs);
  const auto has_room = [&](std::uint64_t days) {
    auto needed = static_cast<double>(reserve);
    for (const auto& usage : archives) {
      needed += bytes_after(usage.growth, static_cast<double>(days)) +
                bytes_after(usage.filling_reports, static_cast<double>(days));
    }
    return needed < static_cast<double>(free);
  };
  if (has_room(kHundredYears)) return std::nullopt;
  std::uint64_t enough = 0;
  for (auto too_many = kHundredYears; too_many - enough > 1;) {
    const auto middle = (enough + too_many) / 2;
    (has_room(middle) ? enough : too_many) = middle;
  }
  return enough;
}

std::vector<Disk> disks_of(const UsageByRoot& archives) {
  constexpr double kDaysPerMonth = 365.2425 / 12;
  std::map<std::uint64_t, std::pair<Disk, std::vector<Usage>>> by_file_system;
  const auto add = [&](const std::filesystem::path& root, const std::optional<Usage>& usage) {
    const auto file_system = file_system_of(root / "captures");
    if (!file_system) return;
    auto& [disk, usages] = by_file_system[*file_system];
    if (archives.contains(root)) disk.archives.push_back(root);
    ++disk.counted;
    if (!usage || !usage->knows_growth) ++disk.unknown;
    if (!usage) return;
    disk.per_month += static_cast<std::uint64_t>(bytes_after(usage->growth, kDaysPerMonth));
    usages.push_back({.growth = usage->growth,
                      .filling_reports = usage->filling_reports,
                      .night_needs = usage->night_needs});
  };
  for (const auto& [root, usage] : archives) add(root, usage);
  for (const auto& [root, usage] : neighbours_of(archives)) add(root, usage);

  std::vector<Disk> disks;
  for (auto& [disk, usages] : by_file_system | std::views::values) {
    const auto free =
        disk.archives.empty() ? std::nullopt : free_bytes_at(disk.archives.front() / "captures");
    if (!free) continue;
    disk.free = *free;
    disk.days_left = days_until_full(*free, usages);
    disks.push_back(std::move(disk));
  }
  std::ranges::sort(disks, {}, &Disk::archives);
  return disks;
}

}  // namespace sitekeep::storage
