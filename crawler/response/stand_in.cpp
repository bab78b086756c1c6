#include "crawler/response/stand_in.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "common/base/text.hpp"
#include "common/web/links/file_names.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/parameters.hpp"
#include "crawler/rules/scope.hpp"

namespace sitekeep::crawl {
namespace {

using web::PageShape;

/// In bytes of a page's own text.
constexpr std::size_t kFewWords = 300;
constexpr std::size_t kFewSentences = 1200;
constexpr std::size_t kMostWrapped = 8;

void add_wrapped(StandIn& stand_in, const web::Url& page, const PageShape& shape,
                 std::string_view written, web::LinkKind kind) {
  const auto base = web::Url::parse(shape.base, &page).value_or(page);
  const auto url = web::Url::parse(replace_all(written, "\\/", "/"), &base);
  if (url && !written.empty() && url->canonical() != page && stand_in.wrapped.size() < kMostWrapped)
    stand_in.wrapped.push_back({url->canonical(), kind});
}

void add_matches(StandIn& stand_in, const web::Url& page, const PageShape& shape,
                 const std::string& code, const RE2& pattern, web::LinkKind kind) {
  re2::StringPiece rest{code};
  for (std::string written; RE2::FindAndConsume(&rest, pattern, &written);)
    add_wrapped(stand_in, page, shape, written, kind);
}

std::optional<StandIn> as_viewer(const web::Url& url, const PageShape& page) {
  static const RE2 kProgram{
      R"((?i)<script[^>]*\b(pdf(\.min)?\.m?js|pdfobject|flipbook)|id=.?(viewerContainer|pdf-?viewer)\b)"
      R"(|<(div|canvas)[^>]* id=.?(video-?|movie_|jw)?player\b)"};
  static const RE2 kCall{R"(pdfjsLib\.getDocument|PDFObject\.embed|jwplayer\(|\.loadSource\()"};
  static const RE2 kFile{
      R"re((?i)["']([^"'<>\s+]*[^"'<>\s+/]\.(?:pdf|epub|mp[34]|m4[av]|webm|m3u8|mpd)(?:\?[^"'<>\s]*)?)["'])re"};
  static const RE2 kArgument{
      R"re((?:getDocument|PDFObject\.embed)\(\s*(?:\{\s*url\s*:\s*)?["']([^"']+)["']\s*[,)}])re"};
  static const RE2 kPlaylist{R"((?i)\.(m3u8|mpd)($|\?))"};
  StandIn viewer{Reason::viewer, "It is a viewer or a player, and what it shows is not captured."};
  if (auto file = file_in_viewer_address(url); file && page.has_script) {
    viewer.wrapped.push_back({*std::move(file), web::LinkKind::asset});
    return viewer;
  }
  const auto is_playlist = [](const std::string& source) {
    return RE2::PartialMatch(source, kPlaylist);
  };
  if (page.text.size() > kFewWords || !page.frames.empty() ||
      !std::ranges::all_of(page.media, is_playlist))
    return std::nullopt;
  const bool is_sure = page.has_player || RE2::PartialMatch(page.scripts, kCall);
  if (!is_sure && (!page.has_script || !RE2::PartialMatch(page.tags, kProgram)))
    return std::nullopt;
  add_matches(viewer, url, page, page.scripts, kArgument, web::LinkKind::asset);
  add_matches(viewer, url, page, page.scripts, kFile, web::LinkKind::asset);
  add_matches(viewer, url, page, page.tags, kFile, web::LinkKind::asset);
  for (const auto& playlist : page.media)
    add_wrapped(viewer, url, page, playlist, web::LinkKind::asset);
  // A site may load its viewer, or keep a player at hand, on every page.
  if (viewer.wrapped.empty() && page.links > 5) return std::nullopt;
  return viewer;
}

std::optional<StandIn> as_forwarder(const web::Url& url, const PageShape& page) {
  static const RE2 kGoes{
      R"re(\blocation(?:(?:\.href)?\s*=|\.(?:assign|replace)\s*\()\s*["']([^"']+)["']\s*(?:[;)}\n]|$))re"};
  if (page.text.size() > kFewWords || page.links > 2 || page.fields + page.passwords > 0)
    return std::nullopt;
  StandIn forwarder{Reason::forwards};
  add_wrapped(forwarder, url, page, page.refresh, web::LinkKind::page);
  if (page.buttons == 0 && page.scripts.find("confirm") == std::string::npos)
    add_matches(forwarder, url, page, page.scripts, kGoes, web::LinkKind::page);
  if (page.text.empty() && page.links + page.pictures == 0) {
    for (const auto& frame : page.frames)
      add_wrapped(forwarder, url, page, frame, web::LinkKind::asset);
  }
  if (forwarder.wrapped.empty()) return std::nullopt;
  const auto& target = forwarder.wrapped.front().url;
  if (forwarder.wrapped.size() == 1 && looks_like_login(target) && !looks_like_login(url)) {
    forwarder.reason = Reason::login_required;
    forwarder.message = "It forwards to a login.";
    return forwarder;
  }
  forwarder.message = fmt::format(
      "It only leads on to {}, whose content is not captured. To capture that, give it as the seed "
      "of another archive.",
      cut_text(target.href(), 200));
  return forwarder;
}

