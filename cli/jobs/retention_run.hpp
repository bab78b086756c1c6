#pragma once

#include <optional>
#include <string>

#include "storage/record/archive.hpp"
#include "storage/record/ledger.hpp"

// The ledger alone says how long records are kept. The `retention` of a settings file can set or
// lengthen that period, by an entry like any other, but can never shorten it.

namespace sitekeep::cli {

/// The reason in such an entry.
inline constexpr std::string_view kRetentionBySettings = "Set by the site's settings";

/// Whether `period` would let go of something that `other` keeps.
[[nodiscard]] bool is_shorter(const storage::action::Retain& period,
                              const storage::action::Retain& other);

/// Whether the ledger has no period, or a shorter one.
[[nodiscard]] bool would_lengthen(const storage::action::Retain& period,
                                  const storage::Ledger& ledger);

/// What to tell the operator if the ledger has a longer period than the settings.
[[nodiscard]] std::optional<std::string> longer_period_warning(
    const storage::action::Retain& period, const storage::Archive& archive);

/// Enters the period in the ledger, unless one that is at least as long is in force. Throws as
/// Writer::append() does.
[[nodiscard]] std::optional<storage::LedgerEntry> lengthen_retention(
    const storage::action::Retain& period, const storage::Archive& archive,
    const std::string& operator_name);

}  // namespace sitekeep::cli
