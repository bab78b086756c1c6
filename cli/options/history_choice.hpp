#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/options/command.hpp"
#include "storage/record/snapshot.hpp"

/// What the reading commands share: the capture, moment and URL that a user means.
namespace sitekeep::cli {

/// The UTC time that a typed date stands for, as format_time writes it.
[[nodiscard]] std::string moment_of(std::string_view typed_date);

/// The same for the first second of `from` and the last of `to`. An empty one stays so.
[[nodiscard]] std::pair<std::string, std::string> period_of(std::string_view from,
                                                            std::string_view to);

/// The same for a search, which may be of the one moment `at`. Throws std::invalid_argument if it
/// is given both.
[[nodiscard]] std::pair<std::string, std::string> searched_period(std::string_view at,
                                                                  std::string_view from,
                                                                  std::string_view to);

/// Throws std::runtime_error if a capture between `found` and `moment` has expired, so that nothing
/// tells what stood then.
void refuse_expired_by(const storage::Snapshot& snapshot, const storage::CaptureInfo* found,
                       std::string_view moment);

/// The last capture that had begun by then. Throws std::runtime_error if none had.
[[nodiscard]] const storage::CaptureInfo& capture_at(const storage::Snapshot& snapshot,
                                                     std::string_view typed_date);

/// The capture that `id` or `typed_date` names, or the newest if both are empty. Throws as
/// choose_capture and capture_at do, and std::invalid_argument if both are given.
[[nodiscard]] const storage::CaptureInfo& capture_by(const storage::Snapshot& snapshot,
                                                     std::string_view id,
                                                     std::string_view typed_date);
/// The same, but a capture of single pages is chosen only by its id.
[[nodiscard]] const storage::CaptureInfo& site_capture_by(const storage::Snapshot& snapshot,
                                                          std::string_view id,
                                                          std::string_view typed_date);

/// The line's state, or "erased" or "withheld".
[[nodiscard]] std::string_view state_in_words(const storage::ManifestEntry& entry);

/// The addresses with a secret that are shown as `url` or are `url`, the newest capture's first.
[[nodiscard]] std::vector<std::string> addresses_with_secret(const storage::Snapshot& snapshot,
                                                             const std::string& url);

/// As known_url() below, but `typed` may also be an address with its secret.
[[nodiscard]] std::string known_exact_url(const storage::Snapshot& snapshot, std::string_view typed,
                                          bool erased_too = false);

/// The URL in the manifests that `typed` means. It may lack its scheme, or be a path on the site.
/// Throws std::runtime_error if no capture met it; or, unless `erased_too`, if its address was
/// erased.
[[nodiscard]] std::string known_url(const storage::Snapshot& snapshot, std::string_view typed,
                                    bool erased_too = false);

/// "removed (404)", "redirected to https://…", or why the URL was not read.
[[nodiscard]] std::string describe_absence(const storage::ManifestEntry& entry);

/// A sentence for each reason why the snapshot is not whole.
[[nodiscard]] std::vector<std::string> damage_notes(const storage::Snapshot& snapshot);

/// Writes each to standard error.
void print_notes(const std::vector<std::string>& notes);

/// An import may have no dates.
[[nodiscard]] std::string time_or_unknown(std::string_view time);

/// A sentence if an erasure has taken addresses out of the lists, which then no longer tell all
/// that was captured. Otherwise an empty text.
[[nodiscard]] std::string erased_addresses_note(const storage::Snapshot& snapshot);

}  // namespace sitekeep::cli
