#include "report/words/words.hpp"

#include <algorithm>
#include <stdexcept>

#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "embedded/en_json.hpp"
#include "embedded/ko_json.hpp"

namespace sitekeep::report {
namespace {

/// In one pass, so that a value is never taken for a {name}.
std::string fill_in(std::string_view message, Words::Values values, std::string_view count) {
  std::string text;
  for (auto open = message.find('{'); open != std::string_view::npos; open = message.find('{')) {
    const auto close = message.find('}', open);
    const auto name = message.substr(open + 1, close - open - 1);
    const auto* given = std::ranges::find(values, name, &Words::Values::value_type::first);
    text.append(message.substr(0, open)).append(given == values.end() ? count : given->second);
    message.remove_prefix(std::min(close, message.size() - 1) + 1);
  }
  return text.append(message);
}

}  // namespace

Words::Words(std::string_view language) {
  if (language != "en" && language != "ko") {
    throw std::invalid_argument{"a report's language is en or ko, not " + std::string{language}};
  }
  Json::parse(language == "ko" ? embedded::kKoJson : embedded::kEnJson).get_to(messages_);
}

std::string Words::say(std::string_view key, Values values) const {
  const auto found = messages_.find(key);
  return found == messages_.end() ? std::string{key} : fill_in(found->second, values, "");
}

std::string Words::count(std::string_view key, std::uint64_t count, Values values) const {
  auto found = count == 1 ? messages_.find(std::string{key} + "_one") : messages_.end();
  if (found == messages_.end()) found = messages_.find(key);
  if (found == messages_.end()) return std::string{key};
  return fill_in(found->second, values, format_count(count));
}

std::string Words::reason(Reason reason, int status) const {
  const bool by_status = reason == Reason::http_status;
  const auto number = std::to_string(status);
  if (by_status && messages_.contains("reason_http_" + number)) return say("reason_http_" + number);
  const auto key = "reason_" + std::string{to_string(reason)};
  return (messages_.contains(key) ? say(key) : std::string{meaning_of(reason)}) +
         (by_status ? " (" + number + ")" : "");
}

}  // namespace sitekeep::report
