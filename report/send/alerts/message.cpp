#include "report/send/alerts/message.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "report/html/fields.hpp"

namespace sitekeep::report {
namespace {

/// So that no text of a site can pass for a line of ours.
std::string on_one_line(std::string_view text, std::size_t most_bytes = 600) {
  const auto line = replace_controls(text, [](std::string_view) { return " "; });
  return line.size() <= most_bytes ? line : std::string{cut_text(line, most_bytes)} + "…";
}

/// A zero-width space breaks each mention, and each function of a card.
std::string chat_text(std::string_view text) {
  static const RE2 kActive{R"((\B@|<|\{)(\w|[{!@#/]))"};
  auto line = on_one_line(text);
  while (RE2::GlobalReplace(&line, kActive, "\\1\u200B\\2") > 0) {
  }
  return line;
}

/// An edit takes a line for what was, and one for what is.
template <typename Text>
std::string as_plain_text(const Message& message, const Text& text) {
  std::string all = text(message.title) + '\n';
  for (const auto& line : message.lines) {
    const auto has = [&](Piece::Kind kind) {
      return std::ranges::count(line, kind, &Piece::kind) > 0;
    };
    const auto add_without = [&](Piece::Kind kind, std::string_view mark) {
      std::string side;
      for (const auto& piece : line) side += piece.kind == kind ? "" : piece.text;
      all += fmt::format("\n{}{}", mark, text(side));
    };
    if (has(Piece::Kind::removed)) add_without(Piece::Kind::added, "    − ");
    if (has(Piece::Kind::added)) add_without(Piece::Kind::removed, "    + ");
    if (!has(Piece::Kind::removed) && !has(Piece::Kind::added)) add_without(Piece::Kind::added, "");
  }
  if (!message.footer.empty()) all += "\n\n" + text(message.footer);
  return message.link.empty() ? all
                              : fmt::format("{}\n{}: {}", all, message.link_label, message.link);
}

template <typename Form>
std::string fitted(Message message, std::size_t most_bytes, const Form& form) {
  auto post = form(message);
  while (post.size() > most_bytes && message.lines.size() > 1) {
    message.lines.pop_back();
    message.lines.back() = {{Piece::Kind::same, "…"}};
    post = form(message);
  }
  return post;
}

/// Unlike a TextBlock, a TextRun is never read as Markdown.
Json card_line(const Hunk& line) {
  Json block{{"type", "RichTextBlock"}};
  for (const auto& [kind, text] : line) {
    auto& run = block["inlines"].emplace_back(Json{{"type", "TextRun"}, {"text", chat_text(text)}});
    if (kind == Piece::Kind::removed) run.update({{"color", "attention"}, {"strikethrough", true}});
    if (kind == Piece::Kind::added) run.update({{"color", "good"}, {"weight", "bolder"}});
  }
  return block;
}

Json adaptive_card(const Message& message) {
  Json card{{"$schema", "http://adaptivecards.io/schemas/adaptive-card.json"},
            {"type", "AdaptiveCard"},
            {"version", "1.2"}};
  auto& body = card["body"];
  body.emplace_back(card_line({{.text = message.title}}))["inlines"][0]["weight"] = "bolder";
  for (const auto& line : message.lines) body.push_back(card_line(line));
  if (!message.footer.empty()) body.push_back(card_line({{.text = message.footer}}));
  if (!message.link.empty()) {
    card["actions"].push_back(
        {{"type", "Action.OpenUrl"}, {"title", message.link_label}, {"url", message.link}});
  }
  return card;
}

std::string as_html(const Message& message) {
  static const HtmlTemplate kPiece{
      R"({{#removed}}<del style="color:#a3301f">{{text}}</del>{{/removed}})"
      R"({{#added}}<ins style="color:#1d6b43">{{text}}</ins>{{/added}}{{#same}}{{text}}{{/same}})"};
  static const HtmlTemplate kMail{
      "<!doctype html><h3>{{title}}</h3>\n"
      "{{#lines}}<p{{#is_edit}} style=\"margin-left:2em\"{{/is_edit}}>{{{pieces}}}</p>\n"
      "{{/lines}}<p><small>{{footer}}</small></p>\n"
      R"({{#link}}<p><a href="{{link}}">{{label}}</a></p>{{/link}})"};
  std::vector<Fields> lines;
  for (const auto& line : message.lines) {
    std::string pieces;
    for (const auto& [kind, text] : line) {
      pieces += kPiece.render(Fields{}
                                  .exact("text", on_one_line(text))
                                  .flag("removed", kind == Piece::Kind::removed)
                                  .flag("added", kind == Piece::Kind::added)
                                  .flag("same", kind == Piece::Kind::same));
    }
    lines.emplace_back().flag("is_edit", line.size() > 1).exact("pieces", pieces);
  }
  return kMail.render(Fields{}
                          .exact("title", on_one_line(message.title))
                          .list("lines", lines)
                          .exact("footer", message.footer)
                          .exact("link", message.link)
                          .exact("label", message.link_label));
}

}  // namespace

std::string as_slack_post(const Message& message) {
  constexpr std::size_t kMostBytes = 4000;  // Slack splits a longer text.
  const auto escaped = [](std::string_view text) {
    return replace_all(replace_all(replace_all(chat_text(text), "&", "&amp;"), "<", "&lt;"), ">",
                       "&gt;");
  };
  return fitted(message, kMostBytes, [&](const Message& part) {
    return dump_json({{"text", as_plain_text(part, escaped)},
                      {"mrkdwn", false},
                      {"unfurl_links", false},
                      {"unfurl_media", false}});
  });
}

std::string as_teams_post(const Message& message) {
  constexpr std::size_t kMostBytes = 14'000;  // Teams takes 28 KB, and may count in UTF-16.
  return fitted(message, kMostBytes, [](const Message& part) {
    const Json attachment{{"contentType", "application/vnd.microsoft.card.adaptive"},
                          {"contentUrl", nullptr},
                          {"content", adaptive_card(part)}};
    return dump_json({{"type", "message"}, {"attachments", Json::array({attachment})}});
  });
}

net::Mail as_mail(const Message& message, const std::string& id) {
  return {id, on_one_line(message.title, 200),
          as_plain_text(message, [](const auto& text) { return on_one_line(text); }),
          as_html(message)};
}

}  // namespace sitekeep::report
