#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bitset>

#include "common/base/text.hpp"
#include "common/web/links/header_values.hpp"
#include "common/web/links/script_links.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/word_set.hpp"
#include "report/html/escaping.hpp"
#include "report/view/banner.hpp"
#include "report/view/element_rules.hpp"
#include "report/view/film_copy.hpp"
#include "report/view/markup_copy.hpp"
#include "report/view/showing/streamed_parts.hpp"
#include "report/view/showing/word_marks.hpp"
#include "report/view/style_copy.hpp"
#include "report/view/tag_copy.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

using web::HtmlToken;
using web::TokenKind;

/// Empty for an element whose tags are left out.
std::string_view copied_name(std::string_view name) {
  static constexpr auto kNameBytes = web::ascii::kAlnum.with("-_.:");
  if (name == "xmp" || name == "plaintext") return "pre";
  // A frameset can have nothing beside it, not even our banner.
  if (name == "frameset") return "sitekeep-frames";
  if (name == "frame") return "iframe";
  const bool kept = web::ascii::is_alpha(web::ascii::at(name, 0)) &&
                    kNameBytes.skip(name) == name.size() && !is_unwrapped_element(name) &&
                    !is_removed_element(name);
  return kept ? name : std::string_view{};
}

/// The elements that most tags belong to. None of the rules for other elements applies to them.
bool is_ordinary_element(std::string_view name) {
  static constexpr web::ascii::WordSet kOrdinary{
      "a",       "b",    "button", "code",  "dd", "div", "dl", "dt",     "em", "h1",
      "h2",      "h3",   "h4",     "i",     "li", "nav", "ol", "option", "p",  "pre",
      "section", "span", "strong", "table", "td", "th",  "tr", "ul"};
  return kOrdinary.has(name);
}

/// Whether the tag is written just as we would write it, and its attributes are some of these four,
/// with values that need no escaping. Most tags are, and they need no TagCopy.
bool is_simple_tag(const HtmlToken& tag) {
  static constexpr std::array<std::string_view, 4> kNames{"class", "href", "title", "id"};
  const bool opens = tag.kind == TokenKind::start_tag;
  const std::size_t name_begin = opens ? 1 : 2;
  if (tag.name.data() != tag.source.data() + name_begin) return false;
  auto end = name_begin + tag.name.size();
  std::bitset<kNames.size()> seen;
  for (const auto& [name, value, source] : tag.attributes) {
    const auto which = static_cast<std::size_t>(std::ranges::find(kNames, name) - kNames.begin());
    if (!opens || which == kNames.size() || seen[which] || (name == "href" && tag.name != "a") ||
        tag.source[end] != ' ' || source.size() != name.size() + value.size() + 3 ||
        source[name.size() + 1] != '"' || value.empty() || !is_plain_markup_text(value))
      return false;
    seen[which] = true;
    end += 1 + source.size();
  }
  return end + 1 == tag.source.size();
}

/// False only if "<base" is nowhere in the text, in any letter case.
bool may_have_base(std::string_view text) {
  constexpr std::size_t kBlock = 64;  // A loop of a fixed length is vectorised.
  const auto starts_at = [&](std::size_t at) {
    return static_cast<unsigned char>(static_cast<int>(text[at] == '<') &
                                      static_cast<int>((text[at + 1] | 0x20) == 'b') &
                                      static_cast<int>((text[at + 2] | 0x20) == 'a'));
  };
  unsigned char found = 0;
  std::size_t at = 0;
  for (; at + kBlock + 2 <= text.size(); at += kBlock) {
    for (std::size_t i = 0; i < kBlock; ++i) found |= starts_at(at + i);
  }
  for (; at + 2 < text.size(); ++at) found |= starts_at(at);
  return found != 0;
}

bool leads_to_note(std::string_view href) {
  return href.starts_with('#') && href.substr(1).starts_with(kNoteId);
}

/// A frameset's "20%,150,*" as the tracks of a grid.
std::string grid_tracks(std::string_view sizes) {
  std::string tracks;
  for (const auto written : split(sizes, ',')) {
    const auto size = web::ascii::trim(written);
    const auto number = size.substr(0, web::ascii::kDigits.skip(size));
    const std::string_view unit = size.ends_with('%') ? "%" : "px";
    tracks += fmt::format(" minmax(0,{}{})", number.empty() ? "1" : number,
                          number.empty() || size.ends_with('*') ? "fr" : unit);
  }
  return tracks;
}

