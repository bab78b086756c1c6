#include "crawler/response/promise.hpp"

#include <re2/re2.h>

#include "common/base/text.hpp"
#include "common/content/document.hpp"
#include "common/web/html/html_tokenizer.hpp"
#include "common/web/links/file_names.hpp"
#include "common/web/links/link_relations.hpp"
#include "common/web/mime/charset.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/tokens.hpp"
#include "crawler/response/stand_in.hpp"
#include "crawler/rules/scope.hpp"

namespace sitekeep::crawl {
namespace {

using web::FileKind;

std::string plain_name(std::string_view text) {
  auto plain = to_lower(valid_utf8(web::percent_decode(text)));
  std::ranges::replace_if(plain, [](char c) { return c == '_' || c == '+'; }, ' ');
  return plain;
}

Promise promise_of_name(std::string_view name, bool is_by_text) {
  const auto kind = web::file_kind(name);
  Promise promise{.name = plain_name(name), .is_by_text = is_by_text};
  // Without its folder, or a wiki's namespace.
  promise.name = trim(std::string_view{promise.name}.substr(promise.name.find_last_of("/:") + 1));
  if (kind == FileKind::text) promise.kind = Promise::Kind::text;
  if (kind == FileKind::markup) promise.kind = Promise::Kind::hint;
  return promise;
}

bool has_own_name(const Promise& promise) {
  return !promise.name.empty() && !promise.name.starts_with('.');
}

bool needs_a_part(const web::HtmlToken& tag) {
  const auto rel = tag.value("rel");
  return web::ascii::is_one_of(tag.name, {"img", "script", "source", "video", "audio", "track"}) ||
         (tag.name == "link" && web::ascii::has_word(rel, "stylesheet"));
}

/// Servers label scripts, style sheets and the pixels of counters as pages too.
bool begins_as_page(const std::string& text) {
  static const RE2 kMarkup{
      R"((?is)^(\s|<!--.*?-->|<\?xml[^>]*>)*<(!doctype\s+html|html|head|body|script|meta|title|div|p|h\d|br|center|table|a|form)\b)"};
  return RE2::PartialMatch(text, kMarkup);
}

/// Whether one address is the other with something added, as /download or ?raw=1.
bool extends(std::string_view longer, std::string_view shorter) {
  return longer.size() > shorter.size() && longer.starts_with(shorter) &&
         std::string_view{"/?&;"}.find(longer[shorter.size()]) != std::string_view::npos;
}

}  // namespace

std::optional<Promise> promise_of_address(const web::Url& url, bool is_asset) {
  static const RE2 kHint{R"((?i)download|attach|\bfile)"};
  const auto kind = web::file_kind(url.path());
  if (is_asset && (kind == FileKind::code || kind == FileKind::picture))
    return Promise{Promise::Kind::part};
  if (looks_like_document(url)) return promise_of_name(url.path(), false);
  if (looks_like_download(url)) return Promise{};
  if (!is_asset && may_be_document(url, true) && RE2::PartialMatch(url.href(), kHint))
    return Promise{Promise::Kind::hint};
  return std::nullopt;
}

std::optional<Promise> promise_in_page(const ReadPage& page, const web::Url& url) {
  const auto body = web::decode_body(page.type, page.bytes);
  const auto wanted = web::without_tokens(url.href());
  auto base = page.url;
  const auto names_it = [&](const web::HtmlToken& tag, std::string_view attribute) {
    if (tag.find(attribute) == nullptr) return false;
    const auto target = web::Url::parse(tag.value(attribute), &base, body.charset);
    return target && web::without_tokens(target->canonical().href()) == wanted;
  };
  std::optional<Promise> found;
  std::optional<std::string> text;  // Of a link to it that is open.
  web::HtmlTokenizer tokenizer{body.text};
  while (const auto* token = tokenizer.next()) {
    if (text && token->kind == web::TokenKind::text) token->append_text(*text);
    if (text && token->name == "a") {
      // A bare "(PDF)" may also be short for the words before it.
      static const RE2 kSize{R"((?i)\d\s*[kmg]i?b?\b)"};
      const auto name = web::file_named_by(*text);
      if (name.starts_with('.') && !RE2::PartialMatch(*text, kSize))
        return found.value_or(Promise{Promise::Kind::hint});
      if (!name.empty()) return promise_of_name(name, !found);
      text.reset();
    }
    if (token->kind != web::TokenKind::start_tag) continue;
    if (token->name == "base")
      base = web::Url::parse(token->value("href"), &page.url).value_or(base);
    if (needs_a_part(*token) && (names_it(*token, "src") || names_it(*token, "href")))
      return Promise{Promise::Kind::part};
    if (token->name != "a" || !names_it(*token, "href") ||
        web::is_page_address(token->value("href")))
      continue;
    text.emplace();
    if (const auto name = web::file_named_by(token->value("download")); !name.empty())
      return promise_of_name(name, false);
    if (token->find("download") != nullptr ||
        web::role_of_type(token->value("type")) == web::Role::download)
      found = Promise{};
  }
  return found;
}

Answer judge_answer(const Promise& promise, const ReadPage& answer) {
  using enum Promise::Kind;
  if (answer.bytes.find('\0') < web::kSniffBytes) return Answer::honest;
  const auto html = web::decode_body(answer.type, answer.bytes).text;
  if (promise.kind != file && promise.kind != hint && !begins_as_page(html)) return Answer::honest;
  if (promise.kind == part) return Answer::refuses;
  const auto words = content::read_words(answer.type, answer.bytes);
  const auto title = plain_name(words.title);
  const auto lines = '\n' + plain_name(words.text);
  const bool names_it =
      has_own_name(promise) && (title + lines).find(promise.name) != std::string::npos;
  const auto shape = web::read_shape(html);
  if (shape && is_bare_refusal(*shape) && !names_it && promise.kind != text) return Answer::refuses;
  if (promise.kind == hint) return Answer::honest;
  if (!names_it) return Answer::other;
  // The subject of a ticket or a commit may end in a file's name.
  const bool is_subject = promise.is_by_text && promise.name.find(' ') != std::string::npos &&
                          (title.find(promise.name) != std::string::npos ||
                           lines.find('\n' + promise.name + '\n') != std::string::npos);
  return is_subject || promise.kind == Promise::Kind::text ? Answer::honest : Answer::describes;
}

bool holds_name(std::string_view text, const Promise& promise) {
  if (!has_own_name(promise)) return false;
  const auto plain = plain_name(text);
  const auto at = plain.rfind(promise.name);
  return at != std::string::npos && (at == 0 || !web::ascii::is_alnum(plain[at - 1]));
}

std::vector<web::Link> ways_to_file(const Promise& promise, const web::Url& page,
                                    const std::vector<web::Link>& links,
                                    const std::vector<web::Link>& around) {
  const auto own = web::without_tokens(page.href());
  const auto ending = promise.name.substr(std::min(promise.name.rfind('.'), promise.name.size()));
  std::vector<web::Link> ways;
  for (const auto& link : links) {
    const auto& url = link.url;
    if (web::without_tokens(url.href()) == own || looks_like_login(url)) continue;
    const bool is_named = looks_like_document(url);
    const bool fits = is_named
                          ? web::ascii::ends_with(url.path(), ending) &&
                                (link.kind != web::LinkKind::asset || !ending.empty())
                          : link.kind == web::LinkKind::download ||
                                (link.kind == web::LinkKind::page && may_be_document(url, true));
    if (holds_name(url.href(), promise) || extends(url.href(), own) ||
        (fits && std::ranges::count(around, url, &web::Link::url) == 0))
      ways.push_back(link);
  }
  return ways;
}

}  // namespace sitekeep::crawl
