#include "cli/jobs/replica_witness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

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
  return use == LedgerUse::sending ? "so nothing is handed out" : "so nothing is removed";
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

/// Returns a sentence on why the replica could not be read, or an empty text.
std::string ask_replica(const storage::Archive& archive, net::Store& store, LedgerUse use) {
  const auto unread = [&](const std::exception& error) {
    return fmt::format("The replica at {} cannot be read: {}.", store.name(), error.what());
  };
  try {
    if (const auto entry = entry_only_in_replica(archive, store); !entry.empty())
      refuse_for_entry(archive, store.name(), entry, use);
    return {};
  } catch (const net::RemoteError& error) {
    return unread(error);
  } catch (const storage::DamagedIndex& error) {
    return unread(error);
  }
}

/// The same, for the replica in the settings. Without one, it is enough that any folder answers.
std::string ask_each_replica(const storage::Archive& archive,
                             const std::optional<Replica>& in_settings, LedgerUse use) {
  std::vector<std::string> unread;
  if (in_settings) unread.push_back(ask_replica(archive, *in_settings->store, use));
  for (const auto& note : storage::replica_notes(archive)) {
    const auto& place = note.destination;
    if (note.replicated_at.empty() || (in_settings && in_settings->store->name() == place))
      continue;
    if (place.starts_with('/')) {
      unread.push_back(ask_replica(archive, *load_store({}, "replicate", place), use));
    } else if (!in_settings && use == LedgerUse::removing) {
      print_notes({fmt::format(
          "The replica at {} is asked for lost holds only if the settings file names it.", place)});
    }
  }
  if (in_settings) return unread.front();
  return unread.empty() || std::ranges::count(unread, "") > 0 ? "" : unread.front();
}

void heed_unread_replica(const std::string& unread, LedgerUse use) {
  if (unread.empty() || use == LedgerUse::adding) return;
  if (use == LedgerUse::sending) {
    print_notes({unread + " If this archive was put back from a backup, it may hand out what has "
                          "been erased since."});
    return;
  }
  throw storage::Forbidden{fmt::format(
      "nothing is removed, since only the replica would know of a legal hold that was lost with a "
      "backup. {} If you are sure that this archive was not put back from a backup, add "
      "--without-replica to `expire` or `erase`",
      unread)};
}

}  // namespace

void ask_replicas(const storage::Archive& archive, const std::optional<Replica>& in_settings,
                  LedgerUse use) {
  heed_unread_replica(ask_each_replica(archive, in_settings, use), use);
}

Command asking_replicas(Command command, LedgerUse use, const CommandTable& commands) {
  const auto without_replica = std::make_shared<bool>();
  if (use == LedgerUse::removing) {
    command.options.push_back(typed_only(
        {"without-replica", "", "Remove although the replica cannot be asked for lost holds",
         without_replica.get()}));
  }
  command.run = [run = std::move(command.run), use, commands,
                 without_replica](const CommonOptions& common) {
    const storage::Archive archive{common.archive.empty() ? "." : common.archive};
    if (!storage::looks_like_archive(archive.root())) return run(common);
    std::string unread;
    try {
      unread = ask_each_replica(
          archive,
          common.config.empty() ? std::nullopt : replica_in_settings(common.config, commands), use);
    } catch (const std::invalid_argument& error) {
      unread = fmt::format("The replica cannot be read: {}.", error.what());
    }
    if (!*without_replica) heed_unread_replica(unread, use);
    return run(common);
  };
  return command;
}

}  // namespace sitekeep::cli
