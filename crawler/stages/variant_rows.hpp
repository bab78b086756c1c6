#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "crawler/response/outcome.hpp"
#include "crawler/stages/dispatcher.hpp"

namespace sitekeep::crawl {

/// The frontier's rows for variants of URLs: what a browser makes, sends by POST or cannot have.
class VariantRows {
 public:
  using Settle = std::function<void(Outcome&)>;

  /// `settle` is the crawl's own. The arguments must outlive the object.
  VariantRows(const Limits& limits, storage::Frontier& frontier, Dispatcher& dispatcher,
              Settle settle);

  /// The variant's row; a new one is pending in `queue`, which is an origin or kBrowserQueue.
  storage::FrontierItem enter(std::string_view url, std::string_view variant,
                              std::string_view queue, const Admission::Lead& lead);
  /// The same for an address that a script made up: one past the crawl's limits is settled.
  storage::FrontierItem admit(std::string_view url, std::string_view variant,
                              std::string_view queue, const Admission::Lead& lead);

  /// Settles the row of `outcome.job`, which need not be pending.
  void settle(Outcome& outcome);
  /// Settles a row without fetching anything.
  void settle(const storage::FrontierItem& row, storage::ManifestEntry entry);

 private:
  const Limits& limits_;
  storage::Frontier& frontier_;
  Dispatcher& dispatcher_;
  Settle settle_;
  std::int64_t admitted_ = 0;
};

/// A job for any row. A WebSocket's address counts as its http twin.
[[nodiscard]] std::shared_ptr<Job> job_for(storage::FrontierItem row);

/// The http or https address of a request, which may have been made to ws or wss.
[[nodiscard]] std::optional<web::Url> as_web_address(std::string_view address);

}  // namespace sitekeep::crawl
