#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/links/link.hpp"
#include "report/pages/page_reader.hpp"
#include "storage/derived/known_versions.hpp"
#include "storage/derived/row_store.hpp"

namespace sitekeep::report {

/// What a page, a drawing or a style sheet refers to.
struct PageLinks {
  std::vector<web::Link> links;
  std::vector<Embed> players;
};

/// Gives the links of stored files, which are read once for each version. The crawl has left those
/// of most in Derived, and the others are kept there once they are read. Any thread may call.
class LinkSource {
 public:
  LinkSource(const storage::Snapshot& snapshot, const storage::CaptureInfo& capture);

  /// `page` is what the making of the entry's copy has read. Adds what is to be kept to `rows`.
  [[nodiscard]] PageLinks read(const storage::ManifestEntry& entry, std::string_view body,
                               const PageReader& page, std::vector<storage::DerivedRow>& rows);
  /// What read() once gave, if that is still known.
  [[nodiscard]] std::optional<PageLinks> recall(const storage::ManifestEntry& entry,
                                                bool has_players);
  void keep(const std::vector<storage::DerivedRow>& rows) { rows_.put(rows); }

 private:
  storage::Derived derived_;
  bool keeps_session_ids_;
  std::string reader_;
  storage::KnownVersions crawled_{derived_, keeps_session_ids_};
  storage::RowStore rows_{derived_, storage::Derived::Part::texts};
};

}  // namespace sitekeep::report
