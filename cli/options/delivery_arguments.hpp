#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/options/option.hpp"
#include "common/net/destinations/destination.hpp"

namespace sitekeep::cli {

/// The destination as the user typed it, for `deliver` and `capture` alike.
struct DeliveryArguments {
  std::vector<std::string> addresses;  ///< A list, so that a second one is refused, not lost.
  net::DestinationSettings settings;
  std::string retain_for;
};

/// The options point into `arguments`.
[[nodiscard]] std::vector<Option> delivery_options(DeliveryArguments& arguments);

/// What --retain-for says, if it is given. "0" is an empty period. Throws std::invalid_argument.
[[nodiscard]] std::optional<CalendarPeriod> lock_period(const DeliveryArguments& arguments);

/// Null if none is named. Reads the secrets and the AWS variables, and contacts nobody. Throws
/// std::invalid_argument. If the site `has_replica`, a lock in the settings may be meant for that.
[[nodiscard]] std::shared_ptr<net::Destination> load_destination(const DeliveryArguments& arguments,
                                                                 bool has_replica = false);

/// The same credentials, for the replica at `address`, which may be a SECRET and was given with
/// `flag`.
[[nodiscard]] std::shared_ptr<net::Store> load_store(const DeliveryArguments& arguments,
                                                     const std::string& flag,
                                                     const std::string& address);

/// For a command that has only a replica: delivery_options() without those for reports, and
/// --ca-file.
[[nodiscard]] std::vector<Option> with_store_options(std::vector<Option> options,
                                                     DeliveryArguments& arguments);

}  // namespace sitekeep::cli
