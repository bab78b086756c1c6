#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/base/progress.hpp"
#include "common/content/document.hpp"
#include "report/contents/document_texts.hpp"
#include "storage/derived/search_index.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// A reason in SearchIndex::Unread.
inline constexpr std::string_view kDamaged = "it is damaged; run `sitekeep verify`";

/// Adds the captures that the index lacks, and reads the files that are new, that could not be read
/// last time, or whose reader has changed. Writes nothing if nothing has changed. It ends with
/// begin_reading(), so the index then holds just these captures.
void catch_up(storage::SearchIndex& index, const storage::Snapshot& snapshot, DocumentTexts& texts,
              const Progress& progress);

/// Whether the line is searched under its URL alone, as the server's bytes and the DOM are.
[[nodiscard]] bool is_searched_as_url(const storage::ManifestEntry& entry);

/// The capture's lines whose words are searched under `key`. Throws DamageError.
[[nodiscard]] std::vector<storage::ManifestEntry> searched_lines(
    const storage::Snapshot& snapshot, const storage::CaptureInfo& capture, std::string_view key);

struct PageWords : content::Document {
  std::string reader;  ///< As in SearchIndex::Reading.
};

/// What these stored lines of one URL say together. Throws DamageError.
[[nodiscard]] PageWords words_of_lines(const storage::Snapshot& snapshot, DocumentTexts& texts,
                                       const std::vector<storage::ManifestEntry>& lines);

}  // namespace sitekeep::report
