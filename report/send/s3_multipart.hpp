#pragma once

#include "common/base/progress.hpp"
#include "report/send/s3_bucket.hpp"

namespace sitekeep::report {

struct MultipartResult {
  S3Answer answer;       ///< To the request that joins the parts, which may have failed.
  std::string checksum;  ///< What S3 must give as the object's: a digest of the parts' digests.
};

/// Sends the parcel in parts of `part_size` or more, each with its checksum, unless the key is
/// taken. First aborts what earlier attempts left under the key. Throws RemoteError.
[[nodiscard]] MultipartResult upload_in_parts(S3Bucket& bucket, const std::string& key,
                                              const Parcel& parcel,
                                              std::vector<std::string> headers,
                                              std::uint64_t part_size, const Progress& progress);

}  // namespace sitekeep::report
