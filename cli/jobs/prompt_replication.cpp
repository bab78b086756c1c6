#include "cli/jobs/prompt_replication.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/input/interrupt.hpp"
#include "cli/jobs/delivery_run.hpp"
#include "cli/jobs/replica_run.hpp"
#include "cli/output/progress_line.hpp"
#include "storage/writer/pending_removal.hpp"
#include "storage/writer/upkeep.hpp"

namespace sitekeep::cli {
namespace {

/// Runs `work`, and turns its failure into a warning.
bool warns_if_it_fails(const std::function<bool()>& work) {
  try {
    return work();
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    ProgressLine{false}.note(
        fmt::format("Warning: the replica is NOT up to date: {}", error.what()));
    return false;
  }
}

/// Differs once an entry is added, or an interrupted removal is finished.
std::string state_of_ledger(const storage::Archive& archive) {
  const auto ledger = storage::Ledger::read_abridged(archive.root());
  const bool is_settled = std::ranges::all_of(ledger.entries, [&](const auto& entry) {
    return !entry.removes() || storage::is_settled(archive, entry);
  });
  return ledger.digest() + (is_settled ? "" : " unsettled");
}

}  // namespace

bool replicate_with_warnings(const storage::Archive& archive, const Replica& replica) {
  return warns_if_it_fails([&] {
    refuse_own_folder(archive, *replica.store);
    const auto replication = storage::replicate(archive, *replica.store, replica.options);
    ProgressLine errors{false};
    for (const auto& line : replication_lines(replication)) errors.note(line);
    return exit_of(replication) == Exit::done;
  });
}

bool replicate_by_settings(const storage::Archive& archive, const std::filesystem::path& settings,
                           const CommandTable& commands) {
  return warns_if_it_fails([&] {
    const auto replica = settings.empty() ? std::nullopt : replica_in_settings(settings, commands);
    if (replica) return replicate_with_warnings(archive, *replica);
    for (const auto& note : storage::replica_notes(archive)) {
      ProgressLine{false}.note(fmt::format(
          "The replica at {} does not have this entry yet. `sitekeep replicate` sends it.",
          note.destination));
    }
    return true;
  });
}

Command then_replicating(Command command, const CommandTable& commands) {
  command.run = [run = std::move(command.run), commands](const CommonOptions& common) {
    const storage::Archive archive{common.archive.empty() ? "." : common.archive};
    if (std::error_code unknown; common.config.empty() && !exists(archive.replicas(), unknown))
      return run(common);
    const auto before = state_of_ledger(archive);
    const auto exit = run(common);
    if (state_of_ledger(archive) == before) return exit;
    defer_interrupts();
    return replicate_by_settings(archive, common.config, commands) || exit != Exit::done
               ? exit
               : Exit::gaps;
  };
  return command;
}

}  // namespace sitekeep::cli
