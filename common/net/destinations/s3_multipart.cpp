#include "common/net/destinations/s3_multipart.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/digest.hpp"
#include "common/net/destinations/destination_kinds.hpp"

namespace sitekeep::net {
namespace {

constexpr std::uint64_t kMaxS3Parts = 10'000;

/// Parts cost money until they are aborted, but failing to do so stops no delivery.
void abort_upload(S3Bucket& bucket, const std::string& key, const std::string& id) {
  try {
    bucket.ask({"DELETE", key, "uploadId=" + encode_segment(id)});
  } catch (const RemoteError&) {
    return;
  }
}

MultipartResult send_parts(S3Bucket& bucket, const std::string& key, const std::string& id,
                           const OutgoingFile& file, std::uint64_t part_size,
                           const Progress& progress) {
  const auto upload = "uploadId=" + encode_segment(id);
  std::string list = R"(<CompleteMultipartUpload xmlns="http://s3.amazonaws.com/doc/2006-03-01/">)";
  Hasher digests;
  int number = 0;
  for (std::uint64_t offset = 0; offset < file.size; offset += part_size) {
    const Upload part{&file.source, offset, std::min(part_size, file.size - offset)};
    const auto sha256 = digest_of(part, progress);
    const auto checksum = to_base64(sha256);
    digests.update(sha256);
    const auto answer = bucket.ask({"PUT",
                                    key,
                                    fmt::format("partNumber={}&{}", ++number, upload),
                                    {"x-amz-checksum-sha256: " + checksum, content_digest(sha256)},
                                    part,
                                    sha256});
    answer.require_success("PUT");
    const auto tag = answer.headers.first("ETag");
    if (tag.find_first_of("<&") != std::string_view::npos) throw garbled_copy();
    list += fmt::format(
        "<Part><ChecksumSHA256>{}</ChecksumSHA256><ETag>{}</ETag><PartNumber>{}</PartNumber></"
        "Part>",
        checksum, tag, number);
  }
  list += "</CompleteMultipartUpload>";
  std::vector<std::string> conditions{"Content-Type: application/xml"};
  if (!file.replaces) conditions.emplace_back("If-None-Match: *");
  return {bucket.ask({"POST", key, upload, conditions, Upload::of(list)}),
          fmt::format("{}-{}", to_base64(digests.raw()), number)};
}

}  // namespace

void abort_earlier_uploads(S3Bucket& bucket, const std::string& key) {
  const auto listing = bucket.ask({"GET", "", "prefix=" + encode_segment(key) + "&uploads="});
  std::string listed_key;
  for (const auto& [name, text] : listing.elements) {
    if (name == "Key") listed_key = text;
    if (name == "UploadId" && listed_key == key) abort_upload(bucket, key, text);
  }
}

MultipartResult upload_in_parts(S3Bucket& bucket, const std::string& key, const OutgoingFile& file,
                                std::vector<std::string> headers, std::uint64_t part_size,
                                const Progress& progress) {
  abort_earlier_uploads(bucket, key);
  headers.emplace_back("x-amz-checksum-algorithm: SHA256");
  const auto begun = bucket.ask({"POST", key, "uploads=", headers, Upload{}});
  if (begun.status == 412) return {begun};
  begun.require_success("POST");
  const auto id = begun.element("UploadId");
  try {
    auto result = send_parts(bucket, key, id, file,
                             std::max(part_size, file.size / kMaxS3Parts + 1), progress);
    if (!result.answer.ok()) abort_upload(bucket, key, id);
    return result;
  } catch (const RemoteError&) {
    abort_upload(bucket, key, id);
    throw;
  }
}

}  // namespace sitekeep::net
