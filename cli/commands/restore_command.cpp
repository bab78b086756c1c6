#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/jobs/verify_archive.hpp"
#include "cli/options/delivery_arguments.hpp"
#include "cli/options/settings_file.hpp"

namespace sitekeep::cli {
namespace {

struct RestoreArguments {
  std::string from;
  DeliveryArguments store;
};

std::shared_ptr<net::Store> replica_to_restore(const RestoreArguments& arguments,
                                               const std::filesystem::path& settings) {
  if (!arguments.from.empty()) return load_store(arguments.store, "from", arguments.from);
  if (settings.empty())
    throw std::invalid_argument{
        "name the replica with --from, or the site's settings with --config"};
  std::string address;
  const auto named = salvaged_values(settings, secret({"replicate", "DEST", "", &address}));
  if (named.empty() || named.front().empty())
    throw std::invalid_argument{settings.string() +
                                " has no `replicate`, so name the replica with --from"};
  return load_store(arguments.store, "replicate", named.front());
}

Exit run_restore(const RestoreArguments& arguments, const CommonOptions& common) {
  const auto store = replica_to_restore(arguments, common.config);
  if (common.archive.empty())
    throw std::invalid_argument{"name the folder to build with --archive"};
  return verify_archive(storage::Archive{common.archive},
                        {.repair = true, .replica = store.get(), .is_restore = true}, common.json);
}

}  // namespace

Command restore_command() {
  const auto arguments = std::make_shared<RestoreArguments>();
  return {"restore", "Build an archive from a replica",
          "sitekeep restore --from s3://vault/example.com/ --archive example.com",
          with_store_options({typed_only(secret({"from", "DEST",
                                                 "The replica to restore from. The archive is "
                                                 "built in the folder that --archive names, and is "
                                                 "then verified [`replicate` in the settings file]",
                                                 &arguments->from}))},
                             arguments->store),
          [arguments](const CommonOptions& common) { return run_restore(*arguments, common); }};
}

}  // namespace sitekeep::cli
