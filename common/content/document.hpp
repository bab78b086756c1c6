#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/ignore_rules.hpp"
#include "common/content/page_parser.hpp"
#include "common/web/mime/media_type.hpp"

namespace sitekeep::content {

/// A larger file is not read.
inline constexpr std::uint64_t kMaxDocumentBytes = 32'000'000;

/// Two of the reasons in Document::unread.
inline constexpr std::string_view kBinaryFile = "it is a binary file";
inline constexpr std::string_view kNoPdfReader = "pdftotext (poppler-utils) is not installed";

/// What a file says. Its text is UTF-8 in NFC, and each line of it ends in "\n".
struct Document {
  std::string title;
  /// Of a page: a line for each block, with white space collapsed, and without scripts, styles and
  /// templates. Of a text file: its lines, without white space at their ends.
  std::string text;
  std::vector<std::string> links;  ///< Absolute, in order. Frames, media and forms too.
  std::vector<std::string> images;
  /// Why the file could not be read, as a phrase; otherwise empty.
  std::string unread;
  /// Why `text` lacks a part of what the file says, as a phrase; otherwise empty.
  std::string partly_unread;
};

[[nodiscard]] bool is_text_type(std::string_view media_type);

/// The title and the words alone, as a search wants them; of SVG too. Takes linear time, except for
/// what documents/document_file.hpp reads.
[[nodiscard]] Document read_words(const web::MediaType& type, std::string_view bytes);

/// Reads documents in full, as a comparison wants them: with their addresses, with marks for what
/// gives words another sense, and without what the ignore rules name. Any thread may call.
class DocumentReader {
 public:
  enum class Parser {
    tree,    ///< Gumbo, in a child process. A page on which that fails is `unread`.
    tokens,  ///< It never fails, but knows no selectors.
  };

  /// Throws std::invalid_argument for a bad rule.
  explicit DocumentReader(const IgnoreRules& rules);

  /// JSON and XML come in one spelling. A style sheet's addresses go to `images`, and stay in the
  /// text without their queries.
  [[nodiscard]] Document read(const std::string& url, const web::MediaType& type,
                              std::string_view bytes, Parser parser = Parser::tree);

 private:
  std::optional<Outline> outline_of_tree(std::string_view html);

  std::vector<std::string> selectors_;
  IgnorePatterns patterns_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<PageParser>> idle_parsers_;
};

}  // namespace sitekeep::content
