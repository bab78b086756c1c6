#include "storage/replica/replica_locks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/text.hpp"
#include "storage/record/retention.hpp"
#include "storage/replica/lock_needs.hpp"

namespace sitekeep::storage {
namespace {

using Held = LockGroup::Held;

/// Each night's capture moves the end of the locks that it rests on by a day. Such a lock is
/// extended by this much more, so that most nights need no request for it.
constexpr std::chrono::seconds kLockHeadroom = std::chrono::days{30};

/// A store that refuses one file mostly refuses thousands.
void add_first_of(const std::vector<std::string>& refused, std::string_view what,
                  std::vector<std::string>& sentences) {
  if (refused.empty()) return;
  sentences.push_back(fmt::format("{} {}. The first is {}", what,
                                  format_count(refused.size(), "file"), refused.front()));
}

}  // namespace

ReplicaLocks::ReplicaLocks(const Snapshot& snapshot, net::Store& store,
                           const ReplicaOptions& options, ReplicaIndex& index, Replication& result)
    : snapshot_{snapshot}, store_{store}, options_{options}, index_{index}, result_{result} {
  if (!store.has_locks()) return;
  if (options.lock_period) {
    if (options.is_compliance && !state_.is_compliance) {
      for (auto& [name, group] : state_.groups) group.locked_until.clear();
    }
    state_.period = *options.lock_period;
    state_.is_compliance = options.is_compliance;
  }
  const InForce in_force{snapshot.ledger()};
  if (const auto* period = in_force.period()) retention_ = {period->months, period->days};
  if (state_.period.empty() && in_force.holds.empty() && state_.groups.empty()) return;
  update_lock_needs(snapshot, state_, options.progress);
  for (const auto& [name, group] : state_.groups) {
    if (const auto end = choose_end(group)) ends_.emplace(name, *end);
  }
}

Timestamp ReplicaLocks::end_of_period(Timestamp start) const {
  return std::max(state_.period.after(start), retention_.after(start));
}

std::optional<Timestamp> ReplicaLocks::choose_end(const LockGroup& group) const {
  const auto needed_by = parse_time(group.needed_by);
  if (state_.period.empty() || !needed_by) return std::nullopt;
  const auto needed = end_of_period(*needed_by);
  if (needed <= now_) return std::nullopt;
  const auto locked = parse_time(group.locked_until).value_or(Timestamp{});
  if (locked >= needed) return locked;
  const auto headroom = needed - locked < kLockHeadroom
                            ? std::min(kLockHeadroom, (needed - now_) / 12)
                            : std::chrono::seconds{0};
  return std::chrono::ceil<std::chrono::days>(needed + headroom);
}

std::optional<net::ObjectLock> ReplicaLocks::lock_for(const std::string& path) const {
  const auto end = ends_.find(lock_group_of(path == kReplicaIndex ? ledger_path(1) : path));
  // A store refuses a lock that has ended, as one may during a long run.
  if (end == ends_.end() || end->second <= current_time() + std::chrono::minutes{1})
    return std::nullopt;
  return net::ObjectLock{end->second, state_.is_compliance};
}

void ReplicaLocks::prepare_to_send(const std::string& path) {
  sent_.insert(path);
  const auto group = state_.groups.find(lock_group_of(path));
  if (group == state_.groups.end()) return;
  if (!lock_for(path)) group->second.locked_until.clear();
  if (group->second.held == Held::none) return;
  held_before_.emplace(group->first, group->second.held);
  group->second.held = Held::some;
  if (index_.files.contains(path)) store_.set_legal_hold(path, false);
}

std::map<std::string, ReplicaLocks::Paths> ReplicaLocks::paths_by_group() const {
  std::map<std::string, Paths> groups;
  if (state_.groups.empty()) return groups;
  for (const auto& [path, sha256] : index_.files) {
    if (auto name = lock_group_of(path); state_.groups.contains(name)) groups[name].push_back(path);
  }
  return groups;
}

bool ReplicaLocks::attempt(const std::string& path, Paths& refused,
                           const std::function<void()>& action) const {
  options_.progress.advance();
  const auto why = refusal_of(options_, action);
  if (why) refused.push_back(fmt::format("{}: {}", path, *why));
  return !why;
}

void ReplicaLocks::strengthen(const std::function<void()>& save_index) {
  const auto groups = paths_by_group();
  Paths refused;
  for (const auto& [name, paths] : groups) extend(name, paths, refused);
  add_first_of(refused, "The replica's server refused to lock", result_.problems);
  place_holds(groups, save_index);
}

void ReplicaLocks::extend(const std::string& name, const Paths& paths, Paths& refused) {
  const auto lock = lock_for(paths.front());
  auto& locked_until = state_.groups.at(name).locked_until;
  if (!lock || (format_time(lock->until) == locked_until && !options_.check)) return;
  const auto refused_before = refused.size();
  for (const auto& path : paths) {
    if (!sent_.contains(path)) attempt(path, refused, [&] { store_.extend_lock(path, *lock); });
  }
  locked_until = refused.size() == refused_before ? format_time(lock->until) : "";
}

void ReplicaLocks::place_holds(const std::map<std::string, Paths>& groups,
                               const std::function<void()>& save_index) {
  bool is_proven = std::ranges::any_of(
      state_.groups, [](const auto& group) { return group.second.held != Held::none; });
  bool has_new_group = false;
  Paths refused;
  for (const auto& [name, paths] : groups) {
    auto& group = state_.groups.at(name);
    if (!group.needs_hold || group.held != Held::none) continue;
    const auto& first = paths.front();
    // One request shows whether the bucket has Object Lock at all.
    is_proven = is_proven || attempt(first, refused, [&] { store_.set_legal_hold(first, true); });
    if (!is_proven) {
      (state_.period.empty() ? result_.notes : result_.problems)
          .push_back("The ledger's holds could not be set as legal holds on the replica. " +
                     refused.front());
      return;
    }
    group.held = Held::some;
    has_new_group = true;
  }
  if (has_new_group) save_index();
  for (const auto& [name, paths] : groups) {
    auto& group = state_.groups.at(name);
    if (!group.needs_hold || (group.held == Held::all && !options_.check)) continue;
    const auto before = held_before_.find(name);
    const bool only_sent =
        before != held_before_.end() && before->second == Held::all && !options_.check;
    const auto refused_before = refused.size();
    for (const auto& path : paths) {
      if (!only_sent || sent_.contains(path))
        attempt(path, refused, [&] { store_.set_legal_hold(path, true); });
    }
    group.held = refused.size() == refused_before ? Held::all : Held::some;
  }
  add_first_of(refused, "The replica's server refused a legal hold on", result_.problems);
}

void ReplicaLocks::release() {
  const auto groups = paths_by_group();
  Paths refused;
  for (const auto& [name, paths] : groups) {
    auto& group = state_.groups.at(name);
    if (group.needs_hold || group.held == Held::none) continue;
    group.held = Held::some;
    const auto refused_before = refused.size();
    for (const auto& path : paths)
      attempt(path, refused, [&] { store_.set_legal_hold(path, false); });
    if (refused.size() == refused_before) group.held = Held::none;
  }
  add_first_of(refused, "The replica's server refused to lift the legal hold on", result_.problems);
  std::erase_if(state_.groups, [&](const auto& group) {
    return !groups.contains(group.first) && group.second.needed_by.empty() &&
           group.second.locked_until < format_time(now_);
  });
}

std::string ReplicaLocks::locked_for_others(const std::string& path) const {
  const auto folder = folder_below_captures(path);
  const auto group = state_.groups.find(folder);
  if (group == state_.groups.end() || group->second.locked_until < format_time(now_)) return {};
  const auto finished =
      is_capture_id(folder) ? parse_time(snapshot_.read_info(folder).finished_at) : std::nullopt;
  return finished && end_of_period(*finished) > now_ ? "" : group->second.locked_until;
}

}  // namespace sitekeep::storage
