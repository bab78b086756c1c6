#include "common/web/html/page_shape.hpp"

#include "common/web/html/html_tokenizer.hpp"
#include "common/web/links/header_values.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/word_set.hpp"

namespace sitekeep::web {
namespace {

constexpr std::size_t kMostOwnText = 2500;
/// A page with more is a list. It may still hold a viewer, a login or a paywall, but is no gate.
constexpr int kMostLinksOfGate = 50;

constexpr ascii::WordSet kWithinLine{"span", "b", "i", "em", "strong", "font", "small"};
/// Those that do more than end a line.
constexpr ascii::WordSet kShapingElements{
    "a",      "area",   "aside", "audio",    "base",     "button", "canvas",
    "embed",  "footer", "frame", "h1",       "header",   "iframe", "img",
    "input",  "label",  "meta",  "nav",      "noscript", "object", "script",
    "select", "source", "svg",   "template", "textarea", "title",  "video"};

void end_shape_line(std::string& text) {
  if (text.ends_with(' ')) text.pop_back();
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
}

void append_shown(std::string& out, std::string_view text) {
  for (const char c : text) {
    if (!ascii::is_space(c)) {
      out += c;
    } else if (!out.empty() && !ascii::is_space(out.back())) {
      out += ' ';
    }
  }
}

}  // namespace

[[gnu::noinline]] void ShapeReader::read(const HtmlToken& token) {
  if (token.kind == TokenKind::start_tag || token.kind == TokenKind::end_tag) {
    read_tag(token, token.kind == TokenKind::start_tag);
  } else if (token.kind == TokenKind::raw_text && in_script_ && unseen_ == 0) {
    shape_.scripts.append(token.content) += '\n';
  } else if (token.kind == TokenKind::text && unseen_ == 0) {
    read_text(token);
    wants_more_ = shape_.text.size() <= kMostOwnText;
  }
}

std::optional<PageShape> ShapeReader::result() && {
  if (!wants_more_) return std::nullopt;
  end_shape_line(shape_.text);
  return std::move(shape_);
}

void ShapeReader::read_tag(const HtmlToken& tag, bool opens) {
  const auto name = tag.name;
  if (!kShapingElements.has(name)) {
    in_script_ = in_title_ = false;
    if (!kWithinLine.has(name)) end_shape_line(shape_.text);
    if (opens && unseen_ == 0) note_tag(tag);
    return;
  }
  const auto nest = [&](int& depth) {
    if (!tag.self_closed) depth = std::max(0, depth + (opens ? 1 : -1));
  };
  in_script_ = opens && name == "script";
  in_title_ = opens && name == "title";
  if (name == "h1") in_heading_ = opens;
  if (name == "h1" || name == "title") end_shape_line(shape_.title);
  if (ascii::is_one_of(name, {"a", "button", "label"})) {
    in_control_ = opens && (name != "a" || tag.find("href") != nullptr);
    end_shape_line(shape_.controls);
  } else if (ascii::is_one_of(name, {"nav", "header", "footer", "aside"})) {
    nest(around_);
  } else {
    end_shape_line(shape_.text);
  }
  if (opens && name == "meta") read_meta(tag);
  if (opens && unseen_ == 0) count_element(tag);
  if (ascii::is_one_of(name, {"noscript", "template", "select", "textarea", "svg"})) nest(unseen_);
}

void ShapeReader::read_meta(const HtmlToken& tag) {
  if (unseen_ > 0 || !ascii::equals(ascii::trim(tag.value("http-equiv")), "refresh")) return;
  const auto content = tag.value("content");
  shape_.refresh = parse_refresh(content).value_or("");
}

void ShapeReader::note_tag(const HtmlToken& tag) {
  const bool only_styles = tag.attributes.size() == 1 && tag.attributes.front().name == "class";
  if (tag.attributes.empty() || (only_styles && shape_.links > kMostLinksOfGate)) return;
  shape_.tags.append(tag.source) += '\n';
}

void ShapeReader::count_element(const HtmlToken& tag) {
  const auto name = tag.name;
  if (name == "a" || name == "area") {
    shape_.links += tag.find("href") != nullptr ? 1 : 0;
    return;
  }
  if (ascii::is_one_of(name, {"img", "svg", "canvas", "object", "embed"})) ++shape_.pictures;
  if (name == "img") return;
  note_tag(tag);
  shape_.has_script |= name == "script";
  shape_.has_player |= name == "video" || name == "audio";
  shape_.has_text_area |= name == "textarea";
  if (name == "button") ++shape_.buttons;
  if (name == "input") count_input(tag);
  if (name == "base" && shape_.base.empty()) shape_.base = tag.value("href");
  if (tag.find("src") == nullptr) return;
  if (name == "frame" || name == "iframe") shape_.frames.push_back(tag.value("src"));
  if (ascii::is_one_of(name, {"video", "audio", "source"}))
    shape_.media.push_back(tag.value("src"));
}

void ShapeReader::count_input(const HtmlToken& tag) {
  const auto type = ascii::lowered(tag.value("type"));
  if (type == "password") {
    ++shape_.passwords;
  } else if (ascii::is_one_of(type, {"submit", "button", "image"})) {
    ++shape_.buttons;
    append_shown(shape_.controls, tag.value("value"));
    end_shape_line(shape_.controls);
  } else if (!ascii::is_one_of(type, {"hidden", "checkbox", "radio"})) {
    ++shape_.fields;
  }
}

void ShapeReader::read_text(const HtmlToken& token) {
  if (ascii::trim(token.content).empty() && shape_.text.ends_with('\n')) return;
  if (in_control_ && !in_title_ && !in_heading_ && shape_.links > kMostLinksOfGate) return;
  decoded_.clear();
  token.append_text(decoded_);
  if (in_title_ || in_heading_) append_shown(shape_.title, decoded_);
  if (in_title_) return;
  if (in_control_) {
    append_shown(shape_.controls, decoded_);
  } else if (around_ > 0) {
    shape_.has_other_text |= !ascii::trim(decoded_).empty();
  } else {
    append_shown(shape_.text, decoded_);
  }
}

std::optional<PageShape> read_shape(std::string_view html) {
  HtmlTokenizer tokenizer{html};
  ShapeReader reader;
  while (const HtmlToken* token = reader.wants_more() ? tokenizer.next() : nullptr)
    reader.read(*token);
  return std::move(reader).result();
}

}  // namespace sitekeep::web
