#include "common/base/progress.hpp"

#include <algorithm>
#include <mutex>

namespace sitekeep {

struct Progress::State {
  Watcher watcher;
  std::mutex mutex;
  Status status;
};

Progress::Progress(Watcher watcher) : state_{std::make_shared<State>()} {
  state_->watcher = std::move(watcher);
}

void Progress::begin(std::string step, std::uint64_t total) const {
  if (!state_) return;
  const std::scoped_lock lock{state_->mutex};
  state_->watcher(state_->status = {std::move(step), 0, total});
}

void Progress::advance(std::uint64_t bytes) const {
  if (!state_) return;
  const std::scoped_lock lock{state_->mutex};
  auto& status = state_->status;
  status.done = std::min(status.done + bytes, status.total == 0 ? UINT64_MAX : status.total);
  state_->watcher(status);
}

}  // namespace sitekeep
