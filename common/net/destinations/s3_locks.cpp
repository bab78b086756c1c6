#include "common/net/destinations/s3_locks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/digest.hpp"
#include "common/net/destinations/destination_kinds.hpp"

namespace sitekeep::net {
namespace {

std::string_view lock_mode_word(bool is_compliance) {
  return is_compliance ? "COMPLIANCE" : "GOVERNANCE";
}

S3Answer put_lock_xml(S3Bucket& bucket, const std::string& key, const std::string& query,
                      const std::string& xml, std::vector<std::string> headers = {}) {
  Hasher md5{Algorithm::md5};
  md5.update(xml);
  headers.push_back("Content-MD5: " + to_base64(md5.raw()));
  return bucket.ask({"PUT", key, query, headers, Upload::of(xml)});
}

}  // namespace

std::vector<std::string> lock_headers(const ObjectLock& lock) {
  return {fmt::format("x-amz-object-lock-mode: {}", lock_mode_word(lock.is_compliance)),
          "x-amz-object-lock-retain-until-date: " + format_time(lock.until)};
}

void strengthen_lock(S3Bucket& bucket, const std::string& key, const HeaderFields& object,
                     const ObjectLock& wanted) {
  const auto date = object.first("x-amz-object-lock-retain-until-date");
  const auto until = parse_time(std::string{date.substr(0, 19)} + "Z").value_or(Timestamp{});
  const bool is_locked = until > current_time();
  const bool is_compliance = is_locked && object.first("x-amz-object-lock-mode") == "COMPLIANCE";
  const bool gets_stricter = wanted.is_compliance && !is_compliance;
  if (until >= wanted.until && !gets_stricter) return;
  std::vector<std::string> headers;
  if (is_locked && gets_stricter) headers.emplace_back("x-amz-bypass-governance-retention: true");
  const auto xml =
      fmt::format("<Retention><Mode>{}</Mode><RetainUntilDate>{}</RetainUntilDate></Retention>",
                  lock_mode_word(is_compliance || wanted.is_compliance),
                  format_time(std::max(until, wanted.until)));
  put_lock_xml(bucket, key, "retention=", xml, headers)
      .require_success("the request for retention",
                       headers.empty() ? "s3:PutObjectRetention and s3:GetObjectRetention"
                                       : "s3:PutObjectRetention and s3:BypassGovernanceRetention");
}

void put_legal_hold(S3Bucket& bucket, const std::string& key, const std::string& version, bool on) {
  put_lock_xml(bucket, key,
               version.empty() ? "legal-hold=" : "legal-hold=&versionId=" + encode_segment(version),
               fmt::format("<LegalHold><Status>{}</Status></LegalHold>", on ? "ON" : "OFF"))
      .require_success("the request for a legal hold", "s3:PutObjectLegalHold");
}

}  // namespace sitekeep::net
