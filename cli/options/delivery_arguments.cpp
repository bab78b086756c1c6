#include "cli/options/delivery_arguments.hpp"

#include <cstdlib>

#include "cli/input/interrupt.hpp"
#include "cli/input/secret_value.hpp"
#include "cli/input/typed_period.hpp"
#include "common/base/text.hpp"

namespace sitekeep::cli {
namespace {

void default_to_variable(std::string& value, std::initializer_list<const char*> names) {
  for (const auto* name : names) {
    const char* const found = std::getenv(name);
    if (value.empty() && found != nullptr) value = found;
  }
}

void complete_s3_settings(net::S3Settings& s3) {
  s3.access_key = secret_value("s3-access-key", s3.access_key);
  s3.secret_key = secret_value("s3-secret-key", s3.secret_key);
  s3.session_token = secret_value("s3-session-token", s3.session_token);
  // A token is good only with its own keys.
  if (s3.access_key.empty()) default_to_variable(s3.session_token, {"AWS_SESSION_TOKEN"});
  default_to_variable(s3.access_key, {"AWS_ACCESS_KEY_ID"});
  default_to_variable(s3.secret_key, {"AWS_SECRET_ACCESS_KEY"});
  default_to_variable(s3.endpoint, {"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"});
  default_to_variable(s3.region, {"AWS_REGION", "AWS_DEFAULT_REGION"});
  if (s3.region.empty()) s3.region = "us-east-1";
}

net::DestinationSettings settings_for(const DeliveryArguments& arguments, const std::string& flag,
                                      const std::string& address) {
  auto settings = arguments.settings;
  settings.address = address.starts_with("file://") ? address : secret_value(flag, address);
  settings.health_url = secret_value("health-url", settings.health_url);
  for (auto& header : settings.headers) header = secret_pair("deliver-header", header, ':');
  settings.ssh_key_password = secret_value("ssh-key-password", settings.ssh_key_password);
  complete_s3_settings(settings.s3);
  settings.s3.retain_for = lock_period(arguments).value_or(CalendarPeriod{});
  settings.progress = interruptible();
  return settings;
}

}  // namespace

std::vector<Option> delivery_options(DeliveryArguments& arguments) {
  auto& settings = arguments.settings;
  auto& s3 = settings.s3;
  std::vector<Option> options{
      secret({"deliver", "DEST",
              "Send each report to this place, once. Besides a folder, SFTP and S3, it may be an "
              "https address that takes PUT requests",
              &arguments.addresses}),
      secret({"health-url", "URL",
              "Before a delivery, ask this address whether the receiver is up [ask the receiver "
              "itself]",
              &settings.health_url}),
      secret({"deliver-header", "TEXT",
              "Send this header with each delivery by HTTP, typed as 'Name: value'. Use it for the "
              "receiver's token",
              &settings.headers},
             ":"),
      {"known-hosts", "FILE",
       "For SFTP, the file that holds the server's public key. A server that is not in it is "
       "refused [~/.ssh/known_hosts]",
       &settings.known_hosts},
      {"ssh-key", "FILE",
       "For SFTP, the private key to log in with. It must be an Ed25519 or ECDSA key "
       "[~/.ssh/id_ed25519 or id_ecdsa, or else the SSH agent]",
       &settings.ssh_key},
      secret({"ssh-key-password", "SECRET", "The password of that key, if it is encrypted",
              &settings.ssh_key_password}),
      {"s3-endpoint", "URL",
       "The address of an S3 server other than Amazon's [the variable AWS_ENDPOINT_URL_S3 or "
       "AWS_ENDPOINT_URL, or else Amazon]",
       &s3.endpoint},
      {"s3-region", "NAME",
       "The region of the S3 bucket [the variable AWS_REGION or AWS_DEFAULT_REGION, or else "
       "us-east-1]",
       &s3.region},
      secret({"s3-access-key", "SECRET",
              "The id of the S3 access key [the variable AWS_ACCESS_KEY_ID]", &s3.access_key}),
      secret({"s3-secret-key", "SECRET",
              "The secret of that access key [the variable AWS_SECRET_ACCESS_KEY]",
              &s3.secret_key}),
      secret({"s3-session-token", "SECRET",
              "The token that goes with a temporary access key [the variable AWS_SESSION_TOKEN, if "
              "the key comes from its variable too]",
              &s3.session_token}),
      {"s3-multipart-above", "BYTES", "Send a larger file than this to S3 in several parts",
       ByteCount{&s3.multipart_above}},
      {"retain-for", "PERIOD",
       "Have S3 lock each file against deletion for this long. The bucket must have Object Lock "
       "enabled. A replica remembers the period, and 0 stops further locking. This does not set "
       "the archive's own retention period, which the key `retention` does",
       &arguments.retain_for},
      {"lock-mode", "MODE",
       "How strict that lock is. With governance, a privileged S3 user can lift it. With "
       "compliance, nobody can, not even the account's owner",
       Choice{&s3.lock_mode, {"governance", "compliance"}}}};
  for (auto& option : options) option.group = "Delivery";
  return options;
}

std::optional<CalendarPeriod> lock_period(const DeliveryArguments& arguments) {
  if (arguments.retain_for.empty()) return std::nullopt;
  std::chrono::milliseconds time{0};
  try {
    const auto typed = parse_typed_period(arguments.retain_for);
    return CalendarPeriod{typed.months, typed.days};
  } catch (const std::invalid_argument& no_period) {
    try {
      assign({.target = &time}, arguments.retain_for);  // As "36h" or "1.5y".
    } catch (const std::invalid_argument&) {
      throw std::invalid_argument{std::string{"--retain-for: "} + no_period.what()};
    }
  }
  if (time.count() > 0 && time < std::chrono::days{1}) {
    throw std::invalid_argument{
        "--retain-for is less than a day; a bare number means seconds, so write days as 365d"};
  }
  return CalendarPeriod{.days =
                            static_cast<int>(std::chrono::ceil<std::chrono::days>(time).count())};
}

std::shared_ptr<net::Destination> load_destination(const DeliveryArguments& arguments,
                                                   bool has_replica) {
  if (arguments.addresses.empty()) return nullptr;
  if (arguments.addresses.size() > 1) {
    throw std::invalid_argument{
        "name only one destination here. To send to another as well, run `sitekeep deliver` for "
        "it"};
  }
  auto settings = settings_for(arguments, "deliver", arguments.addresses.front());
  if (has_replica && !to_lower(trim(settings.address)).starts_with("s3://")) settings.s3 = {};
  return net::open_destination(settings);
}

std::shared_ptr<net::Store> load_store(const DeliveryArguments& arguments, const std::string& flag,
                                       const std::string& address) {
  auto settings = settings_for(arguments, flag, address);
  // A replica's locks depend on what rests on each file, so `replicate` chooses them one by one.
  settings.s3.retain_for = {};
  settings.s3.lock_mode = net::S3Settings{}.lock_mode;
  return net::open_store(settings);
}

std::vector<Option> with_store_options(std::vector<Option> options, DeliveryArguments& arguments) {
  for (auto& option : delivery_options(arguments)) {
    option.group = "Reaching the replica";
    if (!option.name.starts_with("deliver") && option.name != "health-url")
      options.push_back(std::move(option));
  }
  options.push_back(
      {"ca-file", "FILE",
       "Also trust the certificate authorities in this file. It is in PEM format, and is needed "
       "for an https server whose certificate your own organisation has issued",
       &arguments.settings.ca_file, false, options.back().group});
  return options;
}

}  // namespace sitekeep::cli
