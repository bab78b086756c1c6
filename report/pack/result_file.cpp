#include "report/pack/result_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "common/base/error.hpp"
#include "common/base/reservation.hpp"
#include "storage/writer/why_kept.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::report {

std::filesystem::path write_result(const storage::Snapshot& snapshot,
                                   const std::filesystem::path& usual, const PackOptions& options,
                                   const std::function<void(File&)>& write) {
  using enum Reservation::IfTaken;
  const auto& archive = snapshot.archive();
  const auto& wanted = options.output.empty() ? usual : options.output;
  const auto inside = weakly_canonical(absolute(wanted)).lexically_relative(archive.root());
  const std::string folder = *inside.begin();
  if (folder == "captures" || folder == storage::kLedgerFolder)
    throw StorageError{
        wanted,
        fmt::format("lies in the archive's {}/, which never changes; choose another --output",
                    folder)};
  if (const auto replica = storage::replica_around(absolute(wanted).parent_path()))
    throw storage::Forbidden{fmt::format(
        "{} is a replica, so nothing is packed into it. Name a file outside it with --output",
        replica->string())};
  if (folder == "reports" && options.overwrite && exists(wanted)) {
    const auto kept = why_kept(snapshot, {.reports = {inside}}).kept;
    if (!kept.empty())
      throw storage::Forbidden{fmt::format("{} keeps {}; choose another --output",
                                           kept.front().keeper, wanted.string())};
  }

  const auto if_taken = options.overwrite ? overwrite : refuse;
  Reservation reservation{wanted, options.output.empty() ? renumber : if_taken};
  try {
    write(reservation.file());
  } catch (const StorageError&) {
    require_nothing_removed(snapshot);  // A record that has just been erased is no damage.
    throw;
  }
  std::filesystem::path path;
  // reports/ may be a link to another disk.
  if (folder != ".." || wanted.parent_path() == archive.reports()) {
    storage::Writer{archive}.publish(snapshot, [&] { path = reservation.commit(); });
    return path;
  }
  require_nothing_removed(snapshot);
  return reservation.commit();
}

std::filesystem::path write_result(const std::vector<storage::Snapshot>& snapshots,
                                   const std::filesystem::path& usual, const PackOptions& options,
                                   const std::function<void(File&)>& write) {
  const auto wanted = weakly_canonical(absolute(options.output.empty() ? usual : options.output));
  // Only the archive that the file would lie in has rules for its place.
  const auto* home = &snapshots.front();
  for (const auto& snapshot : snapshots) {
    if (*wanted.lexically_relative(snapshot.archive().root()).begin() != "..") home = &snapshot;
  }
  const auto require_all = [&] {
    std::ranges::for_each(snapshots, storage::require_nothing_removed);
  };
  return write_result(*home, usual, options, [&](File& file) {
    try {
      write(file);
    } catch (const StorageError&) {
      require_all();
      throw;
    }
    require_all();
  });
}

}  // namespace sitekeep::report
