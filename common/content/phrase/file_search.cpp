#include "common/content/phrase/file_search.hpp"

#include <algorithm>
#include <utility>

#include "common/base/base64.hpp"
#include "common/base/text.hpp"
#include "common/content/documents/document_file.hpp"
#include "common/content/phrase/containers.hpp"
#include "common/content/phrase/readings.hpp"
#include "common/content/phrase/searched_text.hpp"
#include "common/web/mime/signatures.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/encoding.hpp"
#include "common/web/text/utf8.hpp"

namespace sitekeep::content {
namespace {

constexpr std::string_view kUnknownFormat =
    "its format is unknown, so only its plain strings are read";

/// With a control character for each byte that is not UTF-8.
std::string plain_strings(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  for (std::size_t at = 0; at < bytes.size();) {
    const auto begin = at;
    if (web::ascii::is_ascii(bytes[at])) {
      text += bytes[at++];
    } else if (web::read_code_point(bytes, at) == web::kReplacementCharacter) {
      text += '\1';
    } else {
      text += bytes.substr(begin, at - begin);
    }
  }
  return text;
}

bool is_media(const web::MediaType& type, std::string_view bytes) {
  const auto head = bytes.substr(0, web::kSniffBytes);
  return type.essence.starts_with("image/") || type.essence.starts_with("audio/") ||
         type.essence.starts_with("video/") || type.essence.find("font") != std::string::npos ||
         !web::match_image(head).empty() || !web::match_font(head).empty() ||
         !web::match_audio_or_video(head).empty();
}

/// A PDF that was edited in place still holds what it said before.
bool has_earlier_revisions(std::string_view pdf) {
  std::size_t ends = 0;
  for (auto at = pdf.find("%%EOF"); at != std::string_view::npos; at = pdf.find("%%EOF", at + 1))
    ++ends;
  return ends > (pdf.substr(0, 1024).find("/Linearized") == std::string_view::npos ? 1U : 2U);
}

/// The same text may be read in several ways, so a spelling counts as often as any one gives it.
void keep_most(FileFindings::Spellings& into, FileFindings::Spellings from) {
  for (auto& [words, spelling] : from) {
    if (auto& known = into[words]; known.count < spelling.count) known = std::move(spelling);
  }
}

class FileSearch {
 public:
  explicit FileSearch(const Phrase& phrase) : phrase_{phrase} {}

  void search(std::string_view content_type, std::string_view bytes) {
    constexpr int kDeepest = 6;
    constexpr std::size_t kMostBytesInAll = 8 * kLargestUnpacked;
    if (bytes.empty()) return;
    if (depth_ == kDeepest) {
      miss("it holds packed files, such as ZIP files, that are nested too deeply");
      return;
    }
    bytes_in_all_ += bytes.size();
    if (bytes_in_all_ > kMostBytesInAll) throw Exhausted{};
    ++depth_;
    const auto type = web::compute_media_type(content_type, bytes.substr(0, web::kSniffBytes));
    if (const auto container = container_of(bytes); container != Container::none) {
      search_container(container, bytes);
    } else if (reads_as_text(type, bytes)) {
      search_text(type, bytes);
    } else if (is_media(type, bytes)) {
      search_binary(bytes);
      if (bytes.starts_with("\x89PNG")) search_binary(compressed_png_texts(bytes));
      miss(is_inside_ ? kHoldsMedia : kIsMedia);
    } else if (is_pdf(bytes)) {
      search_pdf(bytes);
    } else {
      search_binary(bytes);
      miss(search_document(bytes) ? "only its text and its plain strings are read"
                                  : kUnknownFormat);
    }
    --depth_;
  }

  /// A small file can unpack to any size, so the whole search is given up at some point.
  struct Exhausted : std::exception {};

  FileFindings findings;

 private:
  void miss(std::string_view why) {
    if (!why.empty()) findings.unsearched.emplace(why);
  }

  void read(std::string_view text, std::string_view charset = {}, bool is_trusted = true) {
    FileFindings own;
    for (auto& match : phrase_.find_in(text, charset)) {
      if (!is_trusted && !match.is_certain) continue;
      match.is_certain &= is_trusted;
      own.add(match, member_);
    }
    keep_most(findings.matches, std::move(own.matches));
    keep_most(findings.doubts, std::move(own.doubts));
  }