std::optional<StandIn> as_shell(const PageShape& page, bool rendered) {
  static const RE2 kPlaceholder{
      R"((?i)([^\pL\pN]|loading|please wait|one moment|lädt|laden|chargement|cargando|로딩 ?중?|)"
      R"(불러오는 중|입니다|잠시만 기다려 ?주세요|[^\n]*(enable|requires?|needs?) javascript[^\n]*)*)"};
  const int spinners = page.text.empty() ? 0 : 1;
  if ((!page.has_script && !rendered) || page.links + page.buttons + page.fields > 0 ||
      page.pictures > spinners || page.has_player || page.has_other_text || !page.frames.empty() ||
      !RE2::FullMatch(page.text, kPlaceholder))
    return std::nullopt;
  return StandIn{Reason::empty_shell,
                 "It is an empty shell that a script fills, and no rendering of it shows anything. "
                 "To capture what a visitor sees, install Chromium and leave out --no-render."};
}

std::optional<StandIn> as_login(const web::Url& url, const PageShape& page) {
  static const RE2 kDemand{
      R"((?i)(log|sign)(ged|ed)?[ -]?(in|on) (to|is required to) (view|see|read|access|continue|download))"
      R"(|(login|sign-in|authentication) required|is password[ -]protected)"
      R"(|(?m:^(회원 ?)?로그인(이 필요|(하신)? ?후 ?(이용|열람|확인)))|비밀글)"};
  if (page.text.size() > kFewSentences / 2 || page.has_text_area || page.passwords > 1 ||
      looks_like_login(url))
    return std::nullopt;
  // A password with more fields is part of a form to register or to write. One may be for a search.
  const bool has_form = page.passwords == 1 && page.fields <= 2;
  const bool demands = (has_form || page.text.size() < kFewWords / 2) &&
                       RE2::PartialMatch(page.title + '\n' + page.text, kDemand);
  if (!has_form && !demands) return std::nullopt;
  return StandIn{Reason::login_required, "It shows a login in place of its content.", {}, !demands};
}

std::optional<StandIn> as_paywall(const PageShape& page) {
  // Counting to 60 makes the next pattern slow, so this one spares it nearly all pages.
  static const RE2 kTopic{"(?i)subscri|reading|members|abonn|유료|구독자"};
  static const RE2 kDemand{
      R"((?im)^[^\n]{0,60}(subscribe (now |today )?to (continue|keep|read|unlock))"
      R"(|to (continue|keep) reading[^\n]{0,40}(subscri|sign in|log in|register))"
      R"(|this (post|article|story|content|page) is (only )?(available |reserved )?(only )?(for|to) )"
      R"((paying |paid |our )?(subscribers|members)|réservé aux abonnés|nur für abonnenten)"
      R"(|(유료 ?회원|구독자) ?(전용 ?(기사|콘텐츠)입니다|만 (읽|보|볼|이용))))"};
  static const RE2 kNotFree{R"re((?i)"isAccessibleForFree"\s*:\s*"?false)re"};
  if ((!RE2::PartialMatch(page.text, kTopic) || !RE2::PartialMatch(page.text, kDemand)) &&
      (page.text.size() > kFewSentences || !RE2::PartialMatch(page.scripts, kNotFree)))
    return std::nullopt;
  return StandIn{Reason::wall,
                 "A paywall hides its content. To capture it, sign in as a subscriber with "
                 "--login-url or --cookies."};
}

/// A page that only says no, with a status that says yes.
std::optional<StandIn> as_refusal(const PageShape& page) {
  static const RE2 kNo{
      R"((?im)^\W*(\d{3}\W+)?(access (is )?denied|too many requests|you do not have permission)"
      R"(|(your|this|the) (download )?link has expired|접근 ?권한이 없습니다)(\W*$|[.!] | to ))"};
  if (page.text.size() > kFewWords / 2 || page.links > 1 || !RE2::PartialMatch(page.text, kNo))
    return std::nullopt;
  return StandIn{Reason::wall, "It shows a refusal in place of its content."};
}

