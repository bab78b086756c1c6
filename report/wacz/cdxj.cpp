#include "report/wacz/cdxj.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/parameters.hpp"
#include "common/web/url/url.hpp"
#include "report/wacz/wacz_layout.hpp"

namespace sitekeep::report {

std::string surt_key(std::string_view url) {
  const auto parsed = web::Url::parse(url);
  if (!parsed) return std::string{url};
  auto labels = split(parsed->hostname(), '.');
  if (labels.size() > 1 && labels.front().starts_with("www") &&
      web::ascii::kDigits.skip(labels.front(), 3) == labels.front().size()) {
    labels.erase(labels.begin());
  }
  std::ranges::reverse(labels);
  auto key = fmt::format("{}{}){}", fmt::join(labels, ","),
                         parsed->host().substr(parsed->hostname().size()),
                         web::ascii::lowered(parsed->path()));
  if (parsed->query().size() <= 1) return key;
  const auto query = web::ascii::lowered(parsed->query().substr(1));
  std::vector<std::string_view> parameters;
  for (const auto& parameter : web::parse_query(query)) parameters.push_back(parameter.written);
  std::ranges::sort(parameters);
  return fmt::format("{}?{}", key, fmt::join(parameters, "&"));
}

std::string cdxj_line(const WarcRecord& record, std::uint64_t offset, std::uint64_t length,
                      const std::string* post) {
  const auto type = record.warc.first("WARC-Type");
  const auto url = record.warc.first("WARC-Target-URI");
  auto content_type = (type == "resource" ? record.warc : record.http).first("Content-Type");
  if (type == "revisit") content_type = "warc/revisit";
  const auto mime = trim(web::ascii::take_until(content_type, ';'));
  const int status = record.http.status();
  const bool as_ok = type == "resource" || (type == "revisit" && status == 304);

  std::string time{record.warc.first("WARC-Date").substr(0, 19)};
  std::erase_if(time, [](char c) { return !web::ascii::is_digit(c); });
  nlohmann::ordered_json fields{{"url", valid_utf8(url)},
                                {"mime", mime.empty() ? "unk" : valid_utf8(mime)},
                                {"status", as_ok ? 200 : status},
                                {"digest", valid_utf8(record.warc.first("WARC-Payload-Digest"))},
                                {"length", length},
                                {"offset", offset},
                                {"filename", kWaczWarc.substr(kWaczWarc.find('/') + 1)}};
  std::string address{url};
  if (post != nullptr) {
    fields["method"] = "POST";
    fields["requestBody"] = valid_utf8(*post);
    address.append(url.find('?') == std::string_view::npos ? "?" : "&");
    address.append("__wb_method=POST&").append(*post);
  }
  return fmt::format("{} {} {}", surt_key(address), time, fields.dump());
}

}  // namespace sitekeep::report
