#include "cli/output/diff_output.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <unistd.h>
#include <array>

#include "cli/output/output.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"

namespace sitekeep::cli {
namespace {

struct PieceStyle {
  std::string_view name;
  std::string_view open;
  std::string_view close;
  std::string_view colour;
};

const PieceStyle& style_of(report::Piece::Kind kind) {
  static constexpr std::array<PieceStyle, 3> kStyles{
      {{"same"}, {"removed", "[-", "-]", "\x1B[31m"}, {"added", "{+", "+}", "\x1B[32m"}}};
  return kStyles.at(static_cast<std::size_t>(kind));
}

std::string marked(report::Piece::Kind kind, std::string_view text, bool colour) {
  const auto& style = style_of(kind);
  const auto shown = replace_controls(text, [](std::string_view control) {
    return control == "\t" ? std::string{control} : printable(control);
  });
  const bool painted = colour && !style.colour.empty();
  return fmt::format("{}{}{}{}{}", painted ? style.colour : "", style.open, shown, style.close,
                     painted ? "\x1B[0m" : "");
}

/// Each line is indented and has its own marks, so that none can pass for a heading.
void print_hunk(const report::Hunk& hunk, bool colour) {
  std::string text = "    ";
  for (const auto& piece : hunk) {
    const auto lines = split(piece.text, '\n');
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (i > 0) text += "\n    ";
      if (!lines[i].empty() || (i == 0 && lines.size() > 1))
        text += marked(piece.kind, lines[i], colour);
    }
  }
  print_text(text + "\n");
}

std::string change_details(const report::Change& change, std::size_t others) {
  std::vector<std::string> parts;
  if (others > 0) parts.push_back("on " + format_count(others + 1, "page"));
  if (!change.location.empty()) parts.push_back("to " + change.location);
  if (change.location.empty() && change.status != 0)
    parts.push_back(fmt::format("HTTP {}", change.status));
  if (change.was) parts.push_back(fmt::format("was {}", to_string(*change.was)));
  if (change.unlinked && change.kind != report::ChangeKind::unlinked)
    parts.emplace_back("unlinked");
  if (!change.same_as.empty())
    parts.push_back((change.unlinked ? "now at " : "was at ") + change.same_as);
  if (change.varies) parts.emplace_back("varies by itself");
  return parts.empty() ? "" : fmt::format("  ({})", fmt::join(parts, ", "));
}

}  // namespace

void print_change(const report::ChangeEntry& entry, const report::Difference& difference,
                  bool colour) {
  const auto& change = *entry.change;
  const auto heading = printable(fmt::format("{:<13}{}{}", to_string(change.kind), change.url,
                                             change_details(change, entry.same.size())));
  print_text(colour ? "\x1B[1m" + heading + "\x1B[0m\n" : heading + "\n");
  for (const auto& hunk : difference.hunks) {
    if (&hunk != &difference.hunks.front()) print_line("    ⋮");
    print_hunk(hunk, colour);
  }
  const auto print_addresses = [&](std::string_view label, report::Piece::Kind kind,
                                   const std::vector<std::string>& addresses) {
    for (const auto& address : addresses) {
      print_text(fmt::format("    {} {}\n", label, marked(kind, address, colour)));
    }
  };
  print_addresses("Link:", report::Piece::Kind::removed, difference.links_removed);
  print_addresses("Link:", report::Piece::Kind::added, difference.links_added);
  print_addresses("Image:", report::Piece::Kind::removed, difference.images_removed);
  print_addresses("Image:", report::Piece::Kind::added, difference.images_added);
  for (const auto& note : difference.notes) print_line("    Note: " + note);
  if (difference.notes.empty() && !change.message.empty())
    print_line("    Note: " + change.message);
  constexpr std::size_t kMostNamed = 3;
  for (std::size_t i = 0; i < std::min(entry.same.size(), kMostNamed); ++i)
    print_line("    Also on: " + entry.same[i]->url);
  if (entry.same.size() > kMostNamed) {
    print_line(fmt::format("    and on {} more; --all lists each",
                           format_count(entry.same.size() - kMostNamed)));
  }
}

nlohmann::ordered_json change_json(const report::Change& change,
                                   const report::Difference& difference) {
  auto json = Json::parse(storage::to_json_line(change));
  for (const char* version : {"before", "screenshot_before"}) {
    if (json.contains(version)) json[version].erase("path");  // It has a meaning only in a report.
  }
  if (change.kind != report::ChangeKind::changed && difference.notes.empty()) return json;
  auto hunks = Json::array();
  for (const auto& hunk : difference.hunks) {
    auto& pieces = hunks.emplace_back(Json::array());
    for (const auto& piece : hunk) {
      pieces.push_back({{"kind", style_of(piece.kind).name}, {"text", piece.text}});
    }
  }
  json["diff"] = {{"hunks", std::move(hunks)},
                  {"links_removed", difference.links_removed},
                  {"links_added", difference.links_added},
                  {"images_removed", difference.images_removed},
                  {"images_added", difference.images_added},
                  {"notes", difference.notes}};
  return json;
}

bool wants_colour() {
  const char* const refusal = std::getenv("NO_COLOR");
  const char* const terminal = std::getenv("TERM");
  return ::isatty(STDOUT_FILENO) != 0 && (!refusal || *refusal == '\0') &&
         (!terminal || std::string_view{terminal} != "dumb");
}

}  // namespace sitekeep::cli
