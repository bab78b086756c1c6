#pragma once

#include <string>
#include <utility>
#include <vector>

#include "common/net/destinations/destination.hpp"
#include "common/net/upload/upload_client.hpp"

namespace sitekeep::net {

/// An answer of S3, with the text of each XML element in it.
struct S3Answer : UploadAnswer {
  std::vector<std::pair<std::string, std::string>> elements;  ///< Name and text, in order.

  /// The first of that name, or an empty text.
  [[nodiscard]] std::string element(std::string_view name) const;
  /// Throws RemoteError, with S3's own words, unless it is a 2xx that holds no error. If access
  /// is denied, the error names the `rights` that the request needs.
  void require_success(std::string_view method, std::string_view rights = {}) const;
};

/// Signed requests to one bucket. Not thread-safe.
class S3Bucket {
 public:
  struct Call {
    std::string method;
    std::string key;    ///< Empty for the bucket itself.
    std::string query;  ///< Encoded and sorted, each name with "=": libcurl signs it as it is.
    std::vector<std::string> headers;
    std::optional<Upload> body;
    std::string body_sha256;  ///< Raw. Needed only for a body from a file.
    ByteSink download;
  };

  /// Throws std::invalid_argument.
  S3Bucket(const std::string& bucket, const DestinationSettings& settings);

  /// Throws RemoteError unless a whole answer came.
  S3Answer ask(const Call& call);
  void check_health();

 private:
  [[nodiscard]] UploadRequest request_for(const Call& call) const;

  std::string url_;  ///< Ends in a slash.
  UploadClient client_;
};

}  // namespace sitekeep::net
