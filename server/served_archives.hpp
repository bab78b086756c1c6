#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "common/base/timestamp.hpp"
#include "report/search/searcher.hpp"
#include "report/view/resolver.hpp"
#include "report/words/words.hpp"
#include "server/versions/recordings.hpp"

namespace sitekeep::server {

class QueuedNights;

/// An archive, as `status` knows it.
struct SiteLine {
  std::filesystem::path archive;
  std::string state;
  std::optional<storage::CaptureInfo> last;
  std::string error;
  std::uint64_t known_gaps = 0;  ///< Among the gaps of `last`.
  /// Sentences that say why it is in that state.
  std::function<std::vector<std::string>(const report::Words&)> causes;
  /// Sentences on its size and growth.
  std::function<std::string(const report::Words&)> size;

  [[nodiscard]] std::string name() const { return archive.filename(); }
};

/// One archive, as it was at one moment. Any thread may use it.
struct Site {
  explicit Site(const std::filesystem::path& root);

  /// Whether no capture has ended since, and the ledger has not grown.
  [[nodiscard]] bool is_current() const;
  /// Throws an HttpError if there is none of that id.
  [[nodiscard]] const storage::CaptureInfo& capture(std::string_view id) const;

  std::string name;
  std::string home;  ///< "/NAME/".
  storage::Snapshot snapshot;

  mutable Recordings recordings;
  /// So that the views of its pages read each style sheet once.
  std::shared_ptr<const report::SheetCache> sheet_rules = std::make_shared<report::SheetCache>();
  Timestamp opened_at = current_time();
};

[[nodiscard]] std::string home_of(std::string_view site_name);

/// The archives that are served, by their folders' names. Any thread may call.
class ServedArchives {
 public:
  using Lister = std::function<std::vector<SiteLine>()>;

  /// Throws std::invalid_argument if two have one name.
  explicit ServedArchives(Lister lister);

  /// Looks again.
  [[nodiscard]] std::vector<SiteLine> list();
  /// Null if there is none of that name.
  [[nodiscard]] std::shared_ptr<Site> open(const std::string& name);
  /// Lets go of each site whose ledger has grown, and so of any recording that was erased.
  void close_outdated();
  [[nodiscard]] report::Searcher& searcher(const std::string& name);
  [[nodiscard]] QueuedNights& queue(const std::string& name);

 private:
  Lister lister_;
  std::mutex mutex_;
  std::map<std::string, std::filesystem::path> roots_;
  std::map<std::string, std::shared_ptr<Site>> opened_;
  std::map<std::string, report::Searcher> searchers_;
  std::map<std::string, std::shared_ptr<QueuedNights>> queues_;
};

}  // namespace sitekeep::server
