#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/options/command.hpp"
#include "cli/options/delivery_arguments.hpp"
#include "storage/replica/replicate.hpp"

namespace sitekeep::cli {

/// Where an archive is replicated to, and how.
struct Replica {
  std::shared_ptr<net::Store> store;
  storage::ReplicaOptions options;
};

/// The replica at `address`, which may be a SECRET and was given with `flag`. Contacts nobody.
/// Throws std::invalid_argument.
[[nodiscard]] Replica load_replica(const DeliveryArguments& arguments, const std::string& flag,
                                   const std::string& address, const RetryPolicy& retry);

/// A replica as the user typed it, or as a settings file names it.
struct ReplicaArguments {
  std::string address;
  std::int64_t attempts = RetryPolicy{}.attempts;
  std::chrono::milliseconds retry_delay = RetryPolicy{}.delay;
  DeliveryArguments store;

  /// Adds options that point into this object.
  [[nodiscard]] std::vector<Option> with_options(std::vector<Option> options);
  [[nodiscard]] RetryPolicy retry() const { return {static_cast<int>(attempts), retry_delay}; }
};

/// The one that the settings file names with `replicate`, if any. Throws std::invalid_argument.
[[nodiscard]] std::optional<Replica> replica_in_settings(const std::filesystem::path& file,
                                                         const CommandTable& commands);

}  // namespace sitekeep::cli
