#include "common/net/destinations/destination.hpp"

#include "common/base/text.hpp"
#include "common/net/destinations/destination_kinds.hpp"
#include "common/net/service.hpp"
#include "common/web/url/percent_encoding.hpp"

namespace sitekeep::net {
namespace {

/// Asks --health-url in place of the destination, which keeps its credentials to itself.
class WatchedDestination : public Destination {
 public:
  WatchedDestination(std::unique_ptr<Destination> watched, const DestinationSettings& settings)
      : watched_{std::move(watched)},
        url_{parse_service_url("health-url", settings.health_url)},
        client_{upload_options(url_, settings)} {}

  [[nodiscard]] std::string name() const override { return watched_->name(); }
  void check_health(bool is_new) override {
    require_answer(client_, {"HEAD", url_.canonical(true)});
    // No server can tell whether a folder is mounted here.
    if (name().starts_with('/')) watched_->check_health(is_new);
  }
  std::string check_place(const std::string& known) override {
    return watched_->check_place(known);
  }
  bool check_access() override { return watched_->check_access(); }
  Receipt put(const OutgoingFile& file) override { return watched_->put(file); }

 private:
  std::unique_ptr<Destination> watched_;
  web::Url url_;
  UploadClient client_;
};

void check_lock(const S3Settings& s3, std::string_view scheme) {
  if (s3.retain_for.empty()) {
    if (s3.lock_mode == S3Settings{}.lock_mode) return;
    throw std::invalid_argument{"--lock-mode needs --retain-for with a period, such as 365d"};
  }
  if (scheme != "s3") throw std::invalid_argument{"--retain-for needs an s3:// destination"};
}

std::unique_ptr<Destination> open_by_scheme(const DestinationSettings& settings) {
  const auto address = trim(settings.address);
  if (address.empty() || printable(address) != address) {
    throw std::invalid_argument{"the destination is empty, or holds a control character"};
  }
  const auto end = address.find("://");
  const auto scheme = end == std::string::npos ? "" : to_lower(address.substr(0, end));
  check_lock(settings.s3, scheme);
  if (scheme.empty()) {
    if (address.substr(0, address.find('/')).find(':') != std::string_view::npos) {
      throw std::invalid_argument{
          "write a server as sftp://user@host/folder/ or https://host/folder/, and a folder with "
          "a colon in its name as ./name"};
    }
    return open_folder_destination(address, settings);
  }
  const auto place = address.substr(end + 3);
  if (scheme == "http" || scheme == "https") return open_http_destination(settings);
  if (scheme == "sftp") return open_sftp_destination(place, settings);
  if (scheme == "s3") return open_s3_destination(place, settings);
  if (scheme == "file" && place.starts_with('/')) {
    return open_folder_destination(web::percent_decode(place), settings);
  }
  throw std::invalid_argument{
      "the destination must be a folder, or start with https://, http://, sftp://, s3:// or "
      "file:///"};
}

}  // namespace

std::unique_ptr<Destination> open_destination(const DestinationSettings& settings) {
  auto destination = open_by_scheme(settings);
  if (settings.health_url.empty()) return destination;
  return std::make_unique<WatchedDestination>(std::move(destination), settings);
}

std::unique_ptr<Store> open_store(const DestinationSettings& settings) {
  auto destination = open_by_scheme(settings);
  if (dynamic_cast<Store*>(destination.get()) == nullptr)
    throw std::invalid_argument{"a replica must be a folder, or an sftp:// or s3:// address"};
  return std::unique_ptr<Store>{static_cast<Store*>(destination.release())};
}

UploadOptions upload_options(const web::Url& url, const DestinationSettings& settings) {
  return {.ca_file = settings.ca_file,
          .stall_timeout = settings.stall_seconds(),
          .user = web::percent_decode(url.username()),
          .password = web::percent_decode(url.password()),
          .progress = settings.progress};
}

void require_answer(UploadClient& client, UploadRequest head) {
  head.timeout = kHealthTimeout;
  try {
    // 501 is how a server says that it has no HEAD.
    if (const auto answer = client.ask(head); answer.status >= 500 && answer.status != 501)
      throw answer.refusal("HEAD");
  } catch (const RemoteError& error) {
    // An untrusted certificate is an answer, and waiting will not mend it.
    if (error.kind == RemoteError::Kind::transient) throw;
  }
}

std::string encode_segment(std::string_view text) {
  std::string encoded;
  web::append_percent_encoded(encoded, text, web::kUserinfoSet.with("$%&+,!'()*"));
  return encoded;
}

}  // namespace sitekeep::net
