#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "common/base/timestamp.hpp"
#include "storage/record/capture_info.hpp"
#include "storage/record/ledger.hpp"

namespace sitekeep::storage {

/// A hold or the retention period forbids what was asked. The message names it.
class Forbidden : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What the ledger says must be kept. It points into the ledger.
struct InForce {
  explicit InForce(const Ledger& ledger);

  /// Whether the capture ended inside the retention period.
  [[nodiscard]] bool retains(const CaptureInfo& capture, Timestamp now) const;
  /// The holds whose dates cover the capture.
  [[nodiscard]] std::vector<const LedgerEntry*> holds_on(const CaptureInfo& capture) const;

  const LedgerEntry* retention = nullptr;
  std::vector<const LedgerEntry*> holds;
};

/// What ended before this time is past the period of a `retain` entry. Months are those of the
/// calendar.
[[nodiscard]] std::string start_of_period(const LedgerEntry& retention, Timestamp now);

/// "7 years", "18 months", "90 days".
[[nodiscard]] std::string period_in_words(const LedgerEntry& retention);

/// Whether a hold's pattern matches the URL, percent-encoded or not. Throws std::invalid_argument
/// for a bad pattern.
[[nodiscard]] bool holds_url(const LedgerEntry& hold, const std::string& url);

}  // namespace sitekeep::storage
