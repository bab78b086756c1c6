#include "common/web/links/file_names.hpp"

#include <re2/re2.h>

#include <array>

#include "common/web/text/ascii.hpp"

namespace sitekeep::web {

FileKind file_kind(std::string_view name) {
  static constexpr auto kEndings = std::to_array<std::pair<FileKind, std::string_view>>({
      {FileKind::document,
       "pdf doc docx docm xls xlsx xlsm ppt pptx pps ppsx odt ods odp odg rtf hwp hwpx epub mobi "
       "ps eps eml msg dwg xps zip"},
      {FileKind::text, "txt csv tsv ics vcf"},
      {FileKind::markup, "md tex xml json"},
      {FileKind::picture, "png jpg jpeg gif svg webp avif tif tiff bmp"},
      {FileKind::recording, "mp3 mp4 m4a m4v ogg ogv webm wav flac mov avi"},
      {FileKind::archive, "gz tgz bz2 xz zst 7z rar tar"},
      {FileKind::code, "css js mjs woff woff2 ttf otf ico"},
  });
  const auto dot = name.rfind('.');
  if (dot == std::string_view::npos || name.size() - dot > 6) return FileKind::unknown;
  const auto ending = ascii::lowered(name.substr(dot + 1));
  if (ending == "html") return FileKind::unknown;  // Spares most links the lists.
  for (const auto& [kind, endings] : kEndings) {
    if (!ending.empty() && ascii::has_word(endings, ending)) return kind;
  }
  return FileKind::unknown;
}

std::string file_named_by(std::string_view link_text) {
  // A name may be followed by its size, its count of downloads, or an invitation.
  static const RE2 kName{
      R"((?is)\s*(\S.*?\.[a-z0-9]{2,4}))"
      R"((?:[\s\x{a0}]*(?:[(\[][^()\[\]]*[)\]]|download|다운로드|내려받기|다운)|[\s\x{a0}]+[\d.,]+ ?[kmg]?i?b?)*\s*)"};
  static const RE2 kType{
      R"((?i)[(\[](pdf|docx?|xlsx?|pptx?|hwpx?|zip)\b[^a-z()\[\]]*(?:[kmg]i?b)?[)\]]\s*$)"};
  const re2::StringPiece text{link_text.data(), link_text.size()};
  std::string found;
  // Without a group to fill, a match is many times quicker.
  if (RE2::FullMatch(text, kName) && RE2::FullMatch(text, kName, &found)) {
    const auto kind = file_kind(found);
    if (kind != FileKind::unknown && kind != FileKind::markup && kind != FileKind::code)
      return found;
  }
  return RE2::PartialMatch(text, kType, &found) ? "." + ascii::lowered(found) : "";
}

bool is_page_address(std::string_view address) {
  const auto fragment = address.substr(ascii::find(address, '#'));
  if (!fragment.empty() && !fragment.starts_with("#page=")) return true;
  return address.find('?') == std::string_view::npos &&
         (ascii::ends_with(address, ".html") || ascii::ends_with(address, ".htm"));
}

}  // namespace sitekeep::web
