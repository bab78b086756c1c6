#include "cli/setup/place_trials.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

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

std::filesystem::path nearest_existing(std::filesystem::path folder) {
  while (!exists(folder)) folder = folder.parent_path();
  return folder;
}

/// Of the file system on which the folder lies, or would be made. Throws StorageError.
dev_t device_under(const std::filesystem::path& wanted) {
  const auto folder = nearest_existing(wanted);
  struct stat facts{};
  if (::stat(folder.c_str(), &facts) != 0) throw_errno(folder, "look at it");
  return facts.st_dev;
}

/// Writes, syncs and locks a file in the folder or, if that is yet to be made, in the nearest one
/// above it. Returns a sentence. Throws StorageError.
std::string try_writing(const std::filesystem::path& wanted) {
  const auto folder = nearest_existing(wanted);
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
  try {
    if (!destination.check_access())
      return worked(destination.name() + " answers.",
                    "the credentials, whether the folder exists, and an upload, which would store "
                    "a file");
  } catch (const net::RemoteError& error) {
    // Deliveries need no right to list. A wrong key gets another answer than this one.
    if (std::string_view{error.what()}.find("(AccessDenied)") == std::string_view::npos) throw;
  }
  return worked(destination.name() + " accepts the credentials.",
                "an upload, which would store a file");
}

/// One on the archive's own disk is allowed, but it does not do what a replica is for.
Finding try_replica_folder(const std::filesystem::path& folder, const storage::Archive& archive) {
  const auto written = try_writing(folder);
  if (device_under(folder) != device_under(archive.root())) return worked(written);
  return {.result = Finding::Result::partly,
          .text = written +
                  " But it is on the same disk as the archive, so a lost disk would lose both. If "
                  "another disk belongs there, mount it before the next capture."};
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
      if (is_local_folder(store)) return try_replica_folder(store.name(), archive);
      static_cast<void>(store.check_access());  // A folder that is not there lists as empty.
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
