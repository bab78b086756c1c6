#include "common/content/phrase/page_data.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "common/base/text.hpp"
#include "common/content/document.hpp"
#include "common/content/outline/page_words.hpp"
#include "common/content/phrase/readings.hpp"
#include "common/content/words.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::content {
namespace {

std::string without_base64_files(std::string_view text) {
  std::string rest;
  std::size_t copied = 0;
  for (const auto& [begin, end] : base64_files_in(text)) {
    rest += text.substr(copied, begin - copied);
    copied = end;
  }
  return rest.append(text.substr(copied));
}

/// Only an end tag, a line break or an entity tells HTML from text such as "Ann <ann@example.org>".
bool holds_html(std::string_view value) {
  static const RE2 kMarkup{R"((?i)</[a-z][a-z0-9]*>|<br ?/?>|&#?[a-z0-9]{2,8};)"};
  static constexpr web::ascii::ByteSet kSigns{"<&"};
  return kSigns.find(value) < value.size() &&
         RE2::PartialMatch({value.data(), value.size()}, kMarkup);
}

}  // namespace

std::string readable_data(std::string_view values) {
  const auto plain = without_base64_files(values);
  std::string lines;
  lines.reserve(plain.size() + 1);
  for (const auto value : split(plain, '\n')) {
    if (holds_html(value)) {
      const auto words = words_of_page(value, Detail::data);
      lines.append(words.title + '\n' + words.text + '\n' + words.data);
    } else {
      lines += value;
    }
    lines += '\n';
  }
  return to_nfc(collapsed_lines(lines));  // That also makes a space of any kEndOfReading.
}

}  // namespace sitekeep::content
