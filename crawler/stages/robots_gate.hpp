#pragma once

#include <map>
#include <optional>
#include <string>

#include "common/web/site/robots.hpp"
#include "crawler/stages/pipeline.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

/// Holds an origin's URLs back until its robots.txt is known (RFC 9309).
///
/// A 204 or a 4xx allows everything. A 408, a 429, a 5xx or a network failure allows nothing, since
/// the site's wishes are then unknown. The crawler's name is "sitekeep" or, with --user-agent, the
/// first word of that or the one after "compatible;". A phone obeys the rules under the same name.
class RobotsGate {
 public:
  /// Takes up what an earlier run of the capture learnt. The arguments must outlive the gate.
  RobotsGate(const Settings& settings, storage::OpenCapture& capture, Pipeline& pipeline);

  /// False again after 24 hours.
  [[nodiscard]] bool knows(const std::string& origin) const;

  /// Takes the last outcome for a robots.txt. If that is a redirect, it asks on.
  void take(const Outcome& outcome);

  /// The entry for a URL that may not be fetched. Its origin must be known.
  [[nodiscard]] std::optional<storage::ManifestEntry> refusal(const web::Url& url) const;

 private:
  struct Origin {
    web::Robots rules;
    /// Why robots.txt could not be read, which forbids everything.
    std::optional<storage::ManifestEntry> failure;
    Timestamp asked_at;
  };

  void learn(const std::string& origin, std::string_view text, Timestamp time);

  const Settings& settings_;
  storage::OpenCapture& capture_;
  Pipeline& pipeline_;
  std::map<std::string, Origin> origins_;
};

/// Whether the outcome for a robots.txt means that nothing on its origin may be fetched.
[[nodiscard]] bool closes_origin(const Outcome& outcome);

/// The rules for us. They are looked up under the crawler's name in the user agent.
[[nodiscard]] web::Robots parse_robots(std::string_view text, const Settings& settings);

}  // namespace sitekeep::crawl
