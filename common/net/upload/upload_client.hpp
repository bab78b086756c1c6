#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "common/base/progress.hpp"
#include "common/formats/header_fields.hpp"
#include "common/net/upload/remote.hpp"
#include "common/web/url/url.hpp"

namespace sitekeep::net {

class CurlSession;

struct UploadOptions {
  std::filesystem::path ca_file;
  std::chrono::seconds stall_timeout{60};
  std::vector<std::string> headers;  ///< Whole lines, sent with every request.
  std::string user;
  std::string password;
  /// If set, `user` and `password` are S3 keys, which sign each request for this region.
  std::string s3_region;
  Progress progress;
};

struct UploadRequest {
  std::string method;
  web::Url url;
  std::vector<std::string> headers;
  std::optional<Upload> body;
  /// Gets the body of a 2xx answer, in place of UploadAnswer::text.
  ByteSink download;
  std::optional<std::chrono::milliseconds> timeout;
  bool may_trickle = false;  ///< Only silence is a stall, not a slow answer.
};

struct UploadAnswer {
  int status = 0;
  HeaderFields headers;
  std::string text;

  [[nodiscard]] bool ok() const { return status / 100 == 2; }
  /// The error for a status that the caller has no use for, transient as it would be to the crawl.
  [[nodiscard]] RemoteError refusal(std::string_view method, std::string_view detail = {}) const;
};

/// Blocking requests to a server that the user named. Each has a connection of its own, so libcurl
/// never repeats one unasked. Follows no redirect. Not thread-safe.
class UploadClient {
 public:
  /// Throws std::invalid_argument if a file or a header is unusable.
  explicit UploadClient(UploadOptions options);
  ~UploadClient();

  /// Throws RemoteError unless a whole answer came.
  UploadAnswer ask(const UploadRequest& request);

 private:
  UploadOptions options_;
  std::unique_ptr<CurlSession> session_;
};

}  // namespace sitekeep::net
