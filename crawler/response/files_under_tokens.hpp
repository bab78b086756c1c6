#pragma once

#include <string>
#include <unordered_map>

#include "storage/catalog/history_index.hpp"

namespace sitekeep::crawl {

/// The files that the last crawl stored under addresses with a part that looks random. A site may
/// serve the same bytes under another such address each night. Any thread may call find().
class FilesUnderTokens {
 public:
  explicit FilesUnderTokens(storage::HistoryIndex& index);

  /// The file that has these bytes, and this address except for its tokens; or null.
  [[nodiscard]] const storage::ManifestEntry* find(const std::string& url,
                                                   const std::string& sha256) const;

 private:
  std::unordered_map<std::string, storage::ManifestEntry> files_;
};

}  // namespace sitekeep::crawl