/// A question about cookies or age with nothing behind it. A banner has a page behind it.
std::optional<StandIn> as_gate(const web::Url& url, const PageShape& page) {
  constexpr std::size_t kLongestRest = 25;
  static const RE2 kAge{
      R"((?i)(are you|you (are|must be)|i am) (over |at least |of legal )?(1[89]|2[01]|drinking age)\b)"
      R"(|age (verification|check|gate)|(verify|confirm) your age|legal drinking age)"
      R"(|성인 ?인증|19세 (미만|이상)|mindestens 18|avez-vous (plus de )?18)"};
  static const RE2 kConsent{
      "(?i)cookie|consent|before you continue|your privacy|einwillig|zustimm|쿠키|동의"};
  static const RE2 kYes{
      R"((?im)accept|agree|allow|consent|continue|confirm|verify|enter|^(yes|ok|ja|oui|i am)\b)"
      "|akzept|zustimm|einverst|acept|accett|동의|확인|인증|^예"};
  static const RE2 kAboutIt{"(?i)cookie|privacy|polic|terms|legal|datenschutz|agree|join"};
  if (page.links > 10 || page.pictures > 2 || page.has_text_area || !page.frames.empty() ||
      !RE2::PartialMatch(page.controls, kYes) || looks_like_login(url) ||
      (url.query().empty() && RE2::PartialMatch(std::string{url.path()}, kAboutIt)))
    return std::nullopt;
  const bool asks_age =
      page.text.size() < kFewSentences / 2 && RE2::PartialMatch(page.title + page.text, kAge);
  if (!asks_age) {
    // Several fields to fill in are content, as those of a calculator. One may be for a search.
    if (page.fields > 1 || !RE2::PartialMatch(page.text, kConsent)) return std::nullopt;
    std::size_t rest = 0;
    for (const auto line : split(page.text, '\n'))
      rest += RE2::PartialMatch(std::string{line}, kConsent) ? 0 : line.size();
    const bool has_more = rest > kLongestRest || page.links > 4 || page.pictures > 1;
    if (has_more && (rest > kFewSentences / 2 || !RE2::PartialMatch(page.title, kConsent)))
      return std::nullopt;
  }
  return StandIn{Reason::wall,
                 fmt::format("It asks for {} in place of its content. To capture that, answer once "
                             "in a browser and give its cookies with --cookies.",
                             asks_age ? "the visitor's age" : "consent")};
}

}  // namespace

std::optional<StandIn> find_stand_in(const web::Url& url, const PageShape& page, bool rendered) {
  auto found = as_viewer(url, page);
  if (!found) found = as_forwarder(url, page);
  if (!found) found = as_shell(page, rendered);
  if (!found) found = as_paywall(page);
  if (!found) found = as_login(url, page);
  if (!found) found = as_refusal(page);
  return found ? found : as_gate(url, page);
}

bool is_bare_refusal(const PageShape& page) {
  static const RE2 kTurnsBack{R"(\balert\s*\(|history\.(back|go)\s*\()"};
  static const RE2 kNo{
      "(?i)error|invalid|denied|expired|forbidden|not (allowed|found|permitted)|hotlink|"
      "잘못된|권한|오류|비정상|없습니다"};
  if (page.text.size() > kFewWords || page.links > 3) return false;
  return (page.text.empty() && RE2::PartialMatch(page.scripts, kTurnsBack)) ||
         RE2::PartialMatch(page.title + '\n' + page.text, kNo);
}

std::optional<web::Url> file_in_viewer_address(const web::Url& url) {
  static const RE2 kViewer{"(?i)viewer|player|pdf[.-]?js|preview|/g?view\\b|embed|flipbook"};
  static const RE2 kName{"(?i)(file|pdf|doc|document|video|audio)?_?(url|src|path)?|source"};
  if (url.query().empty() || !RE2::PartialMatch(std::string{url.path()}, kViewer))
    return std::nullopt;
  for (const auto& parameter : web::parameters_of(url.href())) {
    if (parameter.name.empty() || !RE2::FullMatch(std::string{parameter.name}, kName)) continue;
    const auto value = web::percent_decode(parameter.value);
    const auto file = web::Url::parse(value, &url);
    if (!file) continue;
    const auto kind = web::file_kind(file->path());
    const bool is_file = kind == web::FileKind::document || kind == web::FileKind::recording;
    // A script may take a bare name for a key. A page that has no script on the server cannot.
    const bool is_static = web::is_page_address(url.path());
    const bool is_address = value.find('/') != std::string::npos;
    if (is_file ? is_address || is_static : is_address && is_static && parameter.name == "file")
      return file->canonical();
  }
  return std::nullopt;
}

}  // namespace sitekeep::crawl
