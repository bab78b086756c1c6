#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/base/file.hpp"
#include "common/base/retry.hpp"

/// What the clients that send files away have in common.
namespace sitekeep::net {

/// What is sent: `text`, or a range of `file`.
struct Upload {
  const File* file = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::string_view text;

  [[nodiscard]] static Upload of(std::string_view text) {
    return {.size = text.size(), .text = text};
  }
};

/// A transfer that failed, or that the other side refused. Its message holds no secret.
struct RemoteError : std::runtime_error {
  enum class Kind { transient, lasting };

  RemoteError(Kind error_kind, const std::string& message)
      : std::runtime_error{message}, kind{error_kind} {}
  Kind kind;
  std::chrono::seconds asked_wait{0};  ///< By a Retry-After header.
};

/// Repeats `action` for as long as it throws a transient RemoteError and the policy allows.
void retry_remote(const RetryPolicy& policy, const Progress& progress,
                  const std::function<void()>& action);

}  // namespace sitekeep::net
