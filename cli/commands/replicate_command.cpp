#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/input/interrupt.hpp"
#include "cli/jobs/delivery_run.hpp"
#include "cli/jobs/replica_run.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/replica_arguments.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress_line.hpp"

namespace sitekeep::cli {
namespace {

struct ReplicateArguments {
  std::string to;
  bool check = false;
  ReplicaArguments replica;
};

Exit run_replicate(const ReplicateArguments& arguments, const CommonOptions& common) {
  const auto& address = arguments.to.empty() ? arguments.replica.address : arguments.to;
  if (address.empty()) throw std::invalid_argument{"name the replica, with --to URL"};
  auto [store, options] =
      load_replica(arguments.replica.store, "to", address, arguments.replica.retry());
  const auto archive = existing_archive(common);
  refuse_own_folder(archive, *store);
  defer_interrupts();
  ProgressLine line{true};
  options.check = arguments.check;
  options.progress = line.watch();
  options.progress.begin("Replicating");
  auto replication = storage::replicate(archive, *store, options);
  if (options.lock_period && !options.lock_period->empty() && !store->has_locks()) {
    replication.notes.push_back(
        missing_period_warning(archive, options.lock_period)
            .value_or(
                "The replica's files are not locked, since `retain-for` locks files only on S3."));
  }
  line.clear();
  if (common.json) {
    print_json(replication_json(replication));
  } else {
    print_replication(replication);
  }
  return exit_of(replication);
}

}  // namespace

Command replicate_command() {
  const auto arguments = std::make_shared<ReplicateArguments>();
  return {
      "replicate", "Bring the replica, a second copy of the archive, up to date",
      "sitekeep replicate --to s3://vault/example.com/ --archive example.com",
      arguments->replica.with_options(
          {typed_only(secret({"to", "DEST",
                              "Where the second copy is. Each site needs a place of its own, "
                              "which is empty at first [the place that --replicate names]",
                              &arguments->to})),
           {"check", "",
            "Check every file of the replica for damage, and mend it. Otherwise only new files are "
            "sent and checked",
            &arguments->check}}),
      [arguments](const CommonOptions& common) { return run_replicate(*arguments, common); }};
}

}  // namespace sitekeep::cli
