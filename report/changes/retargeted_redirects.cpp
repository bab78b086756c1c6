#include "report/changes/retargeted_redirects.hpp"

#include "common/base/error.hpp"
#include "common/web/url/tokens.hpp"

namespace sitekeep::report {
namespace {

bool is_permanent_redirect(const storage::ManifestEntry& entry) {
  return entry.state == storage::State::redirect && (entry.status == 301 || entry.status == 308);
}

}  // namespace

std::optional<Change> change_of_target(const storage::Snapshot& snapshot, const std::string& since,
                                       const storage::ManifestEntry& now) {
  if (now.state != storage::State::redirect || now.scripted || now.film_part) return std::nullopt;
  const auto* capture = snapshot.capture(since);
  if (capture == nullptr) return std::nullopt;
  Change change{.url = now.url, .since = since, .kind = ChangeKind::unchecked};
  try {
    const auto then = snapshot.find(*capture, now.url);
    if (!then || !is_permanent_redirect(*then) ||
        web::without_tokens(then->location) == web::without_tokens(now.location))
      return std::nullopt;
  } catch (const DamageError&) {
    if (!is_permanent_redirect(now)) return std::nullopt;
    change.message = "The earlier capture is damaged, so it is not known where this led before.";
    return change;
  }
  change.kind = ChangeKind::redirected;
  change.was = ChangeKind::redirected;
  change.status = now.status;
  change.location = now.location;
  return change;
}

}  // namespace sitekeep::report
