#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <optional>
#include <vector>

#include "cli/options/option.hpp"
#include "storage/custody/expiry.hpp"

namespace sitekeep::cli {

/// How `expire` and `erase` are told to go ahead.
struct Consent {
  bool dry_run = false;
  bool yes = false;

  [[nodiscard]] std::vector<Option> with_options(std::vector<Option> options);

  /// Whether to go ahead. Unless that is --yes, it calls `show`, which says whether there is
  /// anything to do, and then asks on a terminal. Throws std::invalid_argument if there is none,
  /// and std::runtime_error if the answer is no.
  [[nodiscard]] bool is_given(const std::function<bool()>& show) const;
};

/// Writer::begin_removal(), with a note if the writer has finished an earlier one.
[[nodiscard]] storage::Snapshot begin_removal(storage::Writer& writer);

struct Expiry {
  storage::ExpiryPlan plan;
  std::optional<storage::LedgerEntry> entry;  ///< Unless nothing expired.
  bool is_done = false;                       ///< False for a preview.
};

[[nodiscard]] Expiry run_expiry(const storage::Archive& archive,
                                const storage::ExpiryRequest& request, storage::LedgerEntry entry);
[[nodiscard]] nlohmann::ordered_json expiry_json(const Expiry& expiry);
void print_expiry(const Expiry& expiry);

}  // namespace sitekeep::cli
