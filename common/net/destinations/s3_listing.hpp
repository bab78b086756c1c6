#pragma once

#include <string>
#include <vector>

#include "common/net/destinations/s3_bucket.hpp"

namespace sitekeep::net {

struct S3Version {
  std::string key;  ///< That of a folder ends in a slash.
  std::string id;
  bool is_latest = false;
  bool is_delete_marker = false;
};

/// Every version of the keys that begin with `prefix` and have no further slash, the newest first,
/// and the folders there. Throws RemoteError.
[[nodiscard]] std::vector<S3Version> list_versions(S3Bucket& bucket, const std::string& prefix);

/// The same with the present objects only, if the keys or the server do not allow more.
[[nodiscard]] std::vector<S3Version> list_versions_or_objects(S3Bucket& bucket,
                                                              const std::string& prefix);

}  // namespace sitekeep::net
