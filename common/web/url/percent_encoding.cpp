#include "common/web/url/percent_encoding.hpp"

#include "common/web/url/url.hpp"

namespace sitekeep::web {

void append_percent_encoded(std::string& out, std::string_view bytes, const ascii::ByteSet& set) {
  constexpr std::string_view kHex = "0123456789ABCDEF";
  for (std::size_t begin = 0; begin < bytes.size();) {
    const std::size_t end = set.find(bytes, begin);
    out.append(bytes.substr(begin, end - begin));
    if (end == bytes.size()) break;
    const auto byte = static_cast<unsigned char>(bytes[end]);
    out.append({'%', kHex[byte >> 4U], kHex[byte & 15U]});
    begin = end + 1;
  }
}

std::string percent_decode(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    const int high = text[i] == '%' ? ascii::hex_value(ascii::at(text, i + 1)) : -1;
    const int low = high < 0 ? -1 : ascii::hex_value(ascii::at(text, i + 2));
    if (low < 0) {
      out += text[i];
    } else {
      out += static_cast<char>(high * 16 + low);
      i += 2;
    }
  }
  return out;
}

}  // namespace sitekeep::web
