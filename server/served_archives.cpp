#include "server/served_archives.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/html/escaping.hpp"
#include "server/http/message.hpp"
#include "server/review/queued_nights.hpp"

namespace sitekeep::server {

Site::Site(const std::filesystem::path& root)
    : name{root.filename()}, home{home_of(name)}, snapshot{storage::Archive{root}} {}

bool Site::is_current() const {
  // Damage may have been repaired.
  return (snapshot.is_whole() || current_time() == opened_at) && snapshot.is_current();
}

const storage::CaptureInfo& Site::capture(std::string_view id) const {
  if (const auto* expiry = snapshot.expiry_of(std::string{id}))
    throw HttpError{410, report::Words{"en"}.say("said_capture_expired",
                                                 {{"id", id},
                                                  {"day", expiry->at.substr(0, 10)},
                                                  {"entry", std::to_string(expiry->sequence)}})};
  const auto* found = snapshot.capture(id);
  if (found == nullptr) throw HttpError{404, "room_no_capture"};
  return *found;
}

std::string home_of(std::string_view site_name) { return '/' + report::url_text(site_name) + '/'; }

ServedArchives::ServedArchives(Lister lister) : lister_{std::move(lister)} {
  for (const auto& line : list()) {
    if (line.error.empty() && roots_.at(line.name()) != line.archive)
      throw std::invalid_argument{
          fmt::format("{} and {} have the same folder name, so the reading room cannot tell them "
                      "apart. Serve them separately",
                      roots_.at(line.name()).string(), line.archive.string())};
  }
}

std::vector<SiteLine> ServedArchives::list() {
  auto lines = lister_();
  const std::scoped_lock lock{mutex_};
  // A name keeps its folder, since accounts are given sites by name.
  for (const auto& line : lines) roots_.emplace(line.name(), line.archive);
  return lines;
}

std::shared_ptr<Site> ServedArchives::open(const std::string& name) {
  constexpr std::size_t kMostOpened = 32;
  std::unique_lock lock{mutex_};
  if (!roots_.contains(name)) {
    lock.unlock();
    static_cast<void>(list());
    lock.lock();
  }
  if (!roots_.contains(name)) return nullptr;
  const auto root = roots_.at(name);
  auto site = opened_[name];
  lock.unlock();
  if (site && site->is_current()) return site;
  site = std::make_shared<Site>(root);
  lock.lock();
  if (opened_.size() > kMostOpened) opened_.clear();
  return opened_[name] = site;
}

void ServedArchives::close_outdated() {
  const std::scoped_lock lock{mutex_};
  std::erase_if(opened_, [](const auto& each) {
    if (!each.second) return false;
    const auto& snapshot = each.second->snapshot;
    std::error_code unknown;
    return exists(snapshot.archive().root() /
                      storage::ledger_path(snapshot.abridged_ledger().next_sequence()),
                  unknown);
  });
}

report::Searcher& ServedArchives::searcher(const std::string& name) {
  const std::scoped_lock lock{mutex_};
  return searchers_[name];
}

QueuedNights& ServedArchives::queue(const std::string& name) {
  const std::scoped_lock lock{mutex_};
  auto& queue = queues_[name];
  if (!queue) queue = std::make_shared<QueuedNights>();
  return *queue;
}

}  // namespace sitekeep::server
