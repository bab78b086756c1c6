#include "cli/jobs/replica_witness.hpp"

#include <fmt/format.h>

#include "cli/output/output.hpp"
#include "storage/checks/archive_check.hpp"
#include "storage/record/retention.hpp"
#include "storage/replica/replica_index.hpp"
#include "storage/writer/known_damage.hpp"
#include "storage/writer/upkeep.hpp"

namespace sitekeep::cli {
namespace {

std::string_view refusal_for(LedgerUse use) {
  if (use == LedgerUse::adding) return "so the ledger cannot be relied on";
  return use == LedgerUse::sending ? "so nothing is sent" : "so nothing is removed";
}

void refuse_for_entry(const storage::Archive& archive, const std::string& replica,
                      const std::string& entry, LedgerUse use) {
  // Each command has its own answer to a ledger that is damaged here.
  if (const storage::Snapshot snapshot{archive};
      !known_damage(snapshot, snapshot.abridged_ledger()).empty())
    return;
  const bool has_another = exists(archive.root() / entry);
  if (has_another && use == LedgerUse::adding) return;  // That is how the entry is repeated.
  throw storage::Forbidden{fmt::format(
      "the replica at {} holds {}, which this archive lacks. That entry may be a legal hold or an "
      "erasure, {}. {}",
      replica, entry, refusal_for(use),
      has_another ? "This archive has another entry of that number. Restore the replica into an "
                    "empty folder, and read its `sitekeep log`. Go on with that archive, or repeat "
                    "its holds here, move the replica away, and then repeat its erasures"
                  : "To bring it back, run `sitekeep verify --repair --from` with the replica")};
}

/// Returns why the replica could not be read, or an empty text.
std::string ask_replica(const storage::Archive& archive, net::Store& store, LedgerUse use) {
  try {
    if (const auto entry = entry_only_in_replica(archive, store); !entry.empty())
      refuse_for_entry(archive, store.name(), entry, use);
    return {};
  } catch (const net::RemoteError& error) {
    return error.what();
  } catch (const storage::DamagedIndex& error) {
    return error.what();
  }
}

[[noreturn]] void refuse_removal_unasked(std::string_view cause) {
  throw storage::Forbidden{fmt::format(
      "nothing is removed, since the replica cannot be asked for a legal hold that this archive "
      "has lost: {}. Mend that, and try again. If you are sure that the archive was not put back "
      "from a backup, you can run `expire` or `erase` with --archive in place of --config",
      cause)};
}

}  // namespace

void ask_replicas(const storage::Archive& archive, const std::optional<Replica>& in_settings,
                  LedgerUse use) {
  if (in_settings) {
    const auto cause = ask_replica(archive, *in_settings->store, use);
    if (!cause.empty() && use == LedgerUse::removing) refuse_removal_unasked(cause);
  }
  for (const auto& note : storage::replica_notes(archive)) {
    const auto& place = note.destination;
    if (note.replicated_at.empty() || (in_settings && in_settings->store->name() == place))
      continue;
    const bool was_asked = place.starts_with('/') &&
                           ask_replica(archive, *load_store({}, "replicate", place), use).empty();
    if (!was_asked && use == LedgerUse::removing) {
      print_notes({fmt::format(
          "The replica at {} was not asked for legal holds. That matters if this archive was put "
          "back from a backup.",
          place)});
    }
  }
}

Command asking_replicas(Command command, LedgerUse use, const CommandTable& commands) {
  command.run = [run = std::move(command.run), use, commands](const CommonOptions& common) {
    const storage::Archive archive{common.archive.empty() ? "." : common.archive};
    if (!storage::looks_like_archive(archive.root())) return run(common);
    std::optional<Replica> replica;
    try {
      if (!common.config.empty()) replica = replica_in_settings(common.config, commands);
    } catch (const std::invalid_argument& error) {
      if (use == LedgerUse::removing) refuse_removal_unasked(error.what());
    }
    ask_replicas(archive, replica, use);
    return run(common);
  };
  return command;
}

}  // namespace sitekeep::cli
