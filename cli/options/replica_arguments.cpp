#include "cli/options/replica_arguments.hpp"

#include "cli/input/interrupt.hpp"
#include "cli/options/settings_file.hpp"

namespace sitekeep::cli {

Replica load_replica(const DeliveryArguments& arguments, const std::string& flag,
                     const std::string& address, const RetryPolicy& retry) {
  Replica replica{load_store(arguments, flag, address),
                  {.retry = retry,
                   .lock_period = lock_period(arguments),
                   .is_compliance = arguments.settings.s3.lock_mode == "compliance",
                   .progress = interruptible()}};
  const auto& options = replica.options;
  if (replica.store->has_locks() && options.is_compliance && !options.lock_period)
    throw std::invalid_argument{"--lock-mode needs --retain-for, as 365d"};
  return replica;
}

std::vector<Option> ReplicaArguments::with_options(std::vector<Option> options) {
  options.insert(options.end(),
                 {secret({"replicate", "DEST",
                          "The replica, as `capture` and a settings file name it", &address}),
                  {"attempts", "N", "Tries per file", Number{&attempts, 1, 100}},
                  {"retry-delay", "SECONDS", "The first wait; it doubles", &retry_delay}});
  return with_store_options(std::move(options), store);
}

std::optional<Replica> replica_in_settings(const std::filesystem::path& file,
                                           const CommandTable& commands) {
  ReplicaArguments arguments;
  auto readers = commands();
  readers.push_back({.options = arguments.with_options({})});
  CommonOptions common;
  apply_settings_file(file, readers, {}, common);
  if (arguments.address.empty()) return std::nullopt;
  return load_replica(arguments.store, "replicate", arguments.address, arguments.retry());
}

}  // namespace sitekeep::cli
