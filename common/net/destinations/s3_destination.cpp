#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "common/base/digest.hpp"
#include "common/base/progress.hpp"
#include "common/base/text.hpp"
#include "common/base/timestamp.hpp"
#include "common/net/destinations/destination_kinds.hpp"
#include "common/net/destinations/s3_listing.hpp"
#include "common/net/destinations/s3_locks.hpp"
#include "common/net/destinations/s3_multipart.hpp"
#include "common/net/service.hpp"

namespace sitekeep::net {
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
      const auto url = parse_service_url("s3-endpoint", s3_.endpoint);
      name_ += " at " + url.origin().append(url.path() == "/" ? "" : url.path());
    }
  }

  [[nodiscard]] std::string name() const override { return name_; }

  void check_health(bool) override { bucket_.check_health(); }

  Receipt put(const OutgoingFile& file) override {
    if (const auto receipt = find(file)) return *receipt;
    const auto [answer, checksum] = upload(file);
    const bool is_taken = answer.status == 412;
    if (!is_taken) {
      answer.require_success(
          "the upload", lock_for(file) ? "s3:PutObject and s3:PutObjectRetention" : "s3:PutObject");
      if (answer.headers.first(kS3Checksum) == checksum ||
          answer.element("ChecksumSHA256") == checksum) {
        return {Receipt::Proof::checksum};
      }
    }
    if (const auto receipt = find(file)) return {receipt->proof, is_taken};
    throw RemoteError{RemoteError::Kind::transient,
                      "the upload cannot be confirmed, since the bucket shows neither the object "
                      "nor its checksum"};
  }

  bool get(const std::string& name, const ByteSink& sink) override {
    const auto answer = bucket_.ask({.method = "GET", .key = prefix_ + name, .download = sink});
    if (answer.status == 404 && answer.element("Code") != "NoSuchBucket") return false;
    // Without s3:ListBucket, AWS gives the same answer for a key that is missing as for one that
    // is forbidden. A listing tells them apart, or fails and names that right.
    if (answer.element("Code") == "AccessDenied" &&
        std::ranges::none_of(versions_of(name, list_versions_or_objects), [](const auto& each) {
          return each.is_latest && !each.is_delete_marker;
        }))
      return false;
    answer.require_success("GET", "s3:GetObject");
    return true;
  }

  std::vector<Listed> list(const std::string& folder) override {
    std::map<std::string, bool> is_present;
    for (const auto& version : list_versions_or_objects(bucket_, prefix_ + folder)) {
      if (!version.is_delete_marker && version.key.size() > prefix_.size() + folder.size())
        is_present[version.key.substr(prefix_.size())] |=
            version.is_latest || version.key.ends_with('/');
    }
    std::vector<Listed> names;
    names.reserve(is_present.size());
    for (const auto& [name, present] : is_present) names.push_back({name, !present});
    return names;
  }

  void remove(const std::string& name) override { remove_versions(name, true); }
  void remove_earlier_versions(const std::string& name) override { remove_versions(name, false); }

  std::vector<std::string> earlier_versions(const std::string& name) override {
    std::vector<std::string> ids;
    for (const auto& version : versions_of(name, list_versions_or_objects)) {
      if (!version.is_latest && !version.is_delete_marker) ids.push_back(version.id);
    }
    return ids;
  }

  bool get_version(const std::string& name, const std::string& id, const ByteSink& sink) override {
    const auto answer = bucket_.ask({.method = "GET",
                                     .key = prefix_ + name,
                                     .query = "versionId=" + encode_segment(id),
                                     .download = sink});
    if (answer.status == 404) return false;
    answer.require_success("GET", "s3:GetObjectVersion");
    return true;
  }

  [[nodiscard]] bool has_locks() const override { return true; }

  void extend_lock(const std::string& name, const ObjectLock& lock) override {
    const auto head = bucket_.ask({"HEAD", prefix_ + name});
    head.require_success("HEAD");
    strengthen_lock(bucket_, prefix_ + name, head.headers, lock);
  }

  void set_legal_hold(const std::string& name, bool on) override {
    if (on) {
      put_legal_hold(bucket_, prefix_ + name, "", true);
      return;
    }
    for (const auto& version : versions_of(name, list_versions_or_objects)) {
      if (!version.is_delete_marker) put_legal_hold(bucket_, version.key, version.id, false);
    }
  }

 private:
  std::vector<S3Version> versions_of(const std::string& name, decltype(list_versions)& lister) {
    auto versions = lister(bucket_, prefix_ + name);
    std::erase_if(versions, [&](const S3Version& each) { return each.key != prefix_ + name; });
    return versions;
  }

  /// In a bucket that keeps versions, a plain DELETE only hides the object.
  void remove_versions(const std::string& name, bool present_too) {
    abort_earlier_uploads(bucket_, prefix_ + name);
    for (const auto& version : versions_of(name, list_versions)) {
      if (version.is_latest && !present_too) continue;
      bucket_.ask({"DELETE", version.key, "versionId=" + encode_segment(version.id)})
          .require_success("DELETE", "s3:DeleteObjectVersion, and that no lock or hold is on it");
    }
  }

  [[nodiscard]] std::optional<ObjectLock> lock_for(const OutgoingFile& file) const {
    if (file.lock || s3_.retain_for.empty()) return file.lock;
    return ObjectLock{s3_.retain_for.after(current_time()), s3_.lock_mode == "compliance"};
  }

  /// Nothing if the key is free, or the bucket does not tell.
  std::optional<Receipt> find(const OutgoingFile& file) {
    const auto key = prefix_ + file.name;
    const auto head = bucket_.ask({"HEAD", key, "", {"x-amz-checksum-mode: ENABLED"}});
    if (!head.ok()) {
      // The answer to HEAD has no words. If the refusal is lasting, the upload gets them.
      if (head.refusal("HEAD").kind == RemoteError::Kind::lasting) return std::nullopt;
      throw head.refusal("HEAD");
    }
    Receipt receipt{Receipt::Proof::checksum, true};
    if (head.headers.first(kS3Checksum) != to_base64(file.sha256)) {
      receipt.proof = Receipt::Proof::read_back;
      const auto holding = compare_with(file, [&](const ByteSink& sink) {
        bucket_.ask({.method = "GET", .key = key, .download = sink}).require_success("GET");
        return true;
      });
      if (!is_there(file, holding)) return std::nullopt;
    }
    if (const auto lock = lock_for(file)) strengthen_lock(bucket_, key, head.headers, *lock);
    return receipt;
  }

  MultipartResult upload(const OutgoingFile& file) {
    const auto key = prefix_ + file.name;
    auto headers = file.headers();
    if (const auto lock = lock_for(file))
      std::ranges::move(lock_headers(*lock), std::back_inserter(headers));
    if (file.size > s3_.multipart_above) {
      return upload_in_parts(bucket_, key, file, headers,
                             std::min(s3_.multipart_above, kUsualS3Part), progress_);
    }
    const auto checksum = to_base64(file.sha256);
    headers.insert(headers.end(),
                   {fmt::format("{}: {}", kS3Checksum, checksum), content_digest(file.sha256)});
    if (!file.replaces) headers.emplace_back("If-None-Match: *");
    return {bucket_.ask({"PUT", key, "", headers, file.whole(), file.sha256}), checksum};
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

}  // namespace sitekeep::net
