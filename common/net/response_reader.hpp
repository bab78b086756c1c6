#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/base/digest.hpp"
#include "common/net/transfer.hpp"

namespace sitekeep::net {

/// Builds the response of an Exchange from header lines and body pieces, within limits. A call that
/// returns false has set the exchange's failure, and the transfer must stop.
class ResponseReader {
 public:
  /// Of all header lines, 1xx blocks and trailers included.
  static constexpr std::size_t kMaxHeadBytes = 256'000;

  /// `request` and `exchange` must outlive the reader.
  ResponseReader(const Request& request, Exchange& exchange, std::uint64_t max_size);

  /// One whole line, with its end.
  [[nodiscard]] bool add_header_line(std::string_view line);
  /// Throws StorageError.
  [[nodiscard]] bool add_body(std::string_view bytes);

  /// Whether any part of a response came.
  [[nodiscard]] bool heard_anything() const { return head_bytes_ > 0; }
  /// Whether only the end of the connection tells where the body ends.
  [[nodiscard]] bool ends_by_closing() const;

  /// Sets the body's digest and, if nothing has failed so far, checks the body against its head.
  void finish();

 private:
  [[nodiscard]] bool end_head();
  [[nodiscard]] bool expects_body() const;
  bool fail(Reason kind, std::string message);

  const Request& request_;
  Exchange& exchange_;
  std::uint64_t max_size_;
  std::string lines_;  ///< The head so far; after it, the trailers.
  std::size_t head_bytes_ = 0;
  Hasher hasher_;
};

}  // namespace sitekeep::net
