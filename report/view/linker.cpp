#include "report/view/linker.hpp"

#include <fmt/format.h>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/parameters.hpp"
#include "report/html/escaping.hpp"
#include "report/html/fields.hpp"
#include "report/view/banner.hpp"
#include "report/view/data_urls.hpp"
#include "report/view/embeds.hpp"
#include "report/view/film_copy.hpp"
#include "report/view/markup_copy.hpp"
#include "report/view/view_paths.hpp"
#include "report/words/display.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

/// Any address or message, short enough to read and with nothing invisible in it.
std::string shown(std::string_view text) {
  constexpr std::size_t kMaxBytes = 2000;
  return printable(text.substr(0, kMaxBytes)) + (text.size() > kMaxBytes ? "…" : "");
}

std::string svg_data_url(std::string_view svg) { return "data:image/svg+xml," + url_text(svg); }

}  // namespace

std::string_view kept_in(std::pmr::monotonic_buffer_resource& memory, std::string_view text) {
  if (text.empty()) return {};
  auto* copy = static_cast<char*>(memory.allocate(text.size(), 1));
  return {copy, text.copy(copy, text.size())};
}

void CopyState::spend(std::size_t bytes) {
  if (bytes > budget) throw TooLargeToView{};
  budget -= bytes;
}

Linker::Linker(CopyState& copy_state, web::Url base, std::string_view charset)
    : state{copy_state}, base_{std::move(base)}, charset_{charset} {}

std::optional<Linker> Linker::nested() const {
  constexpr unsigned kMaxDepth = 8;
  if (depth_ == kMaxDepth) return std::nullopt;
  state.spend(base_.href().size());
  Linker inner{state, base_, charset_};
  inner.depth_ = depth_ + 1;
  inner.in_drawing = in_drawing;
  return inner;
}

void Linker::set_base(std::string_view href) {
  if (auto base = web::Url::parse(href, &base_, charset_)) base_ = *std::move(base);
}

LinkGoal Linker::find(std::string_view text, Need need) {
  state.spend(base_.href().size());
  if (auto url = web::Url::parse(text, &base_, charset_))
    return state.site.find(*std::move(url), need);
  return {.why_not = state.site.words().say("view_no_web_address")};
}

std::string Linker::local(std::string_view fragment) const {
  return '#' + id_prefix + tamed_url(fragment.substr(std::min<std::size_t>(1, fragment.size())));
}

