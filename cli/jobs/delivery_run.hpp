#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cli/options/command.hpp"
#include "cli/output/progress_line.hpp"
#include "report/send/courier.hpp"

namespace sitekeep::cli {

/// report::deliver_reports, with progress and interrupts. Throws std::invalid_argument for a
/// destination inside the archive, and std::runtime_error if the archive is known to be damaged.
[[nodiscard]] report::DeliveryRound run_deliveries(const storage::Archive& archive,
                                                   net::Destination& destination,
                                                   report::CourierOptions options,
                                                   ProgressLine& progress);

/// Throws std::invalid_argument if the destination lies inside the archive.
void refuse_own_folder(const storage::Archive& archive, const net::Destination& destination);

[[nodiscard]] Exit exit_of(const report::DeliveryRound& round);

/// The object that `deliver --json` prints.
[[nodiscard]] nlohmann::ordered_json delivery_json(const report::DeliveryRound& round);

/// A line for each report that was settled or given up, and one on an outage.
void print_deliveries(const report::DeliveryRound& round);

}  // namespace sitekeep::cli
