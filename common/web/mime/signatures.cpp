#include "common/web/mime/signatures.hpp"

#include <array>

#include "common/web/text/ascii.hpp"

namespace sitekeep::web {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view pattern;  ///< "_" stands for any byte.
  std::string_view essence;
};

std::string_view match_signature(std::string_view bytes, std::initializer_list<Signature> table) {
  for (const auto& [pattern, essence] : table) {
    if (std::ranges::equal(pattern, bytes.substr(0, pattern.size()),
                           [](char wanted, char c) { return wanted == '_' || wanted == c; })) {
      return essence;
    }
  }
  return {};
}

unsigned byte_at(std::string_view bytes, std::size_t index) {
  return static_cast<unsigned char>(ascii::at(bytes, index));
}

bool is_mp4(std::string_view bytes) {
  if (bytes.size() < 12 || !bytes.starts_with("\0\0"sv) || bytes.substr(4, 4) != "ftyp")
    return false;
  const std::size_t box_size = byte_at(bytes, 2) * 256 + byte_at(bytes, 3);
  if (box_size > bytes.size() || box_size % 4 != 0) return false;
  for (std::size_t brand = 8; brand < box_size; brand += 4) {
    if (brand != 12 && bytes.substr(brand, 3) == "mp4") return true;
  }
  return false;
}

bool is_webm(std::string_view bytes) {
  return bytes.starts_with("\x1A\x45\xDF\xA3") &&
         bytes.substr(0, 48).find("webm") != std::string_view::npos;
}

/// The length of the MPEG layer III frame that starts here, or 0.
std::size_t mp3_frame_length(std::string_view bytes) {
  constexpr std::array<unsigned, 16> kMpeg1Rates{0,   32,  40,  48,  56,  64,  80,  96,
                                                 112, 128, 160, 192, 224, 256, 320, 0};
  constexpr std::array<unsigned, 16> kMpeg2Rates{0,  8,  16, 24,  32,  40,  48,  56,
                                                 64, 80, 96, 112, 128, 144, 160, 0};
  constexpr std::array<unsigned, 4> kSampleRates{44100, 48000, 32000, 0};
  if (byte_at(bytes, 0) != 0xFF || (byte_at(bytes, 1) & 0xE6U) != 0xE2) return 0;
  const unsigned version = (byte_at(bytes, 1) >> 3U) & 3U;  // 3 is MPEG 1, 2 is 2, 0 is 2.5.
  const unsigned third = byte_at(bytes, 2);
  const unsigned kilobits = (version == 3 ? kMpeg1Rates : kMpeg2Rates)[third >> 4U];
  const unsigned sample_rate = kSampleRates[(third >> 2U) & 3U];
  if (kilobits == 0 || sample_rate == 0) return 0;
  return (version == 0 ? 288'000 : 144'000) * kilobits / sample_rate + ((third >> 1U) & 1U);
}

bool is_mp3_without_tag(std::string_view bytes) {
  const std::size_t length = mp3_frame_length(bytes);
  return length > 0 && length < bytes.size() && mp3_frame_length(bytes.substr(length)) > 0;
}

}  // namespace

std::string_view match_document(std::string_view bytes) {
  if (bytes.starts_with("PK\3\4")) return "application/zip";
  if (bytes.starts_with("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1")) return "application/x-ole-storage";
  // A download script often prints a byte order mark or some empty lines first.
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  bytes.remove_prefix(ascii::kSpace.skip(bytes));
  return match_signature(bytes, {{"%PDF-1._", "application/pdf"}, {"%PDF-2._", "application/pdf"}});
}

std::string_view match_scriptable(std::string_view bytes) {
  if (bytes.starts_with("%PDF-")) return "application/pdf";
  bytes.remove_prefix(ascii::kSpace.skip(bytes));
  for (const std::string_view tag :
       {"<!doctype html", "<html", "<head", "<script", "<iframe", "<h1", "<div", "<font", "<table",
        "<a", "<style", "<title", "<b", "<body", "<br", "<p", "<!--"}) {
    const char next = ascii::at(bytes, tag.size());
    if (ascii::starts_with(bytes, tag) && (next == ' ' || next == '>')) return "text/html";
  }
  return bytes.starts_with("<?xml") ? "text/xml" : "";
}

std::string_view match_image(std::string_view bytes) {
  return match_signature(bytes, {{"\0\0\1\0"sv, "image/x-icon"},
                                 {"\0\0\2\0"sv, "image/x-icon"},
                                 {"BM", "image/bmp"},
                                 {"GIF87a", "image/gif"},
                                 {"GIF89a", "image/gif"},
                                 {"RIFF____WEBPVP", "image/webp"},
                                 {"\x89PNG\r\n\x1A\n", "image/png"},
                                 {"\xFF\xD8\xFF", "image/jpeg"},
                                 {"\0\0\0_ftypavif"sv, "image/avif"}});
}

std::string_view match_audio_or_video(std::string_view bytes) {
  if (is_mp4(bytes)) return "video/mp4";
  if (is_webm(bytes)) return "video/webm";
  if (is_mp3_without_tag(bytes)) return "audio/mpeg";
  return match_signature(bytes, {{"FORM____AIFF", "audio/aiff"},
                                 {"ID3", "audio/mpeg"},
                                 {"OggS\0"sv, "application/ogg"},
                                 {"MThd\0\0\0\6"sv, "audio/midi"},
                                 {"RIFF____AVI ", "video/avi"},
                                 {"RIFF____WAVE", "audio/wave"}});
}

std::string_view match_font(std::string_view bytes) {
  return match_signature(
      bytes, {{"\0\1\0\0"sv, "font/ttf"},
              {"OTTO", "font/otf"},
              {"ttcf", "font/collection"},
              {"wOFF", "font/woff"},
              {"wOF2", "font/woff2"},
              {"__________________________________LP", "application/vnd.ms-fontobject"}});
}

std::string_view match_archive(std::string_view bytes) {
  return match_signature(bytes, {{"\x1F\x8B\x08", "application/x-gzip"},
                                 {"PK\3\4", "application/zip"},
                                 {"Rar!\x1A\x07", "application/x-rar-compressed"}});
}

bool has_binary_bytes(std::string_view bytes) {
  static constexpr auto kBinary =
      ascii::ByteSet{"\v"}.with_range(0, 8).with_range(0x0E, 0x1A).with_range(0x1C, 0x1F);
  return kBinary.find(bytes) < bytes.size();
}

}  // namespace sitekeep::web
