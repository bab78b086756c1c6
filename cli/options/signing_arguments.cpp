#include "cli/options/signing_arguments.hpp"

#include "cli/input/secret_value.hpp"
#include "cli/options/report_options.hpp"
#include "cli/options/settings_file.hpp"
#include "report/signing/attestation.hpp"

namespace sitekeep::cli {

std::vector<Option> signing_options(SigningArguments& arguments) {
  std::vector<Option> options{
      {"sign-key", "FILE",
       "Sign with the private key in this file. It is an RSA or EC key in PEM, DER or PKCS #12 "
       "format. `sitekeep init` can make one [no signature]",
       &arguments.key},
      {"sign-cert", "FILE",
       "The certificate of that key, with any certificates of its chain [those in the key's file]",
       &arguments.certificates},
      secret({"sign-key-password", "SECRET", "The password of that key, if it is encrypted",
              &arguments.key_password}),
      secret({"timestamp-url", "URL",
              "Have the time-stamp authority (RFC 3161) at this address vouch for the time. It "
              "sees only a digest, and nothing of the site [no time-stamp]",
              &arguments.timestamp_url})};
  for (auto& option : options) option.group = "Signature and time-stamp";
  return options;
}

std::vector<Option> bag_options(report::PackOptions& pack, SigningArguments& signing,
                                std::filesystem::path& ca_file) {
  std::vector<Option> options{typed_only({"output", "FILE",
                                          "Where to write the ZIP. An existing file stays, unless "
                                          "you add --overwrite [a new name in the current folder]",
                                          &pack.output}),
                              {"overwrite", "",
                               "Let --output replace an existing file. A report that is under a "
                               "legal hold is never replaced",
                               &pack.overwrite}};
  std::ranges::move(report_options(pack), std::back_inserter(options));
  std::ranges::move(signing_options(signing), std::back_inserter(options));
  options.push_back(
      {"ca-file", "FILE",
       "Also trust the certificate authorities in this file. It is in PEM format, and is needed "
       "for an https server whose certificate your own organisation has issued",
       &ca_file, false, options.back().group});
  return options;
}

std::shared_ptr<const report::Attestors> load_attestors(const SigningArguments& arguments,
                                                        const std::filesystem::path& ca_file,
                                                        std::chrono::milliseconds retry_delay) {
  report::Attestors attestors;
  if (!arguments.key.empty()) {
    attestors.signer.emplace(arguments.key, arguments.certificates,
                             secret_value("sign-key-password", arguments.key_password));
  } else if (!arguments.certificates.empty() || !arguments.key_password.empty()) {
    throw std::invalid_argument{"a signature needs --sign-key"};
  }
  if (!arguments.timestamp_url.empty()) {
    const auto address = secret_value("timestamp-url", arguments.timestamp_url);
    attestors.authority = {net::parse_service_url("timestamp-url", address), ca_file, retry_delay};
  }
  if (!attestors.signer && !attestors.authority) return nullptr;
  return std::make_shared<const report::Attestors>(std::move(attestors));
}

std::shared_ptr<const report::Attestors> attestors_in_settings(const std::filesystem::path& file,
                                                               const CommandTable& commands) {
  report::PackOptions unused;
  SigningArguments signing;
  std::filesystem::path ca_file;
  auto readers = commands();
  readers.push_back({.options = bag_options(unused, signing, ca_file)});
  CommonOptions common;
  apply_settings_file(file, readers, {}, common);
  return load_attestors(signing, ca_file, std::chrono::seconds{1});
}

std::string stamp_warning(const report::Packed& packed) {
  return "The report is not stamped: " + packed.stamp_failure +
         ". `sitekeep report` with --timestamp-url packs a stamped one.";
}

}  // namespace sitekeep::cli
