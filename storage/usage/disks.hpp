#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "storage/usage/usage.hpp"

namespace sitekeep::storage {

/// A disk that will be full sooner than this is worth a warning. Ordering another takes weeks.
inline constexpr std::uint64_t kDaysOfWarning = 90;

/// One file system, and how fast its archives fill it.
struct Disk {
  std::vector<std::filesystem::path> archives;  ///< Those on it that were asked about.
  std::uint64_t counted = 0;                    ///< With the archives that lie beside those.
  std::uint64_t unknown = 0;                    ///< Those of them whose growth is not known.
  std::uint64_t free = 0;
  std::uint64_t per_month = 0;
  /// Until a night no longer finds room. Nothing if what is known does not fill it in 100 years.
  std::optional<std::uint64_t> days_left;

  [[nodiscard]] bool is_low() const { return days_left && *days_left < kDaysOfWarning; }
};

/// The days until the archives need more than `free` bytes. Nothing if that takes over 100 years.
[[nodiscard]] std::optional<std::uint64_t> days_until_full(std::uint64_t free,
                                                           const std::vector<Usage>& archives);

/// The disks of these archives, given by their roots. Each also counts the archives that lie in the
/// same folder as one of these, by their notes. A disk that does not tell its free room is left
/// out.
[[nodiscard]] std::vector<Disk> disks_of(
    const std::map<std::filesystem::path, std::optional<Usage>>& archives);

}  // namespace sitekeep::storage
