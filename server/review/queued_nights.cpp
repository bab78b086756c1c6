#include "server/review/queued_nights.hpp"

#include <algorithm>
#include <ranges>

#include "common/base/error.hpp"

namespace sitekeep::server {

std::pair<const report::QueueRow*, const report::Change*> QueuedNight::find(
    const std::string& url) const {
  for (const auto& row : rows) {
    for (const auto* change : row.members()) {
      if (change->url == url) return {&row, change};
    }
  }
  return {};
}

QueuedNights::Waiting QueuedNights::waiting(const storage::Snapshot& snapshot,
                                            const Progress& progress) {
  constexpr std::size_t kMostCaptures = 31;
  const auto& ledger = snapshot.abridged_ledger();
  const report::Reviews reviews{ledger};
  const auto is_open = [](const report::QueueRow& row) { return row.state().empty(); };
  const auto lock = lock_for(snapshot);
  Waiting found{.is_damaged = !ledger.damage.empty()};
  snapshot.each_newest_first([&](const storage::CaptureInfo& capture) {
    found.has_older =
        found.captures == kMostCaptures ||
        (report::may_have_rows(snapshot, capture) && !ledger.has_all_after(capture.ledger));
    if (found.has_older) return false;
    ++found.captures;
    if (capture.digest.empty()) found.is_damaged = true;
    try {
      const auto queued = read(snapshot, capture, reviews, progress);
      found.changes += static_cast<std::size_t>(std::ranges::count_if(queued.rows, is_open));
    } catch (const DamageError&) {
      found.is_damaged = true;
    }
    return capture.sequence != 1;
  });
  return found;
}

QueuedNights::All QueuedNights::all(const storage::Snapshot& snapshot, const Progress& progress) {
  const report::Reviews reviews{snapshot.ledger()};
  const auto lock = lock_for(snapshot);
  All found;
  for (const auto& capture : snapshot.captures() | std::views::reverse) {
    if (capture.digest.empty()) ++found.unreadable;
    try {
      found.nights.push_back(read(snapshot, capture, reviews, progress));
    } catch (const DamageError&) {
      ++found.unreadable;
    }
  }
  return found;
}

QueuedNight QueuedNights::night(const storage::Snapshot& snapshot,
                                const storage::CaptureInfo& capture, const Progress& progress) {
  const auto lock = lock_for(snapshot);
  return read(snapshot, capture, report::Reviews{snapshot.ledger()}, progress);
}

std::unique_lock<std::mutex> QueuedNights::lock_for(const storage::Snapshot& snapshot) {
  std::string last_removal;
  for (const auto& entry : snapshot.abridged_ledger().entries) {
    if (entry.removes()) last_removal = entry.digest;
  }
  std::unique_lock lock{mutex_};
  if (std::exchange(last_removal_, last_removal) != last_removal) nights_.clear();
  return lock;
}

QueuedNight QueuedNights::read(const storage::Snapshot& snapshot,
                               const storage::CaptureInfo& capture, const report::Reviews& reviews,
                               const Progress& progress) {
  if (!report::may_have_rows(snapshot, capture)) return {&capture, nullptr, {}};
  progress.advance();
  auto& queue = nights_[capture.digest];
  if (!queue) queue = std::make_shared<report::NightQueue>(report::own_changes(snapshot, capture));
  return {&capture, queue, queue->rows(snapshot, reviews, progress)};
}

}  // namespace sitekeep::server