  Document read_as_a_search(const web::MediaType& type, std::string_view bytes) {
    auto document = read_for_search(type, bytes);
    for (const auto reading : split(document.text, kEndOfReading)) read(reading);
    read(document.data);
    return document;
  }

  void search_inner(std::string_view name, std::string_view content_type, std::string_view bytes) {
    const auto outer = member_;
    const bool was_inside = std::exchange(is_inside_, true);
    if (!name.empty()) member_ += (member_.empty() ? "" : "/") + valid_utf8(name);
    search(content_type, bytes);
    member_ = outer;
    is_inside_ = was_inside;
  }

  void search_text(const web::MediaType& type, std::string_view bytes) {
    const auto charsets = charsets_to_read(phrase_, type, bytes);
    const auto named = web::charset_for_label(type.charset).value_or(charsets.front());
    for (const auto charset : charsets) {
      const auto text = web::decode_text(bytes, charset);
      read(text, charset == web::kUtf8 ? named : charset);
      if (charset != charsets.front()) continue;
      for (const auto& [begin, end] : base64_files_in(text))
        search_inner("a data: URL", "", from_base64(text.substr(begin, end - begin)));
    }
    // Words can stand in a row for a search though a script or a JSON key lies between them.
    if (findings.matches.empty() &&
        (web::is_html(type.essence) || web::is_json(type.essence) || web::is_xml(type.essence)))
      read_as_a_search(type, bytes);
  }

  void search_binary(std::string_view bytes) {
    const bool is_trusted = !phrase_.occurs_by_chance();
    read(plain_strings(bytes), {}, is_trusted);
    for (const auto& [charset, start] : phrase_.charsets_in(bytes)) {
      if (charset != web::kUtf8)
        read(replace_all(web::decode_text(bytes.substr(start), charset), "\uFFFD", "\1"), {},
             is_trusted);
    }
  }

  /// Returns whether the bytes are a document that has text.
  bool search_document(std::string_view bytes) {
    const auto document = read_as_a_search({"application/octet-stream"}, bytes);
    if (document.unread != kBinaryFile) miss(document.unread);
    miss(document.partly_unread);
    return document.unread.empty();
  }

  void search_container(Container container, std::string_view bytes) {
    bool is_document = false;
    const auto fault = unpack(container, bytes, [&](const ContainedFile& file) {
      is_document |= file.name == "[Content_Types].xml" ||
                     (file.name == "mimetype" && file.bytes.find("epub") == std::string::npos);
      if (file.is_about_files) {
        search_binary(file.bytes);
      } else {
        search_inner(file.name, file.content_type, file.bytes);
      }
    });
    miss(fault);
    if (!fault.empty()) search_binary(bytes);
    // A document's own reader puts its words together best.
    if (is_document) {
      search_document(bytes);
    } else if (findings.matches.empty() && starts_as_document_file(bytes)) {
      read_as_a_search({"application/octet-stream"}, bytes);  // Its reader may know better.
    }
  }

  void search_pdf(std::string_view bytes) {
    search_document(bytes);
    const auto objects = objects_of_pdf(bytes);
    const bool was_edited = has_earlier_revisions(bytes);
    if (!objects || was_edited) search_binary(bytes);
    if (was_edited) miss("it is a PDF that still holds earlier revisions of itself");
    if (!objects) {
      miss("its properties, comments and attachments could not be read");
      return;
    }
    read(valid_utf8(objects->strings));
    for (const auto& file : objects->files) search_inner("", "", file);
    if (objects->has_pictures) miss(kHoldsMedia);
  }

  const Phrase& phrase_;
  std::string member_;
  bool is_inside_ = false;
  int depth_ = 0;
  std::size_t bytes_in_all_ = 0;
};

}  // namespace

void FileFindings::add(const PhraseMatch& match, const std::string& member) {
  auto& spelling = (match.is_certain ? matches : doubts)[match.words + match.ending];
  if (spelling.count++ == 0) spelling = {match, member, 1};
}

FileFindings search_file(const Phrase& phrase, std::string_view content_type,
                         std::string_view bytes) {
  FileSearch search{phrase};
  try {
    search.search(content_type, bytes);
  } catch (const FileSearch::Exhausted&) {
    search.findings.unsearched.emplace(kTooLarge);
  }
  return std::move(search.findings);
}

}  // namespace sitekeep::content
