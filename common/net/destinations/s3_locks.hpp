#pragma once

#include <string>
#include <vector>

#include "common/net/destinations/s3_bucket.hpp"

/// S3's Object Lock. Each request throws RemoteError.
namespace sitekeep::net {

/// What asks for the lock in an upload.
[[nodiscard]] std::vector<std::string> lock_headers(const ObjectLock& lock);

/// Makes the object's lock at least as long and as strict as `wanted`, and never weakens it.
/// `object` is the answer to a HEAD of the key.
void strengthen_lock(S3Bucket& bucket, const std::string& key, const HeaderFields& object,
                     const ObjectLock& wanted);

/// An empty `version` is the present one.
void put_legal_hold(S3Bucket& bucket, const std::string& key, const std::string& version, bool on);

}  // namespace sitekeep::net
