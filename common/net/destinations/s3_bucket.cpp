#include "common/net/destinations/s3_bucket.hpp"

#include <expat.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/net/destinations/destination_kinds.hpp"
#include "common/net/service.hpp"

namespace sitekeep::net {
namespace {

using XmlElements = decltype(S3Answer::elements);

/// As far as the text is XML.
XmlElements xml_elements(std::string_view xml) {
  XmlElements elements;
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser{
      XML_ParserCreate(nullptr), XML_ParserFree};
  if (!parser) throw std::bad_alloc{};
  XML_SetUserData(parser.get(), &elements);
  XML_SetElementHandler(
      parser.get(),
      [](void* list, const char* name, const char**) noexcept {
        static_cast<XmlElements*>(list)->emplace_back(name, "");
      },
      [](void* list, const char*) noexcept { static_cast<XmlElements*>(list)->emplace_back(); });
  XML_SetCharacterDataHandler(parser.get(), [](void* list, const char* text, int size) noexcept {
    static_cast<XmlElements*>(list)->back().second.append(text, static_cast<std::size_t>(size));
  });
  xml = trim(xml);  // S3 sends spaces while it works.
  XML_Parse(parser.get(), xml.data(), static_cast<int>(xml.size()), 1);
  return elements;
}

bool is_s3_word(std::string_view word) {
  return !word.empty() && encode_segment(word) == word && !word.starts_with('.');
}

std::string bucket_url(const std::string& bucket, const S3Settings& s3) {
  if (!is_s3_word(bucket)) {
    throw std::invalid_argument{"write an S3 destination as s3://bucket/prefix/"};
  }
  if (!is_s3_word(s3.region))
    throw std::invalid_argument{"--s3-region must be the name of a region, such as us-east-1"};
  if (!s3.endpoint.empty()) {
    const auto url = parse_service_url("s3-endpoint", s3.endpoint);
    return fmt::format("{}{}{}{}/", url.origin(), url.path(), url.path().ends_with('/') ? "" : "/",
                       bucket);
  }
  const auto* domain = s3.region.starts_with("cn-") ? "amazonaws.com.cn" : "amazonaws.com";
  // AWS's certificate covers no bucket with a dot in its name.
  return bucket.find('.') == std::string::npos
             ? fmt::format("https://{}.s3.{}.{}/", bucket, s3.region, domain)
             : fmt::format("https://s3.{}.{}/{}/", s3.region, domain, bucket);
}

UploadOptions signing_options(const DestinationSettings& settings) {
  const auto& s3 = settings.s3;
  if (s3.access_key.empty() || s3.secret_key.empty()) {
    throw std::invalid_argument{
        "S3 needs --s3-access-key and --s3-secret-key, or AWS_ACCESS_KEY_ID and "
        "AWS_SECRET_ACCESS_KEY"};
  }
  if (printable(s3.access_key) != s3.access_key) {
    throw std::invalid_argument{"the S3 access key holds a control character"};
  }
  UploadOptions options{.ca_file = settings.ca_file,
                        .stall_timeout = settings.stall_seconds(),
                        .user = s3.access_key,
                        .password = s3.secret_key,
                        .s3_region = s3.region,
                        .progress = settings.progress};
  if (!s3.session_token.empty()) options.headers = {"x-amz-security-token: " + s3.session_token};
  return options;
}

}  // namespace

std::string S3Answer::element(std::string_view name) const {
  const auto found = std::ranges::find(elements, name, &XmlElements::value_type::first);
  return found == elements.end() ? "" : found->second;
}

void S3Answer::require_success(std::string_view method, std::string_view rights) const {
  const auto code = element("Code");
  if (ok() && code.empty()) return;
  auto words = code.empty() ? "" : fmt::format("{} ({})", element("Message"), code);
  words = printable(cut_text(words, 300));
  if (code == "AccessDenied" && !rights.empty()) words += fmt::format("; this needs {}", rights);
  auto error = refusal(method, words);
  // A new bucket redirects for a while, and the next run may have a fresh token or the right time.
  constexpr std::array kPassing{"RequestTimeout",      "BadDigest",    "NoSuchUpload",
                                "IncompleteBody",      "ExpiredToken", "TokenRefreshRequired",
                                "RequestTimeTooSkewed"};
  if (ok() || status == 307 || status == 409 || code.ends_with("Mismatch") ||
      std::ranges::count(kPassing, code) > 0) {
    error.kind = RemoteError::Kind::transient;
  }
  throw RemoteError{error};
}

S3Bucket::S3Bucket(const std::string& bucket, const DestinationSettings& settings)
    : url_{bucket_url(bucket, settings.s3)}, client_{signing_options(settings)} {
  if (!web::Url::parse(url_)) throw std::invalid_argument{"the bucket has no valid address"};
}

UploadRequest S3Bucket::request_for(const Call& call) const {
  auto segments = std::vector<std::string>{};
  for (const auto part : split(call.key, '/')) segments.push_back(encode_segment(part));
  const auto url = fmt::format("{}{}{}{}", url_, fmt::join(segments, "/"),
                               call.query.empty() ? "" : "?", call.query);
  UploadRequest request{call.method, web::Url::parse(url).value(), call.headers, call.body,
                        call.download};
  request.may_trickle = call.method == "POST";  // S3 sends spaces while it joins the parts.
  request.headers.push_back("x-amz-content-sha256: " +
                            (call.body_sha256.empty() ? sha256_hex(call.body ? call.body->text : "")
                                                      : to_hex(call.body_sha256)));
  return request;
}

S3Answer S3Bucket::ask(const Call& call) {
  S3Answer answer{client_.ask(request_for(call))};
  answer.elements = xml_elements(answer.text);
  return answer;
}

void S3Bucket::check_health() { require_answer(client_, request_for({"HEAD"})); }

}  // namespace sitekeep::net
