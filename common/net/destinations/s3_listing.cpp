#include "common/net/destinations/s3_listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "common/net/destinations/destination_kinds.hpp"

namespace sitekeep::net {
namespace {

/// So that a page of long keys is still shorter than the longest answer that we take.
constexpr int kS3KeysPerPage = 500;

void read_listing_page(const S3Answer& page, std::vector<S3Version>& found) {
  const auto earlier = found.size();
  bool is_folder = false;
  for (const auto& [element, text] : page.elements) {
    if (element == "Version" || element == "DeleteMarker" || element == "Contents" ||
        element == "CommonPrefixes") {
      found.push_back(
          {.is_latest = element == "Contents", .is_delete_marker = element == "DeleteMarker"});
      is_folder = element == "CommonPrefixes";
    }
    if (found.size() == earlier) continue;
    auto& item = found.back();
    if (item.key.empty() && element == (is_folder ? "Prefix" : "Key")) item.key = text;
    if (element == "VersionId") item.id = text;
    if (element == "IsLatest") item.is_latest = text == "true";
  }
}

std::string page_query(const std::string& prefix, bool with_versions, const S3Answer& last) {
  const auto marker = [&](std::string_view parameter, std::string_view element) {
    const auto value = last.element(element);
    return value.empty() ? "" : fmt::format("{}={}&", parameter, encode_segment(value));
  };
  const auto page = fmt::format("max-keys={}&prefix={}", kS3KeysPerPage, encode_segment(prefix));
  if (!with_versions) {
    return fmt::format("{}delimiter=%2F&list-type=2&{}",
                       marker("continuation-token", "NextContinuationToken"), page);
  }
  return fmt::format("delimiter=%2F&{}{}&{}versions=", marker("key-marker", "NextKeyMarker"), page,
                     marker("version-id-marker", "NextVersionIdMarker"));
}

/// Nothing if the listing is `optional`, and is forbidden or unknown to the server.
std::optional<std::vector<S3Version>> list_pages(S3Bucket& bucket, const std::string& prefix,
                                                 bool with_versions, bool optional) {
  std::vector<S3Version> found;
  for (auto query = page_query(prefix, with_versions, {});;) {
    const auto page = bucket.ask({"GET", "", query});
    if (optional && (page.status == 403 || page.status == 501)) return std::nullopt;
    page.require_success("the request for a listing",
                         with_versions ? "s3:ListBucketVersions" : "s3:ListBucket");
    read_listing_page(page, found);
    if (page.element("IsTruncated") != "true") return found;
    if (std::exchange(query, page_query(prefix, with_versions, page)) == query)
      throw RemoteError{RemoteError::Kind::lasting,
                        "the list of the bucket's files is incomplete, since the server keeps "
                        "sending the same part of it"};
  }
}

}  // namespace

std::vector<S3Version> list_versions(S3Bucket& bucket, const std::string& prefix) {
  return list_pages(bucket, prefix, true, false).value();
}

std::vector<S3Version> list_versions_or_objects(S3Bucket& bucket, const std::string& prefix) {
  if (auto versions = list_pages(bucket, prefix, true, true)) return std::move(*versions);
  return list_pages(bucket, prefix, false, false).value();
}

}  // namespace sitekeep::net
