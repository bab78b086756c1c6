#include "report/pack/headers_file.hpp"

#include <nlohmann/json.hpp>

#include "common/base/digest.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"

namespace sitekeep::report {

std::string headers_line(const storage::ManifestEntry& entry, const HeaderFields& http) {
  if (http.start_line.empty()) return {};
  Json line{{"url", entry.url}};
  if (!entry.variant.empty()) line["variant"] = entry.variant;
  if (is_carried_redirect(entry)) line["carried_from"] = entry.fetched_at;
  line["status_line"] = http.start_line;
  auto& headers = line["headers"] = Json::array();
  for (const auto& [name, value] : http.fields) {
    auto& header = headers.emplace_back(Json::object());
    header["name"] = name;
    header["value"] = value;
    if (valid_utf8(value) != value) header["value_base64"] = to_base64(value);
  }
  return line.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace sitekeep::report
