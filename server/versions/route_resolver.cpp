#include "server/versions/route_resolver.hpp"

#include <fmt/format.h>

#include "report/html/escaping.hpp"
#include "report/html/fields.hpp"
#include "report/search/lacking_files.hpp"
#include "report/search/query.hpp"
#include "report/view/film_joiner.hpp"
#include "server/custody_marks.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::server {

RouteResolver::RouteResolver(const ScreenContext& context, const storage::CaptureInfo& capture,
                             std::string when)
    : report::Resolver{context.words},
      context_{context},
      capture_{capture},
      when_{std::move(when)} {
  sheet_rules = context.site->sheet_rules;
  if (const report::Query query{context.marked_words}; !query.empty())
    marked_words = [query](std::string_view text) { return query.places_in(text); };
}

void RouteResolver::stand_in(const storage::CaptureInfo& chosen, std::string why) {
  chosen_ = &chosen;
  why_older_ = std::move(why);
}

const std::vector<RouteResolver::Entry>& RouteResolver::lines_of(std::string_view url) const {
  const auto [found, is_new] = lines_.try_emplace(std::string{url});
  auto& lines = found->second;
  if (is_new) lines = context_.site->snapshot.lines_of(capture_, url);
  return lines;
}

const RouteResolver::Entry* RouteResolver::listed(std::string_view url) const {
  const auto& lines = lines_of(url);
  return lines.empty() || !lines.front().variant.empty() ? nullptr : &lines.front();
}

const RouteResolver::Entry* RouteResolver::variant(std::string_view url,
                                                   std::string_view name) const {
  return storage::find_stored(lines_of(url), url, name);
}

std::string RouteResolver::read(const Entry& entry) const {
  return read_content(context_.site->snapshot, entry);
}

std::string RouteResolver::address_of(const Entry& entry, std::string_view ending) const {
  const bool is_hidden =
      entry.variant.empty() && variant(entry.url, storage::kDomVariant) != nullptr;
  const auto name = is_hidden ? std::string{kAsServed} : entry.variant;
  return report::tamed_url(copy_address(
      *context_.site, fmt::format("{}{}{}{}", capture_.id, name.empty() ? "" : ".", name, ending),
      entry.url));
}

std::string RouteResolver::copy_url(const Entry& entry, std::string_view extension) const {
  return address_of(entry, extension == "html" ? "" : fmt::format("{:.2}_", extension));
}

std::string RouteResolver::original_url(const Entry& entry) const {
  return address_of(entry, "id_");
}

report::FilmCopy RouteResolver::joined_film(const Entry& playlist) const {
  if (report::find_ffmpeg().empty()) return {.why_not = words().say("view_film_no_ffmpeg")};
  return {copy_address(*context_.site, capture_.id + "mp_",
                       report::url_text(playlist.url).append(kFilmName))};
}

std::string RouteResolver::unchecked_link(const web::Url& url) const {
  return copy_address(*context_.site, when_, url.canonical(true).href());
}

std::string RouteResolver::own_links(const Entry& entry) const {
  const auto step = [&](const std::string& way) {
    return top_link(
        context_.address("step", {{"to", way}, {"at", chosen_->id}, {"url", entry.url}}),
        words().say("room_" + way));
  };
  return top_link(context_.address("pages", {{"at", chosen_->id}}), words().say("room_pages")) +
         step("earlier") +
         top_link(context_.address("versions", {{"url", entry.url}}),
                  words().say("room_versions")) +
         step("later");
}

std::string RouteResolver::remarks(const Entry& entry) const {
  constexpr std::size_t kMostNamed = 3;  // The banner covers the page.
  const auto& site = *context_.site;
  auto notes = report::notes_on_files(
      report::lacking_files(site.snapshot, entry.url, capture_, capture_, words()), kMostNamed,
      words());
  if (!why_older_.empty())
    notes.insert(notes.begin(), {why_older_, words().say("room_older_copy",
                                                         {{"time", context_.time_of(capture_)}})});
  std::string markup;
  for (const auto& note : notes) markup.append(report::markup_text(note)).append(" ");
  return markup + CustodyMarks{site, words()}.of_version(entry.url, capture_);
}

std::string RouteResolver::whereabouts(const Entry& entry) const {
  static const report::HtmlTemplate kDigest{" <code>SHA-256 {{sha256}}</code>"};
  return top_link(original_url(entry),
                  words().say(is_redacted(entry) ? "room_download_redacted" : "room_download")) +
         kDigest({{"sha256", entry.sha256}});
}

}  // namespace sitekeep::server
