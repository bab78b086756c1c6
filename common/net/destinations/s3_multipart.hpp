#pragma once

#include "common/base/progress.hpp"
#include "common/net/destinations/s3_bucket.hpp"

namespace sitekeep::net {

struct MultipartResult {
  S3Answer answer;       ///< To the request that joins the parts, which may have failed.
  std::string checksum;  ///< What S3 must give as the object's: a digest of the parts' digests.
};

/// Drops the parts that killed uploads left under the key, if the keys have the right to.
void abort_earlier_uploads(S3Bucket& bucket, const std::string& key);

/// Sends the file in parts of `part_size` or more, each with its checksum, unless the key is
/// taken. First aborts what earlier attempts left under the key. Throws RemoteError.
[[nodiscard]] MultipartResult upload_in_parts(S3Bucket& bucket, const std::string& key,
                                              const OutgoingFile& file,
                                              std::vector<std::string> headers,
                                              std::uint64_t part_size, const Progress& progress);

}  // namespace sitekeep::net