std::string Linker::note(std::string_view text, const LinkGoal& goal) {
  if (in_drawing) return notice_page("view_not_captured", text, goal.why_not);
  const auto& words = state.site.words();
  const auto url = web::Url::parse(text, &base_, charset_);
  const bool script = web::ascii::starts_with(text, "javascript:");
  if (script) text = "javascript:";
  const auto [known, is_new] = state.note_numbers.try_emplace(
      shown(url ? readable_url(url->href()) : text), state.note_numbers.size());
  if (is_new) {
    static const HtmlTemplate kNote{
        R"(<sitekeep-note id="{{id}}" role="alert"><b>{{title}}</b><span>{{url}}</span>)"
        R"(<span>{{why}}</span>{{{more}}}<a href="#sitekeep-closed">{{close}}</a></sitekeep-note>)"};
    const auto element =
        kNote({{"id", fmt::format("{}{}", kNoteId, known->second)},
               {"title", words.say("view_not_captured")},
               {"url", known->first},
               {"why", shown(script ? words.say("view_script_link") : goal.why_not)},
               {"more", url ? date_and_ways_on(state.site, state.entry, goal) : ""},
               {"close", words.say("view_close")}});
    state.spend(element.size());
    state.notes += element;
  }
  return fmt::format("#{}{}", kNoteId, known->second);
}

/// `text` has no fragment, but may end in "#".
std::string Linker::link_target(std::string_view text) {
  state.spend(base_.href().size());
  auto goal = web::Url::parse(text, &base_, charset_);
  if (!goal)
    return note(text.substr(0, text.find('#')),
                {.why_not = state.site.words().say("view_no_web_address")});
  if (auto url = state.site.unchecked_link(*goal); !url.empty()) return url;
  const auto target = state.site.find(*std::move(goal), Need::place);
  if (!target.stored || !target.why_not.empty())
    return note(text.substr(0, text.find('#')), target);
  auto url = state.site.opening_url(*target.stored);
  if (target.fragment.size() > 1) url += tamed_url(target.fragment);
  return url;
}

std::optional<std::string> Linker::rendered_link(std::string_view text) {
  if (state.entry.variant == storage::kDomVariant && storage::is_posted(text)) {
    const auto page = find(text, Need::place);
    return page.stored ? state.site.opening_url(*page.stored) : note(text, page);
  }
  if (state.entry.source != storage::Source::browser || text.find('#') == std::string_view::npos)
    return std::nullopt;
  state.spend(base_.href().size());
  const auto url = web::Url::parse(text, &base_, charset_);
  const auto* route = url ? state.site.variant(url->href(), storage::kDomVariant) : nullptr;
  if (route) return state.site.copy_url(*route, "html");
  if (url && url->fragment() == "#/") return link(url->canonical(true).href());
  return std::nullopt;
}

std::string Linker::link(std::string_view text) {
  std::string url;
  append_link(url, text);
  return url;
}

void Linker::append_link(std::string& out, std::string_view text) {
  text = web::ascii::trim(text);
  if (const auto url = rendered_link(text)) {
    out += *url;
    return;
  }
  if (text.starts_with('#') && base_.href() == state.entry.url) {
    append_tamed_url(out.append(1, '#').append(id_prefix), text.substr(1));
    return;
  }
  // Most links of a large page differ only in their fragments.
  const auto mark = web::ascii::find(text, '#');
  const auto address = text.substr(0, mark + 1);
  if (!links_) links_ = std::make_unique<KnownLinks>();
  auto known = links_->targets.find(address);
  if (known == links_->targets.end()) {
    auto& texts = links_->texts;
    known = links_->targets.emplace(kept_in(texts, address), kept_in(texts, link_target(address)))
                .first;
  }
  const auto target = known->second;
  state.spend(target.size());
  const bool complete = mark == text.size() || target.empty() || target.starts_with("data:") ||
                        target.find('#') != std::string_view::npos;
  out += target;
  if (!complete) append_tamed_url(out, text.substr(mark));
}

std::string Linker::data_url(std::string_view text) {
  if (is_inert_data_url(text)) return tamed_url(text);
  const auto svg = svg_of_data_url(text);
  auto inner = svg ? nested() : std::nullopt;
  if (!inner) return {};
  auto url = svg_data_url(copy_drawing(*svg, *inner).text);
  state.spend(url.size());
  return url;
}

std::string Linker::resource(std::string_view text) {
  text = web::ascii::trim(text);
  if (text.empty()) return {};
  if (text.starts_with('#')) return local(text);
  if (web::ascii::starts_with(text, "data:")) return data_url(text);
  const auto target = find(text, Need::place);
  if (!target.stored && web::without_query(text).ends_with(".css")) ++state.missing_styles;
  if (!target.stored) return {};
  if (target.stored == &state.entry && target.fragment.size() > 1) return local(target.fragment);
  if (!target.stored->film.empty()) {
    const auto url = state.site.film_copy(*state.films.emplace_back(target.stored)).url;
    return url.empty() ? url : url + tamed_url(target.fragment);
  }
  const auto kind = view_kind(*target.stored);
  if (kind == ViewKind::page || kind == ViewKind::xml) return {};
  if (kind == ViewKind::style) return state.site.copy_url(*target.stored, "css");
  return (kind == ViewKind::drawing ? state.site.copy_url(*target.stored, "svg")
                                    : state.site.original_url(*target.stored)) +
         tamed_url(target.fragment);
}

std::string Linker::captions(std::string_view text) {
  constexpr std::size_t kRoomPerByte = 8;
  const auto* file = find(text).stored;
  // Captions are not worth the last of the budget.
  if (!file || file->size > state.budget / kRoomPerByte) return resource(text);
  auto url = captions_url(state.site.read(*file));
  state.spend(url.size());
  return url;
}

const storage::ManifestEntry* Linker::film(std::string_view text) {
  const auto* playlist = find(text).stored;
  return playlist && !playlist->film.empty() ? playlist : nullptr;
}

std::string Linker::foreign_player(const web::HtmlToken& tag) {
  const auto player = player_in(tag, base_);
  const auto embed = player ? if_uncaptured(state.site, *player) : std::nullopt;
  if (!embed) return {};
  return notice_page("view_not_captured", embed->url, state.site.words().say("view_embed"),
                     embed->title);
}

std::string Linker::style_sheet(std::string_view text) {
  const auto* sheet = find(text).stored;
  if (!sheet && !web::ascii::trim(text).empty()) ++state.missing_styles;
  return sheet && view_kind(*sheet) == ViewKind::style ? state.site.copy_url(*sheet, "css") : "";
}

std::string Linker::mask(std::string_view text) {
  constexpr std::size_t kMaxBytes = std::size_t{128} << 10U;
  const auto target = in_drawing || text.starts_with('#') ? LinkGoal{} : find(text);
  const auto* image = target.stored;
  // A mask is not worth the last of the budget.
  if (!image || image->size > kMaxBytes || state.budget < 64 * kMaxBytes) return resource(text);
  std::string url;
  if (view_kind(*image) == ViewKind::drawing) {
    url = svg_data_url(captured_drawing(state.site, *image, "")->text) + tamed_url(target.fragment);
  } else if (is_inert_data_url("data:" + image->media_type) &&
             image->media_type.starts_with("image/")) {
    url = "data:" + url_text(image->media_type) + ',' + url_text(state.site.read(*image));
  } else {
    return resource(text);
  }
  state.spend(url.size() + image->size);
  return url;
}

std::string Linker::frame(std::string_view text, bool explain) {
  text = web::ascii::trim(text);
  if (text.empty() || text == "about:blank") return {};
  const auto target = find(text, Need::place);
  if (target.stored) {
    const auto fragment = tamed_url(target.fragment);
    const auto kind = view_kind(*target.stored);
    if (kind == ViewKind::drawing) return state.site.copy_url(*target.stored, "svg") + fragment;
    if (kind == ViewKind::media && !target.stored->media_type.starts_with("text/"))
      return state.site.original_url(*target.stored);
    if (kind != ViewKind::style) return state.site.copy_url(*target.stored, "html") + fragment;
  }
  return explain ? notice_page(target.stored ? "view_not_shown" : "view_not_captured", text,
                               target.why_not)
                 : "";
}

/// For a frame, and for a link in a drawing, which is always in a frame.
std::string Linker::notice_page(std::string_view key, std::string_view text,
                                std::string_view why_not, std::string_view name) {
  const auto url = web::Url::parse(text, &base_, charset_);
  static const HtmlTemplate kNotice{
      R"(<body style="font:13px sans-serif;background:#eee;color:#333">)"
      "<b>{{title}}</b><br>{{#name}}<big>{{name}}</big><br>{{/name}}{{url}}<br>{{why}}"};
  auto page =
      "data:text/html;charset=utf-8," + url_text(kNotice({{"title", state.site.words().say(key)},
                                                          {"name", shown(name)},
                                                          {"url", shown(url ? url->href() : text)},
                                                          {"why", shown(why_not)}}));
  state.spend(page.size());
  return page;
}

std::string Linker::symbol(std::string_view text) {
  text = web::ascii::trim(text);
  if (text.starts_with('#')) return local(text);
  const auto target = find(text);
  if (target.stored == &state.entry) return local(target.fragment);
  if (!target.stored || view_kind(*target.stored) != ViewKind::drawing || in_drawing ||
      target.stored->size > kMaxViewedBytes / 4) {
    return {};
  }
  const auto prefix = "sitekeep-" + sha256_hex(target.stored->url).substr(0, 12) + '-';
  auto& sprite = used_sprites_[prefix];
  if (!sprite) {
    state.spend(target.stored->size);
    sprite = captured_drawing(state.site, *target.stored, prefix);
    for (const auto& [offset, length] : sprite->styles)
      sprites_.append(sprite->text, offset, length);
  }
  const auto id = prefix + tamed_url(target.fragment.empty() ? "" : target.fragment.substr(1));
  take_from_sprite(*sprite, prefix, id);
  return '#' + id;
}

/// The element, and all that it refers to in turn, as its gradients.
void Linker::take_from_sprite(const Drawing& sprite, const std::string& prefix, std::string id) {
  static constexpr web::ascii::ByteSet kIdEnds{"\"')& "};
  std::vector<std::string> wanted{std::move(id)};
  const auto want_all_in = [&](std::string_view text) {
    for (auto at = text.find('#' + prefix); at != std::string_view::npos;
         at = text.find('#' + prefix, at)) {
      const auto begin = at + 1;
      at = kIdEnds.find(text, begin);
      wanted.emplace_back(text.substr(begin, at - begin));
    }
  };
  if (taken_ids_.insert(prefix + ' ').second) {
    for (const auto& [offset, length] : sprite.styles)
      want_all_in(sprite.text.substr(offset, length));
  }
  while (!wanted.empty()) {
    const auto part = sprite.parts.find(web::percent_decode(wanted.back()));
    wanted.pop_back();
    if (part == sprite.parts.end() || !taken_ids_.insert(part->first).second) continue;
    const auto element =
        std::string_view{sprite.text}.substr(part->second.first, part->second.second);
    state.spend(element.size());
    sprites_ += element;
    want_all_in(element);
  }
}

}  // namespace sitekeep::report
