#include "common/content/structured_text.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <nlohmann/json.hpp>
#include <set>

#include "common/web/html/html_tokenizer.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/utf8.hpp"

namespace sitekeep::content {
namespace {

bool only_dates_the_file(std::string_view name, std::string_view parent) {
  if (parent == "url" || parent == "sitemap") return name == "lastmod";
  return (parent == "channel" || parent == "feed") &&
         web::ascii::is_one_of(name, {"lastbuilddate", "pubdate", "updated", "date"});
}

std::string tag_line(const web::HtmlToken& tag) {
  std::set<std::string> attributes;
  for (const auto& attribute : tag.attributes)
    attributes.insert(fmt::format(" {}=\"{}\"", attribute.name, attribute.value));
  return fmt::format("\n<{}{}> ", tag.name, fmt::join(attributes, ""));
}

}  // namespace

std::optional<std::string> json_lines(std::string_view json) {
  using Event = nlohmann::json::parse_event_t;
  constexpr int kDeepest = 32;
  static const RE2 kLongNumber{R"([:,\[]\s*-?[\d.]{17})"};
  if (RE2::PartialMatch({json.data(), json.size()}, kLongNumber)) return std::nullopt;
  bool faithful = true;
  std::vector<std::size_t> keys;  // Of each open object.
  const auto parsed = nlohmann::json::parse(
      json,
      [&](int depth, Event event, const nlohmann::json& value) {
        faithful &= depth <= kDeepest;
        if (!faithful) return false;
        if (event == Event::object_start) keys.push_back(0);
        if (event == Event::key) ++keys.back();
        if (event == Event::object_end) {
          faithful = keys.back() == value.size();
          keys.pop_back();
        }
        return true;
      },
      false);
  if (!faithful || parsed.is_discarded()) return std::nullopt;
  return parsed.dump(1);
}

std::string xml_lines(std::string_view xml) {
  constexpr std::size_t kDeepest = 1000;
  web::HtmlTokenizer tokenizer{xml, web::MarkupSyntax::xml};
  std::vector<std::string> open{""};
  std::string lines;
  bool passed_over = false;
  while (const auto* token = tokenizer.next()) {
    if (token->kind == web::TokenKind::start_tag) {
      passed_over = only_dates_the_file(token->name, open.back());
      if (!passed_over) lines += tag_line(*token);
      if (!token->self_closed && open.size() < kDeepest) open.emplace_back(token->name);
    } else if (token->kind == web::TokenKind::end_tag) {
      passed_over = false;
      if (open.size() > 1) open.pop_back();
      if (!lines.ends_with('\n')) lines += '\n';
    } else if (!passed_over) {
      std::string text;
      token->append_text(text);
      lines += web::collapse_text(text);
    }
  }
  return lines;
}

std::string script_lines(std::string script) {
  static const RE2 kStampedModule{R"((\[\s*"[\w.-]+",)\s*"[0-9a-z]{5}")"};
  if (script.find("mw.loader.register([") != std::string::npos)
    RE2::GlobalReplace(&script, kStampedModule, R"(\1"")");
  constexpr std::string_view kIndexEnd = R"(,"serializationVersion":)";
  const auto begin = script.find(R"({"documentCount":)");
  if (const auto end = script.find(kIndexEnd, begin); end != std::string::npos) {
    static const RE2 kString{R"re("((?:[^"\\]|\\.)*)"(:\d)?)re"};
    std::set<std::string> words;
    re2::StringPiece index{&script[begin], end - begin};
    for (std::string word, count; RE2::FindAndConsume(&index, kString, &word, &count);) {
      if (count.empty()) words.insert(word);
    }
    script.replace(begin, end - begin, fmt::to_string(fmt::join(words, " ")));
  }
  return script;
}

}  // namespace sitekeep::content
