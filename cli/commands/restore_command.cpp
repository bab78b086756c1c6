#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/jobs/verify_archive.hpp"
#include "cli/options/delivery_arguments.hpp"

namespace sitekeep::cli {
namespace {

struct RestoreArguments {
  std::string from;
  DeliveryArguments store;
};

Exit run_restore(const RestoreArguments& arguments, const CommonOptions& common) {
  if (arguments.from.empty() || common.archive.empty())
    throw std::invalid_argument{
        "restore needs --from, the replica, and --archive, the folder to build"};
  const auto store = load_store(arguments.store, "from", arguments.from);
  return verify_archive(storage::Archive{common.archive},
                        {.repair = true, .replica = store.get(), .lists_repairs = false},
                        common.json);
}

}  // namespace

Command restore_command() {
  const auto arguments = std::make_shared<RestoreArguments>();
  return {"restore", "Build an archive from a replica",
          "sitekeep restore --from s3://vault/example.com/ --archive example.com",
          with_store_options(
              {typed_only(secret({"from", "DEST",
                                  "The replica to restore from, which is required. The archive is "
                                  "built in the folder that --archive names, and is then verified",
                                  &arguments->from}))},
              arguments->store),
          [arguments](const CommonOptions& common) { return run_restore(*arguments, common); }};
}

}  // namespace sitekeep::cli
