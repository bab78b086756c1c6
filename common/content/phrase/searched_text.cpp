#include "common/content/phrase/searched_text.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "common/base/text.hpp"
#include "common/content/documents/document_file.hpp"
#include "common/content/phrase/captions.hpp"
#include "common/content/phrase/page_data.hpp"
#include "common/content/words.hpp"
#include "common/web/mime/charset.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/encoding.hpp"
#include "common/web/text/utf8.hpp"

namespace sitekeep::content {
namespace {

void add_reading(std::string& text, std::string_view reading) {
  text.append({kEndOfReading, '\n'}).append(reading);
  if (!text.ends_with('\n')) text += '\n';
}

/// The hyphen at the end of each line that ends inside a word, with the white space after it.
std::vector<TextSpan> hyphenations_in(std::string_view text) {
  static constexpr web::ascii::ByteSet kStarts{"-\xC2\xE2"};
  std::vector<TextSpan> spans;
  const auto may_be_letter = [](char c) {
    return web::ascii::is_alpha(c) || !web::ascii::is_ascii(c);
  };
  for (auto at = kStarts.find(text, 1); at < text.size(); at = kStarts.find(text, at + 1)) {
    const auto end = at + line_end_hyphen(text.substr(at));
    if (end > at && may_be_letter(text[at - 1]) && may_be_letter(web::ascii::at(text, end)))
      spans.push_back({at, end});
  }
  return spans;
}

/// Nothing tells "inter-national" from "well-known" at a line's end, so both spellings are kept.
void add_whole_words(std::string& text) {
  constexpr std::size_t kReach = 300;  // The longest phrase of an erasure.
  const auto spans = hyphenations_in(text);
  std::string readings;
  for (auto span = spans.begin(); span != spans.end();) {
    auto copied = text.rfind('\n', span->begin - std::min(span->begin, kReach)) + 1;
    std::string lines;
    std::size_t end = 0;
    do {
      lines.append(text, copied, span->begin - copied);
      copied = span->end;
      if (end < copied + kReach) end = std::min(text.find('\n', copied + kReach), text.size());
      ++span;
    } while (span != spans.end() && span->begin <= end + kReach);
    add_reading(readings, lines.append(text, copied, end - copied));
  }
  text += readings;
}

/// By columns, pdftotext joins the halves of a hyphenated word, also those of "well-known". This
/// parts them again where the reading `by_lines` shows both halves.
std::string with_hyphens(std::string_view by_columns, std::string_view by_lines) {
  constexpr std::size_t kLongestWord = 100;
  std::set<std::string_view> words;
  for (const auto line : split(by_lines, '\n')) {
    for (const auto word : split(line, ' ')) words.insert(word);
  }
  std::string text;
  while (!by_columns.empty()) {
    const auto line = web::collapse_text(web::ascii::take_until(by_columns, '\n'));
    if (line.empty()) continue;
    for (auto word : split(line, ' ')) {
      for (std::size_t cut = 1; cut < word.size() && cut < kLongestWord; ++cut) {
        if (cut == 1 && words.contains(word)) break;
        const auto half = std::string{word.substr(0, cut)} + '-';
        if (!words.contains(half) || !words.contains(word.substr(cut))) continue;
        text.append(half) += '\n';
        word.remove_prefix(cut);
        break;
      }
      text.append(word) += ' ';
    }
    text.back() = '\n';
  }
  return text;
}

/// Line by line, a phrase that wraps in a column or in a table's cell is torn apart. No other order
/// suits every PDF, so each one that puts the words in a new order is added.
void add_other_orders(Document& pdf, std::string_view bytes) {
  const auto by_lines = without_further_readings(pdf).text;
  std::set<std::string> known{folded_letters(by_lines)};
  for (const auto read : {read_pdf_columns, read_pdf_as_drawn}) {
    const auto other = read(bytes);
    if (pdf.partly_unread.empty() || other.unread == kReaderFailed)
      pdf.partly_unread = other.unread;
    if (other.text.empty() || !known.insert(folded_letters(other.text)).second) continue;
    auto text = with_hyphens(to_nfc(other.text), by_lines);
    add_whole_words(text);
    add_reading(pdf.text, text);
  }
}

/// Whether decoding has replaced letters, as in a Korean file that does not name its charset. A
/// file that names one may still have a few stray bytes, as where a server cuts a title short.
bool has_lost_letters(const web::MediaType& type, std::string_view bytes, std::string_view text) {
  constexpr std::string_view kReplacement = "\uFFFD";
  constexpr std::size_t kMostStrays = 20;
  std::size_t lost = 0;
  for (auto at = text.find(kReplacement); at != std::string_view::npos;
       at = text.find(kReplacement, at + 1))
    ++lost;
  return lost > 0 && !starts_as_document_file(bytes) && !is_valid_utf8(bytes) &&
         (lost > kMostStrays || !web::named_charset(type, bytes));
}

/// Whether a page that is read as Western European has runs of bytes that no such word has.
bool is_in_other_script(const web::MediaType& type, std::string_view bytes) {
  constexpr int kLongestWestern = 3;
  return is_text_type(type.essence) && !starts_as_document_file(bytes) &&
         web::find_charset(type, bytes) == web::kWindows1252 &&
         !std::ranges::search_n(bytes, kLongestWestern + 1, '\xA0',
                                [](char c, char no_break_space) {
                                  return !web::ascii::is_ascii(c) && c != no_break_space;
                                })
              .empty();
}

/// So that the cells 250,100 are not read as one number.
std::string with_cells_apart(std::string_view csv) {
  std::string text;
  bool is_quoted = false;
  for (const char c : csv) {
    is_quoted ^= c == '"';
    text += c;
    if (c == ',' && !is_quoted) text += ' ';
  }
  return text;
}

Document first_reading(const web::MediaType& type, std::string_view bytes, const PageWords* page) {
  const web::MediaType plain{"text/plain", type.charset};
  if (is_captions(web::decode_body(plain, bytes.substr(0, 400)).text))
    return {.text = text_of_captions(web::decode_body(plain, bytes).text)};
  if (type.essence == "application/ttml+xml")
    return read_words({"application/xhtml+xml", type.charset}, bytes);
  if (page != nullptr && type.essence == "text/html" && !starts_as_document_file(bytes))
    return document_of(*page);
  auto document = read_words(type, bytes, Detail::data);
  if (type.essence == "text/csv") document.text = with_cells_apart(document.text);
  return document;
}

}  // namespace

Document read_for_search(const web::MediaType& type, std::string_view bytes,
                         const PageWords* page) {
  auto document = first_reading(type, bytes, page);
  add_whole_words(document.text);
  document.data = readable_data(document.data);
  if (is_pdf(bytes) && std::ranges::count(document.text, '\n') > 1)
    add_other_orders(document, bytes);
  if (document.partly_unread.empty() &&
      (has_lost_letters(type, bytes, document.text) || is_in_other_script(type, bytes)))
    document.partly_unread = "its charset is missing or wrong, so some letters cannot be read";
  return document;
}

std::string with_last_reading_first(std::string_view text) {
  auto readings = split(text, kEndOfReading);
  std::ranges::reverse(readings);
  std::string reversed;
  for (const auto reading : readings) add_reading(reversed, reading);
  return reversed;
}

Document without_further_readings(Document document) {
  document.text.resize(std::min(document.text.find(kEndOfReading), document.text.size()));
  return document;
}

}  // namespace sitekeep::content
