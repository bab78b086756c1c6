#include "server/shelf.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/view/escaping.hpp"
#include "server/message.hpp"

namespace sitekeep::report {

Site::Site(const std::filesystem::path& root)
    : name{root.filename()}, home{home_of(name)}, archive{root} {
  for (const auto& id : begun) {
    if (!history.removals().expiry_of(id) &&
        std::ranges::count(history.captures(), id, &storage::CaptureInfo::id) == 0)
      unfinished.push_back(id);
  }
}

bool Site::is_current() const {
  const auto& entries = history.removals().ledger().entries;
  // Damage may have been repaired.
  return (history.is_whole() || current_time() == opened_at) && archive.begun_ids() == begun &&
         std::ranges::none_of(unfinished,
                              [&](const auto& id) { return archive.is_finished(id); }) &&
         !exists(archive.root() /
                 storage::ledger_path(entries.empty() ? 1 : entries.back().sequence + 1));
}

const storage::CaptureInfo& Site::capture(std::string_view id) const {
  if (const auto* expiry = history.removals().expiry_of(std::string{id}))
    throw Refusal{410, fmt::format("Capture {} expired {}.", id, when_and_by(*expiry))};
  const auto found = std::ranges::find(history.captures(), id, &storage::CaptureInfo::id);
  if (found == history.captures().end()) throw Refusal{404, "room_no_capture"};
  return *found;
}

std::string home_of(std::string_view site_name) { return '/' + url_text(site_name) + '/'; }

Shelf::Shelf(Lister lister) : lister_{std::move(lister)} {
  for (const auto& line : list()) {
    if (line.error.empty() && roots_.at(line.name()) != line.archive)
      throw std::invalid_argument{fmt::format("{} and {} have one name; rename one",
                                              roots_.at(line.name()).string(),
                                              line.archive.string())};
  }
}

std::vector<SiteLine> Shelf::list() {
  auto lines = lister_();
  const std::scoped_lock lock{mutex_};
  // A name keeps its folder, since accounts are given sites by name.
  for (const auto& line : lines) roots_.emplace(line.name(), line.archive);
  return lines;
}

std::shared_ptr<Site> Shelf::open(const std::string& name) {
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

Searcher& Shelf::searcher(const std::string& name) {
  const std::scoped_lock lock{mutex_};
  return searchers_[name];
}

}  // namespace sitekeep::report
