#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/base/file.hpp"
#include "common/base/progress.hpp"
#include "common/base/timestamp.hpp"
#include "common/net/upload/remote.hpp"

namespace sitekeep::net {

/// How long a store must refuse to delete or to change a file.
struct ObjectLock {
  Timestamp until;
  bool is_compliance = false;  ///< Then nobody can shorten it.
};

/// A verified file on its way to one destination.
struct OutgoingFile {
  File source;
  std::string name;  ///< At the destination.
  std::uint64_t size = 0;
  std::string sha256;              ///< Raw bytes.
  std::string key;                 ///< The idempotency key.
  bool replaces = false;           ///< Other bytes under its name give way. Only for a Store.
  std::optional<ObjectLock> lock;  ///< In place of the one in the destination's settings.

  /// Holds `bytes` in memory.
  [[nodiscard]] static OutgoingFile of(std::string name, std::string_view bytes);

  [[nodiscard]] Upload whole() const { return {.file = &source, .size = size}; }
  /// Content-Type and Idempotency-Key.
  [[nodiscard]] std::vector<std::string> headers() const;
};

/// The raw SHA-256 of a range of a file. Throws StorageError.
[[nodiscard]] std::string digest_of(const Upload& range, const Progress& progress);

/// The Content-Digest header (RFC 9530) for a raw SHA-256.
[[nodiscard]] std::string content_digest(const std::string& sha256);

/// What a destination holds under a file's name.
enum class Holding { nothing, same, other };

/// `read` streams the destination's file, or returns false if there is none. It is stopped by an
/// exception once it has given more than the file's size.
[[nodiscard]] Holding compare_with(const OutgoingFile& file,
                                   const std::function<bool(const ByteSink&)>& read);

/// Whether the file is there already. Throws a lasting RemoteError if other bytes are, and must
/// stay.
[[nodiscard]] bool is_there(const OutgoingFile& file, Holding holding);

/// For a copy that was sent, and that came back different.
[[nodiscard]] RemoteError garbled_copy();

}  // namespace sitekeep::net
