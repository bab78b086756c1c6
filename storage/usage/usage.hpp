#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "storage/record/archive.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::storage {

/// What an archive takes on the disk, in bytes.
struct Sizes {
  std::uint64_t captures = 0;  ///< The folders in captures/.
  std::uint64_t entries = 0;   ///< The files of the ledger.
  std::uint64_t latest = 0;    ///< pages/ and assets/.
  std::uint64_t outbox = 0;
  std::uint64_t reports = 0;
  std::uint64_t working = 0;  ///< The catalog, derived/, and captures/ and ledger/ themselves.
  std::uint64_t other = 0;

  [[nodiscard]] std::uint64_t total() const {
    return captures + entries + latest + outbox + reports + working + other;
  }
};

/// Bytes that come each day, perhaps only until there are `most` of them.
struct Inflow {
  std::uint64_t per_day = 0;
  std::optional<std::uint64_t> most;
};

/// The note usage.json: an archive's size and growth, as a capture measured them. Like the other
/// notes it proves nothing, and one that is damaged counts as none.
struct Usage {
  std::string measured_at;
  Sizes sizes;

  // What `sizes` covers, so that the next measurement need only add to it.
  std::uint64_t captures = 0;
  std::string last_capture;
  std::uint64_t entries = 0;
  std::uint64_t last_removal = 0;
  std::int64_t reports_changed = 0;  ///< When a name in reports/ last came or went.

  // What the last nightly capture did.
  std::uint64_t keeps_reports = 0;  ///< 0 for all.
  bool expires = false;

  /// By the start of a day's first crawl, for the last month: how much the nights had added by then
  /// outside captures/ and reports/.
  std::map<std::string, std::int64_t> added_by;
  std::int64_t added = 0;  ///< The same, up to the last night.

  std::string kept_since;  ///< The end of the oldest crawl that has not expired.
  /// Whether the crawls span enough days to tell the growth. If not, the two inflows are empty.
  bool knows_growth = false;
  Inflow growth;
  Inflow filling_reports;         ///< Until there are as many reports as are kept.
  std::uint64_t night_needs = 0;  ///< The room for one more capture and its report.

  std::string warned_at;  ///< When an alert last said that the disk is filling.
};

[[nodiscard]] std::optional<Usage> noted_usage(const Archive& archive);
void note_usage(const Writer& writer, const Usage& usage);

}  // namespace sitekeep::storage
