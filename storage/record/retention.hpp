#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/timestamp.hpp"
#include "storage/record/capture_info.hpp"
#include "storage/record/ledger.hpp"

namespace re2 {
class RE2;
}  // namespace re2

namespace sitekeep::storage {

/// A rule of custody forbids what was asked. The message names it.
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

  /// The period that `retention` sets, or null.
  [[nodiscard]] const action::Retain* period() const {
    return retention == nullptr ? nullptr : retention->as<action::Retain>();
  }
  /// The hold of that name, or null.
  [[nodiscard]] const LedgerEntry* hold_named(std::string_view name) const;

  const LedgerEntry* retention = nullptr;
  std::vector<const LedgerEntry*> holds;  ///< Each is an action::Hold.
};

/// A capture without a date lies within those of every hold.
[[nodiscard]] bool is_within_dates(const CaptureInfo& capture, const action::Hold& hold);

/// What ended before this time is past the period. Months are those of the calendar.
[[nodiscard]] std::string start_of_period(const action::Retain& period, Timestamp now);
/// "7 years", "18 months", "90 days".
[[nodiscard]] std::string period_in_words(const action::Retain& period);

/// The URLs that a hold names. Its text counts both as a piece of an address, as people paste it,
/// and as a regular expression. Any thread may call.
class HeldUrls {
 public:
  explicit HeldUrls(const action::Hold& hold);
  ~HeldUrls();
  HeldUrls(HeldUrls&&) noexcept;

  /// Whether the URL is among them, percent-encoded or not.
  [[nodiscard]] bool contains(const std::string& url) const;
  /// Why the text is no regular expression, or an empty text.
  [[nodiscard]] std::string pattern_fault() const;

 private:
  std::vector<std::string> pieces_;
  std::unique_ptr<re2::RE2> pattern_;
};

}  // namespace sitekeep::storage
