#include "common/web/html/script_use.hpp"

#include <re2/re2.h>

#include "common/base/digest.hpp"
#include "common/web/mime/media_type.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/tokens.hpp"

namespace sitekeep::web {
namespace {

constexpr std::size_t kMostSlots = 200;
constexpr std::size_t kMostScriptParts = 5000;

/// A script may put a name together, as "row-" + id, or spell it in camel case.
std::string_view stem_of(std::string_view name) {
  name = ascii::trim(name);
  static constexpr auto kStemEnd = ascii::kDigits.with(" \t\r\n");
  name = name.substr(0, kStemEnd.find(name));
  return name.substr(0, name.find_last_not_of("-_") + 1);
}

bool is_word_sign(char sign) { return ascii::is_alnum(sign) || sign == '_' || sign == '$'; }

/// Where the string or the comment ends that begins at `start`; `start` if none begins there.
std::size_t end_of_literal(std::string_view code, std::size_t start) {
  const auto rest = code.substr(start);
  if (rest.starts_with("//")) return ascii::find(code, '\n', start);
  if (rest.starts_with("/*")) return std::min(code.find("*/", start), code.size());
  const char quote = rest.front();
  if (quote != '"' && quote != '\'' && quote != '`') return start;
  auto end = start + 1;
  while (end < code.size() && code[end] != quote && (code[end] != '\n' || quote == '`'))
    end += code[end] == '\\' ? 2 : 1;
  return end;
}

}  // namespace

bool is_placeholder(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  static const RE2 kWaiting{
      R"((?i)^\W*((loading|fetching)(\W*$|.*(\.\.|…|&hellip;))|please wait|wird geladen|lädt)"
      R"(|chargement|cargando)|로딩|불러오는|잠시만|読み込み中|加载中)"};
  // Spares nearly all texts the regular expression.
  static constexpr auto kFirstSigns = ascii::ByteSet{"LlFfPpWwCc"}.with_range(0x80, 0xFF);
  return !text.empty() && text.size() <= kLongest && kFirstSigns.has(text.front()) &&
         RE2::PartialMatch({text.data(), text.size()}, kWaiting);
}

void ScriptUseReader::read(const HtmlToken& token) {
  if (token.kind == TokenKind::comment) return;
  if (token.kind == TokenKind::text) {
    const auto text = ascii::trim(token.content);
    if (text.empty()) return;
    if (is_placeholder(text)) slots_.emplace(kPlaceholderSlot);
  } else if (token.kind == TokenKind::end_tag && slots_.size() < kMostSlots) {
    for (const auto name : open_names_) {
      if (const auto stem = stem_of(name); stem.size() > 1 && !slots_.contains(stem))
        slots_.emplace(stem);
    }
  }
  open_names_.clear();
  if (token.kind == TokenKind::start_tag) read_tag(token);
}

void ScriptUseReader::read_tag(const HtmlToken& tag) {
  if (tag.name == "script") {
    const auto type = ascii::lowered(ascii::trim(tag.value("type")));
    if (tag.find("src") != nullptr && (type.empty() || type == "module" || is_javascript(type)) &&
        addresses_.size() < kMostScriptParts)
      addresses_.push_back(tag.value("src"));
    return;
  }
  const bool may_be_slot = tag.space == Namespace::html && tag.name != "a" && tag.name != "i" &&
                           tag.name != "input" && tag.name != "img" && tag.name != "br";
  for (const auto& [name, value, source] : tag.attributes) {
    if (name == "href") {
      has_handler_ |= ascii::starts_with(value, "javascript:");
    } else if (ascii::starts_with(name, "on")) {
      has_handler_ = true;
    } else if (may_be_slot && (name == "id" || name == "class")) {
      open_names_.push_back(value);
    } else if (may_be_slot && name.starts_with("data-")) {
      // It marks the element for a script, also if that holds a stand-in such as "on request".
      if (const auto stem = stem_of(name.substr(5, name.find('-', 5) - 5));
          stem.size() > 1 && slots_.size() < kMostSlots && !slots_.contains(stem))
        slots_.emplace(stem);
    }
  }
  if (may_be_slot && tag.name.find('-') != std::string_view::npos)
    open_names_.push_back(tag.source.substr(1, tag.name.size()));
}

void ScriptUseReader::read_code(std::string_view code) {
  has_handler_ |= !ascii::trim(code).empty();
  for (std::size_t at = 0; at < code.size() && words_.size() < kMostScriptParts;) {
    auto end = at;
    while (end < code.size() && is_word_sign(code[end])) ++end;
    const auto word = code.substr(at, end - at);
    if (!word.empty() && ascii::kDigits.find(word) == word.size() && !words_.contains(word) &&
        !ascii::is_one_of(word, {"true", "false", "null", "undefined"}))
      words_.emplace(word);
    at = word.empty() ? end_of_literal(code, at) + 1 : end;
  }
}

ScriptUse ScriptUseReader::result(const Url& base) const {
  static const RE2 kNumber{R"(\d+)"};
  if (addresses_.empty() && !has_handler_) return {};
  auto parts = words_;
  for (const auto& written : addresses_) {
    const auto url = Url::parse(written, &base);
    if (!url) continue;
    // A query that defeats caches, or names the page, makes no other script.
    auto query = without_tokens(url->query());
    RE2::GlobalReplace(&query, kNumber, "");
    parts.insert(url->origin().append(url->path()).append(query));
  }
  Hasher hasher;
  for (const auto& part : parts) hasher.update(part + '\n');
  constexpr std::size_t kKindDigits = 12;
  return {hasher.hex().substr(0, kKindDigits), {slots_.begin(), slots_.end()}};
}

}  // namespace sitekeep::web
