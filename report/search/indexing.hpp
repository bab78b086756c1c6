#pragma once

#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "common/content/document.hpp"
#include "storage/catalog/search_index.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// A reason in SearchIndex::Unread.
inline constexpr std::string_view kDamaged = "it is damaged; run `sitekeep verify`";

/// All that an index depends on beside the captures: this program, `pdftotext`, and the removals.
[[nodiscard]] std::string index_basis(const storage::Snapshot& snapshot);

/// Adds the captures that the index lacks, on all cores. Writes nothing if it lacks none. It ends
/// with begin_reading(), so the index then holds just these captures.
void catch_up(storage::SearchIndex& index, const storage::Snapshot& snapshot,
              const Progress& progress);

/// Whether the line is searched under its URL alone, as the server's bytes and the DOM are.
[[nodiscard]] bool is_searched_as_url(const storage::ManifestEntry& entry);

/// What these stored lines of one URL say together. Throws DamageError.
[[nodiscard]] content::Document words_of_lines(const storage::Snapshot& snapshot,
                                               const std::vector<storage::ManifestEntry>& lines);

}  // namespace sitekeep::report
