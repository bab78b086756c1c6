#pragma once

#include <cstdint>
#include <optional>

#include "common/base/timestamp.hpp"
#include "storage/record/ledger.hpp"
#include "storage/usage/usage.hpp"

namespace sitekeep::storage {

/// What becomes of an archive's size if it goes on as in its last month.
struct Forecast {
  std::optional<std::uint64_t> per_month;  ///< Nothing while the archive is too young to tell.
  /// When the oldest crawl has been kept for the retention period. Nothing without the one or the
  /// other. It may have passed.
  std::optional<Timestamp> end_of_period;
  /// The size then. Nothing if the growth is not known, or if that day has passed and the archive
  /// grows on.
  std::optional<std::uint64_t> size_at_end;
  /// Whether expiry has been seen to run, and no hold stands in its way. Either the last capture
  /// ran it, or it has removed captures twice in the last ten weeks and is not behind.
  bool levels_off = false;
  std::optional<std::uint64_t> most_growth;  ///< If it levels off: by how much it can still grow.
};

[[nodiscard]] Forecast make_forecast(const Usage& usage, const Ledger& ledger, Timestamp now);

/// What will have come after that many days.
[[nodiscard]] double bytes_after(const Inflow& inflow, double days);

}  // namespace sitekeep::storage
