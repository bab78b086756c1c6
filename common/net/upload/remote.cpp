#include "common/net/upload/remote.hpp"

#include <exception>

namespace sitekeep::net {

void retry_remote(const RetryPolicy& policy, const Progress& progress,
                  const std::function<void()>& action) {
  std::exception_ptr last;
  const bool succeeded = retry(policy, sleeper(progress), [&]() -> std::optional<Setback> {
    try {
      action();
      return std::nullopt;
    } catch (const RemoteError& error) {
      if (error.kind == RemoteError::Kind::lasting) throw;
      last = std::current_exception();
      return Setback{error.asked_wait};
    }
  });
  if (!succeeded) std::rethrow_exception(last);
}

}  // namespace sitekeep::net
