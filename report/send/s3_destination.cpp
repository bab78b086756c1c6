#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "common/base/digest.hpp"
#include "common/base/progress.hpp"
#include "common/base/text.hpp"
#include "common/base/timestamp.hpp"
#include "common/net/retry_policy.hpp"
#include "common/net/service.hpp"
#include "report/send/destination_kinds.hpp"
#include "report/send/s3_multipart.hpp"

namespace sitekeep::report {
namespace {

constexpr std::uint64_t kSmallestS3Part = std::uint64_t{5} << 20U;
constexpr std::uint64_t kUsualS3Part = 100'000'000;
constexpr std::uint64_t kLargestS3Put = std::uint64_t{5} << 30U;
constexpr std::string_view kS3Checksum = "x-amz-checksum-sha256";

class S3Destination : public Store {
 public:
  S3Destination(const std::string& bucket, std::string prefix, const DestinationSettings& settings)
      : bucket_{bucket, settings},
        prefix_{std::move(prefix)},
        name_{fmt::format("s3://{}/{}", bucket, prefix_)},
        s3_{settings.s3},
        progress_{settings.progress} {
    if (!s3_.endpoint.empty()) {
      const auto url = net::parse_service_url("s3-endpoint", s3_.endpoint);
      name_ += " at " + url.origin().append(url.path() == "/" ? "" : url.path());
    }
    for (char& c : s3_.lock_mode) c = static_cast<char>(std::toupper(c));
  }

  [[nodiscard]] std::string name() const override { return name_; }

  void check_health(bool) override { bucket_.check_health(); }

  Receipt put(const Parcel& parcel) override {
    if (const auto receipt = find(parcel)) return *receipt;
    const auto [answer, checksum] = upload(parcel);
    const bool is_taken = answer.status == 412;
    if (!is_taken) {
      answer.require_success("the upload");
      if (answer.headers.first(kS3Checksum) == checksum ||
          answer.element("ChecksumSHA256") == checksum) {
        return {Receipt::Proof::checksum};
      }
    }
    if (const auto receipt = find(parcel)) return {receipt->proof, is_taken};
    throw net::RemoteError{net::RemoteError::Kind::transient,
                           "the bucket shows neither the object nor its checksum"};
  }

  bool get(const std::string& name, const ByteSink& sink) override {
    const auto answer = bucket_.ask({.method = "GET", .key = prefix_ + name, .download = sink});
    if (answer.status == 404 && answer.element("Code") != "NoSuchBucket") return false;
    answer.require_success("GET");
    return true;
  }

  void remove(const std::string& name) override { remove_versions(prefix_ + name, true); }
  void remove_earlier_versions(const std::string& name) override {
    remove_versions(prefix_ + name, false);
  }

 private:
  /// In a bucket that keeps versions, a plain DELETE only hides the object.
  void remove_versions(const std::string& key, bool present_too) {
    const auto listing =
        bucket_.ask({"GET", "", fmt::format("prefix={}&versions=", encode_segment(key))});
    listing.require_success("the request for versions");
    std::vector<std::map<std::string, std::string>> versions;
    for (const auto& [element, text] : listing.elements) {
      if (element == "Version" || element == "DeleteMarker") versions.emplace_back();
      if (!versions.empty()) versions.back().emplace(element, text);
    }
    for (auto& version : versions) {
      if (version["Key"] != key || (!present_too && version["IsLatest"] == "true")) continue;
      bucket_.ask({"DELETE", key, "versionId=" + encode_segment(version["VersionId"])})
          .require_success("DELETE");
    }
  }

  [[nodiscard]] bool wants_lock() const { return s3_.retain_for.count() > 0; }

  [[nodiscard]] std::string retain_until() const {
    return format_time(current_time() + std::chrono::ceil<std::chrono::seconds>(s3_.retain_for));
  }

