#include "storage/checks/outbox_check.hpp"

#include <algorithm>

#include "common/base/error.hpp"
#include "storage/writer/outbox.hpp"

namespace sitekeep::storage {

void check_outbox(const Archive& archive, ArchiveVerdict& verdict) {
  const auto relative = [&](const std::filesystem::path& path) {
    return path.lexically_relative(archive.root()).string();
  };
  const auto listings = list_outboxes(archive);
  for (const auto& listing : listings) {
    if (listing.destination.empty() && !listing.states.empty()) {
      verdict.problems.push_back(
          {Problem::Kind::malformed, relative(listing.folder / kDestinationFile),
           "does not name the folder's destination; the next delivery there writes it again"});
    }
    for (const auto& name : listing.foreign) {
      verdict.foreign.push_back(relative(listing.folder / name));
    }
    for (const auto& [name, state] : listing.states) {
      const auto path = listing.path_of(name, state);
      try {
        static_cast<void>(read_delivery(path));
      } catch (const StorageError&) {
        if (!exists(path)) continue;  // It has just changed its state.
        verdict.problems.push_back(
            {Problem::Kind::malformed, relative(path),
             "cannot be read as the record of a delivery. Move it out of the archive and keep it. "
             "`sitekeep deliver` then asks the destination again"});
      }
    }
  }
  std::error_code absent;
  for (const auto& item :
       std::filesystem::directory_iterator{archive.root() / kOutboxFolder, absent}) {
    if (item.path().filename() != kOutboxDeadLetters && item.path().filename() != kAlertsFolder &&
        std::ranges::count(listings, item.path(), &OutboxListing::folder) == 0) {
      verdict.foreign.push_back(relative(item.path()));
    }
  }
}

}  // namespace sitekeep::storage
