#include "report/view/viewing_copies.hpp"

#include "common/web/mime/charset.hpp"
#include "common/web/text/ascii.hpp"
#include "embedded/banner_css.hpp"
#include "report/html/fields.hpp"
#include "report/view/banner.hpp"
#include "report/view/film_copy.hpp"
#include "report/view/markup_copy.hpp"
#include "report/view/showing/word_marks.hpp"
#include "report/view/style_copy.hpp"
#include "report/view/view_paths.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

std::string file_note(const Resolver& site, const storage::ManifestEntry& entry,
                      std::string_view key, bool with_link) {
  static const HtmlTemplate kNote{
      R"(<p>{{note}}<p>{{{whereabouts}}})"
      R"({{#url}}<p><a href="{{url}}" target="_top">{{open}}</a>{{/url}})"};
  return kNote({{"note", site.words().say(key)},
                {"whereabouts", site.whereabouts(entry)},
                {"url", with_link ? site.original_url(entry) : ""},
                {"open", site.words().say("view_open")}});
}

std::string preformatted(const Resolver& site, std::string_view text) {
  static const HtmlTemplate kText{R"(<pre style="white-space:pre-wrap">{{{text}}}</pre>)"};
  return kText({{"text", marked_text(text, site.marked_words)}});
}

bool is_shown_as_text(const storage::ManifestEntry& entry) {
  return view_kind(entry) == ViewKind::xml ||
         (content::is_text_type(entry.media_type) && !web::is_javascript(entry.media_type));
}

/// The copy of a page, style sheet, drawing or XML file. Throws TooLargeToView.
std::string rewritten(const Resolver& site, const storage::ManifestEntry& entry,
                      std::string_view bytes, TokenListener* listener) {
  const auto url = web::Url::parse(entry.url);
  if (!url || entry.size > kMaxViewedBytes) throw TooLargeToView{};
  const auto body = web::decode_body({entry.media_type, entry.charset}, bytes);
  CopyState state{site, entry};
  Linker linker{state, *url, body.charset};
  switch (view_kind(entry)) {
    case ViewKind::page:
      return copy_page(
          body.text,
          web::is_xml(entry.media_type) ? web::MarkupSyntax::xml : web::MarkupSyntax::html, linker,
          listener);
    case ViewKind::style:  // The byte order mark overrides any @charset.
      return "\xEF\xBB\xBF" + copy_style(body.text, linker);
    case ViewKind::drawing:
      return copy_drawing(body.text, linker).text;
    default:
      return own_page(
          site, entry,
          preformatted(site, body.text) + file_note(site, entry, "view_as_text", false));
  }
}

/// A browser looks at the start of a file with an unknown extension, and may find a page there.
bool could_pass_for_markup(std::string_view bytes) {
  const auto text = web::decode_text(bytes.substr(0, web::kSniffBytes), web::kUtf8);
  const auto start = web::ascii::trim(text);
  return start.empty() || start.starts_with('<');
}

bool is_rewritten(const storage::ManifestEntry& entry) {
  const auto kind = view_kind(entry);
  return kind == ViewKind::page || kind == ViewKind::style || kind == ViewKind::drawing ||
         is_shown_as_text(entry);
}

/// What stands for a picture, a recording, a document or any other file that is not rewritten.
std::string file_page(const Resolver& site, const storage::ManifestEntry& entry,
                      std::string_view bytes, const content::Document& document) {
  const auto kind = view_kind(entry);
  if (kind == ViewKind::media && !content::is_text_type(entry.media_type)) {
    static const HtmlTemplate kImage{R"(<img alt="" src="{{url}}" style="max-width:100%">)"};
    static const HtmlTemplate kVideo{
        R"(<video controls src="{{url}}" style="max-width:100%"></video>)"};
    const auto& player = entry.media_type.starts_with("image/") ? kImage : kVideo;
    return player({{"url", site.original_url(entry)}}) + file_note(site, entry, "view_as_is", true);
  }
  const bool inert = kind != ViewKind::unknown || !could_pass_for_markup(bytes);
  if (!document.text.empty())
    return file_note(site, entry, "view_document", inert) + "<hr>" +
           preformatted(site, document.text);
  const bool is_document = kind == ViewKind::pdf ||
                           (!document.unread.empty() && document.unread != content::kBinaryFile);
  if (!is_document) return file_note(site, entry, "view_not_shown", inert);
  static const HtmlTemplate kUnread{"<hr><p>{{why}}"};
  return file_note(site, entry, "view_document", inert) +
         kUnread({{"why", site.words().say("row_unread", {{"why", document.unread}})}});
}

}  // namespace

std::string_view banner_style() { return embedded::kBannerCss; }

std::vector<std::string> viewing_copy_paths(const storage::ManifestEntry& entry) {
  if (entry.state != storage::State::stored) return {};
  const auto kind = view_kind(entry);
  if (kind == ViewKind::drawing) return {view_path(entry, "svg"), view_path(entry)};
  return {view_path(entry, kind == ViewKind::style ? "css" : "html")};
}

bool is_viewed_from_bytes(const storage::ManifestEntry& entry) {
  return entry.state == storage::State::stored && entry.size <= kMaxViewedBytes &&
         (is_rewritten(entry) || view_kind(entry) == ViewKind::unknown);
}

void make_viewing_copies(const Resolver& site, const storage::ManifestEntry& entry,
                         std::string_view bytes, const content::Document& document,
                         const ViewSink& sink, TokenListener* listener) {
  const auto paths = viewing_copy_paths(entry);
  if (paths.empty()) return;
  const auto kind = view_kind(entry);
  const auto* playlist = entry.variant == storage::kFilmVariant ? site.listed(entry.url) : &entry;
  if (playlist != nullptr && !playlist->film.empty()) {
    sink(paths.front(), own_page(site, entry, film_page(site, *playlist)));
    return;
  }
  if (!is_rewritten(entry)) {
    sink(paths.front(), own_page(site, entry, file_page(site, entry, bytes, document)));
    return;
  }
  try {
    sink(paths.front(), rewritten(site, entry, bytes, listener));
    if (kind != ViewKind::drawing) return;
    static const HtmlTemplate kFrame{
        R"(<iframe src="{{url}}" style="position:fixed;inset:0;border:0;)"
        R"-(width:100%;height:calc(100% - 26px)"></iframe>)-"};
    sink(paths.back(), own_page(site, entry, kFrame({{"url", site.copy_url(entry, "svg")}})));
  } catch (const TooLargeToView&) {
    for (const auto& path : paths) {
      sink(path, path.ends_with(".html")
                     ? own_page(site, entry, file_note(site, entry, "view_too_large", false))
                     : "");
    }
  }
}

}  // namespace sitekeep::report