  /// Nothing if the key is free, or the bucket does not tell.
  std::optional<Receipt> find(const Parcel& parcel) {
    const auto key = prefix_ + parcel.name;
    const auto head = bucket_.ask({"HEAD", key, "", {"x-amz-checksum-mode: ENABLED"}});
    if (!head.ok()) {
      // The answer to HEAD has no words. If the refusal is lasting, the upload gets them.
      if (head.refusal("HEAD").kind == net::RemoteError::Kind::lasting) return std::nullopt;
      throw head.refusal("HEAD");
    }
    Receipt receipt{Receipt::Proof::checksum, true};
    if (head.headers.first(kS3Checksum) != to_base64(parcel.sha256)) {
      receipt.proof = Receipt::Proof::read_back;
      const auto holding = compare_with(parcel, [&](const ByteSink& sink) {
        bucket_.ask({.method = "GET", .key = key, .download = sink}).require_success("GET");
        return true;
      });
      if (!is_there(parcel, holding)) return std::nullopt;
    }
    if (wants_lock()) strengthen_lock(key, head.headers);
    return receipt;
  }

  /// The period counts from when the object was made. No lock is ever weakened.
  void strengthen_lock(const std::string& key, const HeaderFields& object) {
    constexpr std::chrono::hours kUploadTime{12};  // Its lock was chosen when its upload began.
    const auto mode = object.first("x-amz-object-lock-mode");
    const auto until =
        std::string{object.first("x-amz-object-lock-retain-until-date").substr(0, 19)} + "Z";
    const auto made = net::parse_http_date(object.first("Last-Modified")).value_or(current_time());
    const auto held = parse_time(until);
    if (held && *held + kUploadTime >= made + s3_.retain_for &&
        (mode == s3_.lock_mode || mode == "COMPLIANCE"))
      return;
    const auto xml =
        fmt::format("<Retention><Mode>{}</Mode><RetainUntilDate>{}</RetainUntilDate></Retention>",
                    mode == "COMPLIANCE" ? mode : s3_.lock_mode,
                    held ? std::max(until, retain_until()) : retain_until());
    Hasher md5{Algorithm::md5};
    md5.update(xml);
    const auto digest = "Content-MD5: " + to_base64(md5.raw());
    std::vector headers{digest};
    // Needed to turn governance into compliance.
    if (mode == "GOVERNANCE" && mode != s3_.lock_mode)
      headers.emplace_back("x-amz-bypass-governance-retention: true");
    bucket_.ask({"PUT", key, "retention=", headers, net::Upload::of(xml)})
        .require_success("the request for retention");
  }

  MultipartResult upload(const Parcel& parcel) {
    const auto key = prefix_ + parcel.name;
    auto headers = parcel.headers();
    if (wants_lock()) {
      headers.insert(headers.end(), {"x-amz-object-lock-mode: " + s3_.lock_mode,
                                     "x-amz-object-lock-retain-until-date: " + retain_until()});
    }
    if (parcel.size > s3_.multipart_above) {
      return upload_in_parts(bucket_, key, parcel, headers,
                             std::min(s3_.multipart_above, kUsualS3Part), progress_);
    }
    const auto checksum = to_base64(parcel.sha256);
    headers.insert(headers.end(),
                   {fmt::format("{}: {}", kS3Checksum, checksum), content_digest(parcel.sha256)});
    if (!parcel.replaces) headers.emplace_back("If-None-Match: *");
    return {bucket_.ask({"PUT", key, "", headers, parcel.whole(), parcel.sha256}), checksum};
  }

  S3Bucket bucket_;
  std::string prefix_;
  std::string name_;
  S3Settings s3_;
  Progress progress_;
};

}  // namespace

std::unique_ptr<Destination> open_s3_destination(std::string_view place,
                                                 const DestinationSettings& settings) {
  const auto above = settings.s3.multipart_above;
  if (above < kSmallestS3Part || above > kLargestS3Put) {
    throw std::invalid_argument{"--s3-multipart-above expects a size from 5MiB to 5GiB"};
  }
  const auto bucket = place.substr(0, place.find('/'));
  std::string prefix;
  for (const auto part : split(place.substr(bucket.size()), '/')) {
    if (part == "." || part == "..") {
      throw std::invalid_argument{"an S3 prefix cannot have . or .. as a folder"};
    }
    if (!part.empty()) prefix.append(part).append("/");
  }
  return std::make_unique<S3Destination>(std::string{bucket}, std::move(prefix), settings);
}

}  // namespace sitekeep::report
