#include "report/wacz/post_query.hpp"

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "common/base/digest.hpp"
#include "common/web/site/login_form.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::report {
namespace {

constexpr std::size_t kLongestQuery = 4096;

/// Each value that is not empty, under the name of the member that holds it.
class JsonFlattener {
 public:
  std::vector<web::Field> fields;

  void add(const std::string& name, const nlohmann::ordered_json& value, int depth) {
    constexpr int kDeepest = 200;
    if (depth > kDeepest) return;
    if (value.is_structured()) {
      for (const auto& item : value.items()) {
        add(value.is_array() ? name : item.key(), item.value(), depth + 1);
      }
      return;
    }
    auto text = value.is_string() ? value.get<std::string>() : value.dump();
    if (text.empty()) return;
    const int count = ++counts_[name];
    fields.push_back({count == 1 ? name : fmt::format("{}.{}_", name, count), std::move(text)});
  }

 private:
  std::map<std::string, int> counts_;
};

/// The first line of each part that is no file.
std::vector<web::Field> multipart_fields(std::string_view body) {
  constexpr std::string_view kStart = "Content-Disposition: form-data; name=\"";
  std::vector<web::Field> fields;
  for (auto at = body.find(kStart); at != std::string_view::npos; at = body.find(kStart)) {
    body.remove_prefix(at + kStart.size());
    const auto name = web::ascii::take_until(body, '"');
    if (!body.starts_with("\r\n\r\n")) continue;
    body.remove_prefix(4);
    fields.push_back({std::string{name}, std::string{body.substr(0, body.find('\r'))}});
  }
  return fields;
}

std::string whole_query(std::string_view type, std::string_view body) {
  if (type == "application/x-www-form-urlencoded") return std::string{body};
  if (type == "multipart/form-data") return web::encode_form(multipart_fields(body), "UTF-8");
  if (type != "application/json" && (type != "text/plain" || !nlohmann::json::accept(body))) {
    return "__wb_post_data=" + to_base64(body.substr(0, kLongestQuery));
  }
  JsonFlattener flattener;
  const auto json = nlohmann::ordered_json::parse(body, nullptr, false);
  if (!json.is_discarded()) flattener.add("", json, 0);
  return web::encode_form(flattener.fields, "UTF-8");
}

}  // namespace

std::string post_query(std::string_view content_type, std::string_view body) {
  return whole_query(web::ascii::take_until(content_type, ';'), body).substr(0, kLongestQuery);
}

}  // namespace sitekeep::report