std::string frameset_style(const HtmlToken& tag) {
  return fmt::format("grid-template:{} /{}", grid_tracks(tag.value("rows")),
                     grid_tracks(tag.value("cols")));
}

class PageCopier {
 public:
  PageCopier(std::string_view text, web::MarkupSyntax syntax, Linker& linker,
             TokenListener* listener = nullptr)
      : xhtml_{syntax == web::MarkupSyntax::xml},
        tokenizer_{text, syntax, listener},
        linker_{linker},
        tree_{linker.state.site.marked_words != nullptr, text.size()} {
    read_base(text, syntax);
    players_.emplace(text, linker);
    out_.reserve(text.size() + text.size() / 4);
    while (const auto* token = tokenizer_.next()) copy(*token);
    for (; templates_ > 0; --templates_) out_ += "</template>";
    begin_body();
    tree_.finish();
  }

  std::string finish(bool with_banner, bool was_streamed = false) {
    const auto& state = linker_.state;
    Cascade cascade{tree_, linker_};
    CopyEdits edits{tree_, out_};
    const CopiedPage page{tree_, cascade, edits};
    const bool has_openers = wire_controls(page);
    bool shows_hidden = was_streamed;
    for (const auto show : {show_roots, show_waiting_content, show_sections, lift_covers})
      shows_hidden |= show(page);
    std::string ours;
    if (with_banner) {
      const auto marked = state.site.marked_words
                              ? mark_words(page, state.site.marked_words,
                                           state.site.words().say("view_hit_was_hidden"))
                              : Marked::in_sight;
      ours = banner(state.site, state.entry,
                    {.forward = forward_,
                     .missing_styles = state.missing_styles,
                     .films = state.films,
                     .shows_hidden = shows_hidden || marked == Marked::brought_to_light,
                     .has_openers = has_openers,
                     .lacks_words = marked == Marked::nowhere}) +
             state.notes;
    }
    if (!linker_.sprites().empty()) {
      ours += R"(<svg aria-hidden="true"><defs>)" + linker_.sprites() + "</defs></svg>";
    }
    keep_written_addresses(cascade.asked_addresses, edits);
    if (!ours.empty()) edits.insert(*body_, banner_holder(state.site, ours));
    return edits.apply((xhtml_ ? "<!DOCTYPE html>" : doctype_) + page_head(state.site.style_url()) +
                       (with_banner ? dated_head(state.site, state.entry) : ""));
  }

 private:
  void keep_written_addresses(const AskedAddresses& asked, CopyEdits& edits) const {
    const bool sprite_asks = linker_.sprites().find("data-was-") != std::string::npos;
    for (const auto& [place, address] : written_) {
      if (sprite_asks || asked.has(address)) edits.insert(place, address.as_attribute());
    }
  }

  /// The first <base> counts for the whole page, also for what comes before it.
  void read_base(std::string_view text, web::MarkupSyntax syntax) {
    if (!may_have_base(text)) return;
    web::HtmlTokenizer tokenizer{text, syntax};
    std::size_t templates = 0;
    while (const auto* token = tokenizer.next()) {
      if (token->opens("template")) ++templates;
      if (token->closes("template") && templates > 0) --templates;
      if (!token->opens("base") || templates > 0) continue;
      constexpr std::size_t kMaxTargetBytes = 64;
      if (target_.empty()) target_ = token->value("target");
      if (target_.size() > kMaxTargetBytes) target_.clear();
      if (!token->find("href")) continue;
      linker_.set_base(token->value("href"));
      return;
    }
  }

  void copy(const HtmlToken& token) {
    if (!token.self_closed && is_ordinary_element(token.name)) {
      copy_ordinary_tag(token);
    } else if (token.kind == TokenKind::start_tag) {
      open(token);
    } else if (token.kind == TokenKind::end_tag) {
      close(token.name);
    } else if (token.kind == TokenKind::text || token.kind == TokenKind::raw_text) {
      copy_text(token);
    } else if (token.kind == TokenKind::instruction) {
      copy_instruction(token.content);
    } else if (doctype_.empty() && out_.empty() &&
               web::ascii::starts_with(token.source, "<!doctype") && token.source.ends_with('>') &&
               token.source.rfind('<') == 0) {
      doctype_ = token.source;  // It decides between the standard and the quirks layout.
    }
  }

