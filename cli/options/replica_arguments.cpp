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
  options.insert(options.end(), {secret({"replicate", "DEST",
                                         "The same as --to, under the name that `capture` uses. So "
                                         "one key in the settings file serves both commands",
                                         &address}),
                                 {"attempts", "N", "How often a file is tried if the server fails",
                                  Number{&attempts, 1, 100}},
                                 {"retry-delay", "TIME",
                                  "The wait before the second try. It doubles with each further "
                                  "try, up to 32 times this value",
                                  &retry_delay}});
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
