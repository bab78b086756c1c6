#include "cli/setup/place_trials.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <optional>
#include <ranges>

#include "cli/jobs/delivery_run.hpp"
#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "storage/catalog/catalog.hpp"
#include "storage/writer/known_damage.hpp"
#include "storage/writer/outbox.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::cli {
namespace {

/// Writes, syncs and locks a file in the folder or, if that is yet to be made, in the nearest one
/// above it. Returns a sentence. Throws StorageError.
std::string try_writing(const std::filesystem::path& wanted) {
  auto folder = wanted;
  while (!exists(folder)) folder = folder.parent_path();
  auto name = (folder / ".sitekeep-check-XXXXXX").string();
  const int descriptor = ::mkstemp(name.data());
  if (descriptor < 0) throw_errno(folder, "create a file there");
  File file{descriptor};
  std::filesystem::remove(name);
  try {
    file.write("A trial.\n");
    file.sync();
    static_cast<void>(file.try_lock());
  } catch (const StorageError& error) {
    throw StorageError{folder, trim(error.what(), ": ")};
  }
  return fmt::format("{} can be {}, and {} are free.", wanted.string(),
                     folder == wanted ? "written to" : "made",
                     format_size(space(folder).available));
}

bool is_local_folder(const net::Destination& place) { return place.name().starts_with('/'); }

/// Turns the place's own words, which do not name it, into a finding.
Finding at_place(const net::Destination& place, const std::function<Finding()>& trial) {
  try {
    return trial();
  } catch (const net::RemoteError& error) {
    return to_mend(fmt::format("{}: {}", place.name(), error.what()),
                   is_local_folder(place) ? "" : "Check the address and the credentials.");
  }
}

/// The last report that the destination has taken, if there is one.
std::optional<storage::Delivery> last_delivery(const storage::Archive& archive,
                                               const net::Destination& destination) {
  for (const auto& outbox : storage::list_outboxes(archive)) {
    if (outbox.destination != destination.name()) continue;
    for (const auto& [name, state] : outbox.states | std::views::reverse) {
      if (state == storage::DeliveryState::settled)
        return storage::read_delivery(outbox.path_of(name, state));
    }
  }
  return std::nullopt;
}

Finding try_server(net::Destination& destination) {
  auto* const store = dynamic_cast<net::Store*>(&destination);
  if (store == nullptr)
    return worked("The health check of " + destination.name() + " gets an answer.",
                  "the credentials and an upload, which would store a file");
  try {
    static_cast<void>(store->list(""));
  } catch (const net::RemoteError& error) {
    // Deliveries need no right to list. A wrong key gets another answer than this one.
    if (std::string_view{error.what()}.find("(AccessDenied)") == std::string_view::npos) throw;
  }
  return worked(destination.name() + " accepts the credentials.",
                "an upload, which would store a file");
}

}  // namespace

Finding try_archive(const storage::Archive& archive) {
  return attempt("archive", "Give this user the right to write there, or change `archive`.", [&] {
    const storage::Writer writer{archive};  // It refuses a replica, and touches nothing.
    storage::require_known_format(archive);
    const storage::Snapshot snapshot{archive};
    if (const auto damage = known_damage(snapshot, snapshot.ledger()); !damage.empty())
      return to_mend("The archive is damaged: " + damage, "Run `sitekeep verify` on it.");
    return worked(try_writing(archive.root()));
  });
}

Finding try_replica(CaptureArguments arguments, const storage::Archive& archive) {
  return attempt("replica", "Mend that, or change `replicate`.", [&] {
    prepare_replica(arguments);
    if (!arguments.replica)
      return not_set("A lost disk would lose the archive. Set `replicate` to keep a second copy.");
    auto& store = *arguments.replica->store;
    refuse_own_folder(archive, store);
    return at_place(store, [&] {
      const auto obstacle = storage::obstacle_to_replicating(storage::Snapshot{archive}, store);
      if (!obstacle.empty())
        return to_mend(fmt::format("{} cannot be used, since {}", store.name(), obstacle));
      if (is_local_folder(store)) return worked(try_writing(store.name()));
      return worked(store.name() + " accepts the credentials, and holds no other archive.",
                    store.has_locks() ? "an upload and its lock, which would store a file"
                                      : "an upload, which would store a file");
    });
  });
}

Finding try_delivery(CaptureArguments arguments, const storage::Archive& archive) {
  return attempt("delivery", "Mend that, or change `deliver`.", [&] {
    prepare_delivery(arguments);
    if (!arguments.destination) return not_set("Reports stay in the archive's reports/ folder.");
    auto& destination = *arguments.destination;
    refuse_own_folder(archive, destination);
    return at_place(destination, [&] {
      const auto last = last_delivery(archive, destination);
      destination.check_health(!last);
      if (last) destination.check_place(last->place);
      return is_local_folder(destination) ? worked(try_writing(destination.name()))
                                          : try_server(destination);
    });
  });
}

}  // namespace sitekeep::cli