  /// A short way to what open() and close() would write.
  void copy_ordinary_tag(const HtmlToken& tag) {
    const bool opens = tag.kind == TokenKind::start_tag;
    if (opens) begin_body();
    const auto begin = out_.size();
    if (is_simple_tag(tag) && (target_.empty() || tag.name != "a")) {
      write_simple_tag(tag);
    } else if (opens) {
      TagCopy attributes{tag, linker_};
      note_click(tag, attributes);
      if (tag.name == "a") aim_link(tag, attributes);
      out_.append(1, '<').append(tag.name);
      end_tag_with(attributes);
    } else {
      out_.append("</").append(tag.name) += '>';
    }
    if (templates_ > 0) return;
    opens ? tree_.open(tag, {begin, out_.size()}) : tree_.close(tag.name);
  }

  void write_simple_tag(const HtmlToken& tag) {
    const auto* href = tag.name == "a" ? tag.find("href") : nullptr;
    if (href == nullptr) {
      out_ += tag.source;
      return;
    }
    link_.clear();
    linker_.append_link(link_, href->value);
    const auto value = static_cast<std::size_t>(href->value.data() - tag.source.data());
    out_ += tag.source.substr(0, value);
    append_markup_text(out_, link_);
    out_ += tag.source.substr(value + href->value.size());
    if (leads_to_note(link_) && !tag.find("title")) {
      out_.pop_back();
      append_attribute(out_, "title", linker_.state.site.words().say("view_not_captured"));
      out_ += '>';
    }
    written_.emplace_back(out_.size() - 1, WrittenAddress{"data-was-href", href->value});
  }

  void end_tag_with(const TagCopy& attributes) {
    attributes.append_to(out_);
    for (const auto& address : attributes.written_addresses())
      written_.emplace_back(out_.size(), address);
    out_ += '>';
  }

  void copy_instruction(std::string_view instruction) {
    if (!instruction.starts_with("xml-stylesheet ")) return;
    const auto link = "<link rel=stylesheet" + std::string{instruction.substr(14)} + '>';
    web::HtmlTokenizer tokenizer{link};
    out_ += copy_link_element(*tokenizer.next(), linker_);
  }

  void copy_text(const HtmlToken& token) {
    const auto words = web::ascii::trim(token.content);
    const bool blank = words.empty();
    if (blank && out_.empty()) return;
    if (!blank) begin_body();
    if (!blank && !clicked_.empty()) write_clicked_link();
    const auto begin = out_.size();
    if (token.kind == TokenKind::raw_text) {
      append_markup_text(out_, token.content);
    } else {
      auto rest = token.content;
      while (rest.find('<') != std::string_view::npos) {
        out_.append(web::ascii::take_until(rest, '<')).append("&lt;");
      }
      out_ += rest;
    }
    if (templates_ == 0) tree_.add_text({begin, out_.size()}, words.size());
  }

  void open(const HtmlToken& tag) {
    const auto name = copied_name(tag.name);
    const auto sheets = linker_.sheets.size();
    if (name == "title" && tag.space == web::Namespace::html) {
      out_ += "<title>" + markup_text(read_element_text(tag, tokenizer_)) + "</title>";
    } else if (!name.empty()) {
      write_start_tag(tag, name);
    } else if (is_removed_element(tag.name)) {
      read_element_text(tag, tokenizer_);
    } else if (tag.name == "style") {
      out_ += copy_style_element(tag, tokenizer_, linker_);
    } else if (tag.name == "link") {
      out_ += copy_link_element(tag, linker_);
    } else if (tag.name == "meta") {
      copy_meta(tag);
    } else if (tag.name == "noscript") {
      in_noscript_ = true;
    }
    // A template's styles are its own.
    if (templates_ > 0 && linker_.sheets.size() > sheets) linker_.sheets.back().applies = false;
  }

  void write_start_tag(const HtmlToken& tag, std::string_view name) {
    TagCopy attributes{tag, linker_};
    if (name == "img" && repeats_lazy_image(attributes)) return;
    note_click(tag, attributes);
    players_->open(tag, attributes);
    if (name == "a" || name == "area") aim_link(tag, attributes);
    if (tag.name == "frameset") attributes.set("style", frameset_style(tag));
    if (name == "body" || name == "html") attributes.set("hidden", "");
    if (name == "body" || name == "html")
      attributes.set("style", never_blank(attributes.get("style")));
    if (name == "form")
      attributes.set("data-sitekeep-note", linker_.state.site.words().say("view_form"));
    if (name == "template") ++templates_;
    if (!web::ascii::is_one_of(name, {"html", "head", "body"})) begin_body();
    const auto begin = out_.size();
    out_.append("<").append(name);
    end_tag_with(attributes);
    if (templates_ == 0) tree_.open(tag, {begin, out_.size()});
    if (name == "body") begin_body();
    if (!clicked_.empty() && has_no_end_tag(name)) write_clicked_link();
    if (tag.name == "frame") {
      tree_.close(tag.name);
      close("iframe");
    } else if (name == "iframe") {
      read_element_text(tag, tokenizer_);
      close("iframe");
    } else if (tag.self_closed) {
      close(name);
    }
  }

