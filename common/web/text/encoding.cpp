#include "common/web/text/encoding.hpp"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include <array>
#include <memory>
#include <stdexcept>

#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/utf8.hpp"

namespace sitekeep::web {
namespace {

/// Bytes A0 to FF of ISO-8859-16.
constexpr std::u32string_view kLatin10 =
    U"\u00A0ĄąŁ€„Š§š©Ș«Ź\u00ADźŻ°±ČłŽ”¶·žčș»ŒœŸżÀÁÂĂÄĆÆÇÈÉÊËÌÍÎÏ"
    U"ĐŃÒÓÔŐÖŚŰÙÚÛÜĘȚßàáâăäćæçèéêëìíîïđńòóôőöśűùúûüęțÿ";

/// The characters of bytes 80 to FF for the two charsets that ICU lacks; else empty.
std::u32string upper_half(std::string_view charset) {
  std::u32string half;
  if (charset == "x-user-defined") {
    for (char32_t c = 0xF780; c <= 0xF7FF; ++c) half += c;
  } else if (charset == "ISO-8859-16") {
    for (char32_t c = 0x80; c < 0xA0; ++c) half += c;
    half += kLatin10;
  }
  return half;
}

struct CloseConverter {
  void operator()(UConverter* converter) const noexcept { ucnv_close(converter); }
};
using Converter = std::unique_ptr<UConverter, CloseConverter>;

void check_icu(UErrorCode status, std::string_view charset) {
  if (U_SUCCESS(status)) return;
  throw std::runtime_error{"ICU cannot convert " + std::string{charset} + ": " +
                           u_errorName(status)};
}

Converter open_converter(std::string_view name) {
  UErrorCode status = U_ZERO_ERROR;
  Converter converter{ucnv_open(std::string{name}.c_str(), &status)};
  check_icu(status, name);
  return converter;
}

/// Under these names ICU means a smaller charset than the web does.
std::string_view icu_name(std::string_view charset, bool decoding) {
  if (charset == "EUC-KR") return "windows-949";
  if (charset == "ISO-8859-8-I") return "ISO-8859-8";
  if (decoding && charset == "GBK") return "gb18030";
  if (decoding && charset == "Big5") return "Big5-HKSCS";
  return charset;
}

/// Writes U+FFFD, and keeps an ASCII byte that ended a bad pair: it may be a quote or a bracket.
void replace_bad_bytes(const void* context, UConverterToUnicodeArgs* args, const char* bytes,
                       int32_t length, UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  const std::string_view charset = *static_cast<const std::string_view*>(context);
  std::array<UChar, 2> units{kReplacementCharacter, 0};
  int32_t count = 1;
  if (length == 1 && bytes[0] == '\x80' && ascii::starts_with(charset, "gb")) units[0] = u'€';
  if (length == 2 && !charset.starts_with("UTF-16") && !ascii::is_ascii(bytes[0]) &&
      ascii::is_ascii(bytes[1])) {
    units[count++] = static_cast<unsigned char>(bytes[1]);
  }
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(args, units.data(), count, 0, status);
}

struct NumberEscape {
  std::string_view before;
  std::string_view after;

  [[nodiscard]] std::string of(char32_t code_point) const {
    return std::string{before} + std::to_string(code_point) + std::string{after};
  }
};

void escape_missing_character(const void* context, UConverterFromUnicodeArgs* args, const UChar*,
                              int32_t, UChar32 code_point, UConverterCallbackReason reason,
                              UErrorCode* status) noexcept {
  if (reason > UCNV_IRREGULAR) return;
  const std::string escape = static_cast<const NumberEscape*>(context)->of(code_point);
  const std::u16string units{escape.begin(), escape.end()};
  const UChar* begin = units.data();
  *status = U_ZERO_ERROR;
  ucnv_cbFromUWriteUChars(args, &begin, begin + units.size(), 0, status);
}

std::string convert(std::string_view input, UConverter* from, UConverter* to) {
  std::string out;
  std::array<char, 16384> block;
  std::array<UChar, 1024> pivot;
  UChar* pivot_source = pivot.data();
  UChar* pivot_target = pivot.data();
  while (!input.empty()) {
    const std::string_view part = input.substr(0, std::size_t{1} << 24U);  // ICU counts in int32.
    input.remove_prefix(part.size());
    const char* source = part.data();
    UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
    while (status == U_BUFFER_OVERFLOW_ERROR) {
      status = U_ZERO_ERROR;
      char* target = block.data();
      ucnv_convertEx(to, from, &target, block.data() + block.size(), &source,
                     part.data() + part.size(), pivot.data(), &pivot_source, &pivot_target,
                     pivot.data() + pivot.size(), 0, static_cast<UBool>(input.empty()), &status);
      out.append(block.data(), target);
    }
    check_icu(status, "text");
  }
  return out;
}

std::string decode_by_table(std::string_view bytes, std::u32string_view half) {
  std::string out;
  for (const char c : bytes) {
    if (ascii::is_ascii(c)) {
      out += c;
    } else {
      append_code_point(out, half[static_cast<unsigned char>(c) - 0x80U]);
    }
  }
  return out;
}

std::string encode_by_table(std::string_view text, std::u32string_view half,
                            const NumberEscape& escape) {
  std::string out;
  for (std::size_t position = 0; position < text.size();) {
    const char32_t code_point = read_code_point(text, position);
    if (code_point < 0x80) {
      out += static_cast<char>(code_point);
    } else if (const std::size_t index = half.find(code_point); index < half.size()) {
      out += static_cast<char>(0x80 + index);
    } else {
      out += escape.of(code_point);
    }
  }
  return out;
}

}  // namespace

std::string decode_text(std::string_view bytes, std::string_view charset) {
  charset = charset_for_label(charset).value_or(kUtf8);
  if (const auto marked = charset_from_bom(bytes)) {
    charset = *marked;
    bytes.remove_prefix(charset == kUtf8 ? 3 : 2);
  }
  if (charset == kUtf8) return valid_utf8(bytes);
  if (charset == "replacement") return bytes.empty() ? "" : "\uFFFD";
  if (const auto half = upper_half(charset); !half.empty()) return decode_by_table(bytes, half);

  const Converter from = open_converter(icu_name(charset, true));
  UErrorCode status = U_ZERO_ERROR;
  ucnv_setToUCallBack(from.get(), replace_bad_bytes, &charset, nullptr, nullptr, &status);
  return convert(bytes, from.get(), open_converter(kUtf8).get());
}

std::string decode_if_marked(std::string_view bytes) {
  return charset_from_bom(bytes) ? decode_text(bytes, kUtf8) : std::string{bytes};
}

std::string encode_text(std::string_view text, std::string_view charset, std::string_view before,
                        std::string_view after) {
  charset = output_charset(charset);
  if (charset == kUtf8 || ascii::all_ascii(text)) return valid_utf8(text);
  const NumberEscape escape{before, after};
  if (const auto half = upper_half(charset); !half.empty()) {
    return encode_by_table(text, half, escape);
  }
  const Converter to = open_converter(icu_name(charset, false));
  UErrorCode status = U_ZERO_ERROR;
  ucnv_setFromUCallBack(to.get(), escape_missing_character, &escape, nullptr, nullptr, &status);
  return convert(text, open_converter(kUtf8).get(), to.get());
}

}  // namespace sitekeep::web
