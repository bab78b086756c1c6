#include "crawler/rules/blocks.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "common/base/text.hpp"
#include "common/content/document.hpp"
#include "common/content/outline/script_values.hpp"
#include "common/web/html/html_tokenizer.hpp"
#include "common/web/mime/charset.hpp"
#include "crawler/rules/carried_queries.hpp"

namespace sitekeep::crawl {
namespace {

/// Reads what a page's blocks of text do not show.
class MarkupReader {
 public:
  MarkupReader(const web::Url& page, std::string& lines) : page_{page}, lines_{lines} {}

  void read(std::string_view html) {
    web::HtmlTokenizer tokenizer{html};
    while (const auto* token = tokenizer.next()) {
      if (token->kind == web::TokenKind::start_tag) {
        open(*token);
      } else if (token->kind == web::TokenKind::end_tag) {
        in_script_ = false;
        if (token->name == "tr" || token->name == "table") end_row();
      } else if (in_script_) {
        read_script(token->content);
      } else if (in_plain_row_) {
        token->append_text(row_);
      }
    }
    end_row();
  }

  void read_script(std::string_view source) {
    for (const auto& spot : content::script_values(source)) {
      if (spot.kind != content::Spot::Kind::data) continue;
      add_value(spot.lead.substr(spot.lead.rfind('.') + 1), spot.value);
    }
  }

 private:
  void open(const web::HtmlToken& tag) {
    in_script_ = tag.name == "script";
    if (tag.name == "tr") {
      end_row();
      in_plain_row_ = true;
    } else if (tag.name == "td" || tag.name == "th") {
      row_ += ' ';
    } else if (tag.name == "a") {
      in_plain_row_ = false;
      add_link(tag.value("href"));
    } else if (tag.name == "input" && tag.value("type") != "hidden") {
      add_value(tag.value("name"), tag.value("value"));
    }
  }

  /// In a table of figures each cell may be known, and the row still be new. A row with a link is
  /// an item of a list, whose columns come and go.
  void end_row() {
    if (std::exchange(in_plain_row_, false)) lines_ += replace_all(row_, "\n", " ") + '\n';
    row_.clear();
  }

  void add_link(const std::string& written) {
    const bool leads_away = written.find("//") < 7 || written.starts_with("mailto:");
    // A button for sharing names the page itself.
    if (leads_away && written.find(page_.hostname()) == std::string::npos) lines_ += written + '\n';
  }

  void add_value(const std::string& name, const std::string& value) {
    static const RE2 kToken{R"([\w+/=-]{20,}|1\d{9}(\d{3}|\.\d+)?)"};
    if (value.empty() || RE2::FullMatch(value, kToken) || query_.is_echoed_by(value)) return;
    lines_ += name + ' ' + replace_all(value, "\n", " ") + '\n';
  }

  const web::Url& page_;
  const CarriedQuery query_{page_};
  std::string& lines_;
  bool in_script_ = false;
  bool in_plain_row_ = false;
  std::string row_;
};

/// The text of each element. A feed's own address stands there too, and says nothing.
std::string lines_of_xml(std::string_view xml, const web::Url& url) {
  const CarriedQuery query{url};
  std::string lines;
  web::HtmlTokenizer tokenizer{xml, web::MarkupSyntax::xml};
  while (const auto* token = tokenizer.next()) {
    std::string text;
    if (token->kind == web::TokenKind::start_tag) {
      for (const auto& attribute : token->attributes) {
        const auto value = token->value(attribute.name);
        if (!query.is_echoed_by(value)) text += value + ' ';
      }
    } else if (token->kind != web::TokenKind::end_tag) {
      token->append_text(text);
      if (text.find('<') != std::string::npos)  // An entry's content is escaped HTML.
        text = content::read_words({"text/html", "UTF-8"}, text).text;
    }
    if (!query.is_echoed_by(text)) lines += text + '\n';
  }
  return lines;
}

std::string lines_of(const storage::ManifestEntry& entry, std::string_view bytes) {
  const web::MediaType type{entry.media_type, entry.charset};
  const auto url = web::Url::parse(entry.url);
  if (!url) return {};
  const bool is_page = web::is_html(type.essence);
  if (!is_page && web::is_xml(type.essence))
    return lines_of_xml(web::decode_body(type, bytes).text, *url);
  std::string lines;
  MarkupReader reader{*url, lines};
  if (web::is_json(type.essence)) {
    reader.read_script(web::decode_body(type, bytes).text);
    return lines;
  }
  if (is_page) reader.read(web::decode_body(type, bytes).text);
  const auto document = content::read_words(type, bytes);
  return lines + document.title + '\n' + document.text;
}

}  // namespace

Blocks blocks_of(const storage::ManifestEntry& entry, std::string_view bytes) {
  Blocks blocks;
  const auto text = content::collapsed_lines(lines_of(entry, bytes));
  for (const auto line : split(text, '\n')) {
    if (!line.empty()) blocks.lines.emplace_back(line);
  }
  std::ranges::sort(blocks.lines);
  blocks.lines.erase(std::ranges::unique(blocks.lines).begin(), blocks.lines.end());
  static const RE2 kTime{R"(:(\d\d):)"};
  RE2::PartialMatch(entry.fetched_at, kTime, &blocks.minute);
  return blocks;
}

std::string without_dates(std::string_view line) {
  static const RE2 kDate{
      R"((?i)(\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?()"
      R"(\b[12]\d{3}[-/.]\d\d?[-/.]\d\d?\b|\b[12]\d{3}[-/]\d\d?\b|\b\d\d?[./]\d\d?[./][12]\d{3}\b|)"
      R"(\b(\d\d?\.? )?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? (\d\d?, )?[12]\d{3}\b|)"
      R"([12]\d{3}년( ?\d\d?월)?( ?\d\d?일)?))"};
  std::string masked{line};
  RE2::GlobalReplace(&masked, kDate, "\n");
  return masked;
}

std::vector<std::string_view> words_in(std::string_view line) {
  std::vector<std::string_view> words;
  for (const auto written : split(line, ' ')) {
    if (const auto word = trim(written, ".,:;!?()[]\"'`"); !word.empty()) words.push_back(word);
  }
  return words;
}

}  // namespace sitekeep::crawl