  void close(std::string_view element) {
    if (element == "frame") return;
    if (element == "noscript") in_noscript_ = false;
    if (templates_ == 0) tree_.close(element);
    if (element == "template" && templates_ > 0) --templates_;
    const auto name = copied_name(element);
    if (name.empty() || (xhtml_ && has_no_end_tag(name))) return;
    if (name == "body" || name == "html" || name == "br") begin_body();
    if (name == "video" || name == "audio") {
      out_ += players_->close(name);
    } else {
      out_.append("</").append(name) += '>';
    }
  }

  /// A lazy image is often written again in a <noscript>, and one of the two is enough.
  bool repeats_lazy_image(const TagCopy& image) {
    const bool is_twin = image.was_lazy() ? image_in_noscript_ : in_noscript_ && image_was_lazy_;
    const bool repeats = is_twin && image.get("src") == image_;
    image_ = repeats ? "" : image.get("src");
    image_was_lazy_ = image.was_lazy();
    image_in_noscript_ = in_noscript_;
    return repeats;
  }

  /// What a click on the element led to becomes a plain link: its own, or one before its text.
  void note_click(const HtmlToken& tag, TagCopy& attributes) {
    if (linker_.state.entry.variant != storage::kDomVariant) return;
    const auto goal = attributes.get(web::kLinkAttribute);
    if (goal.empty()) return;
    clicked_ = linker_.link(goal);
    if (tag.name == "a" || tag.name == "area") attributes.set("href", std::exchange(clicked_, {}));
  }

  void write_clicked_link() {
    out_ += "<a";
    append_attribute(out_, "href", std::exchange(clicked_, {}));
    out_ += ">↗</a> ";
  }

  void aim_link(const HtmlToken& tag, TagCopy& attributes) {
    if (leads_to_note(attributes.get("href"))) {
      attributes.set("target", "");
      if (!tag.find("title"))
        attributes.set("title", linker_.state.site.words().say("view_not_captured"));
    } else if (!target_.empty() && !tag.find("target")) {
      attributes.set("target", target_);
    }
  }

  void copy_meta(const HtmlToken& tag) {
    const auto content = tag.value("content");
    if (web::ascii::equals(web::ascii::trim(tag.value("http-equiv")), "refresh")) {
      const auto target = web::parse_refresh(content);
      if (target && forward_.empty()) forward_ = linker_.link(*target);
    } else if (web::ascii::is_one_of(tag.value("name"), {"viewport", "color-scheme"})) {
      out_ += "<meta";
      append_attribute(out_, "name", tag.value("name"));
      append_attribute(out_, "content", content);
      out_ += '>';
    }
  }

  void begin_body() {
    if (!body_ && templates_ == 0) body_ = out_.size();
  }

  bool xhtml_;
  TokenStream tokenizer_;
  Linker& linker_;
  PageTree tree_;
  std::optional<PlayerCopier> players_;
  std::string out_;
  /// Each with the place in `out_` where its tag would take it.
  std::vector<std::pair<std::size_t, WrittenAddress>> written_;
  std::string doctype_;
  std::string link_;     ///< Room for the address of a link.
  std::string target_;   ///< Of the <base>.
  std::string forward_;  ///< Where a refresh leads.
  std::string clicked_;  ///< A link that is yet to be written.
  std::optional<std::size_t> body_;
  std::size_t templates_ = 0;
  bool in_noscript_ = false;
  std::string image_;  ///< The last one.
  bool image_was_lazy_ = false;
  bool image_in_noscript_ = false;
};

}  // namespace

std::string copy_page(std::string_view text, web::MarkupSyntax syntax, Linker& linker,
                      TokenListener* listener) {
  const auto whole = with_streamed_parts_in_place(text);
  if (whole || syntax != web::MarkupSyntax::html) listener = nullptr;
  return PageCopier{whole ? *whole : text, syntax, linker, listener}.finish(true,
                                                                            whole.has_value());
}

std::string copy_inner_page(std::string_view html, Linker& linker) {
  auto page = PageCopier{html, web::MarkupSyntax::html, linker}.finish(false);
  linker.state.spend(page.size());
  return page;
}

}  // namespace sitekeep::report
