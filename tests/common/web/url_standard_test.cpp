#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <string>

#include "common/web/text/encoding.hpp"
#include "common/web/url/url.hpp"
#include "tests/support/files.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::web {
namespace {

void check_url_parts(const Url& url, const nlohmann::json& expected) {
  const auto text = [&](const char* key) { return expected.at(key).get<std::string>(); };
  CHECK(url.href() == text("href"));
  CHECK(url.username() == text("username"));
  CHECK(url.password() == text("password"));
  CHECK(url.host() == text("host"));
  CHECK(url.hostname() == text("hostname"));
  CHECK(url.path() == text("pathname"));
  CHECK((url.query() == "?" ? "" : url.query()) == text("search"));
  CHECK((url.fragment() == "#" ? "" : url.fragment()) == text("hash"));
  if (expected.contains("origin")) CHECK(url.origin() == text("origin"));
  if (!text("port").empty()) CHECK(std::to_string(url.port()) == text("port"));
}

}  // namespace

TEST_CASE("the web-platform-tests URL cases pass, and other schemes are refused") {
  const auto file = test::public_data("whatwg/urltestdata.json");
  if (!file) SKIP("the public test data is absent");
  int parsed = 0;
  for (const auto& entry : nlohmann::json::parse(test::read_bytes(*file))) {
    if (!entry.is_object()) continue;
    INFO(entry.dump());
    const auto base =
        entry["base"].is_string() ? Url::parse(entry["base"].get<std::string>()) : std::nullopt;
    const auto url = Url::parse(entry["input"].get<std::string>(), base ? &*base : nullptr);
    const std::string scheme = entry.value("protocol", "");
    CHECK(url.has_value() == (scheme == "http:" || scheme == "https:"));
    if (!url || scheme.empty()) continue;
    check_url_parts(*url, entry);
    ++parsed;
  }
  CHECK(parsed > 200);
}

TEST_CASE("every label of the Encoding Standard names a charset that converts") {
  const auto file = test::public_data("whatwg/encodings.json");
  if (!file) SKIP("the public test data is absent");
  for (const auto& group : nlohmann::json::parse(test::read_bytes(*file))) {
    for (const auto& encoding : group["encodings"]) {
      const auto name = encoding["name"].get<std::string>();
      INFO(name);
      for (const auto& label : encoding["labels"]) {
        CHECK(charset_for_label(" " + label.get<std::string>() + "\n") == name);
      }
      if (output_charset(name) != name) continue;
      const std::string bytes = encode_text("<a~\\>\U0001F600", name);
      const bool has_emoji = name == "UTF-8" || name == "gb18030";
      CHECK(decode_text(bytes, name) == (has_emoji ? "<a~\\>\U0001F600" : "<a~\\>&#128512;"));
    }
  }
}

}  // namespace sitekeep::web
