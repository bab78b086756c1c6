#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "common/content/phrase/phrase.hpp"

namespace sitekeep::content {

/// Two of the reasons in FileFindings::unsearched. Nearly every site has such files.
inline constexpr std::string_view kIsMedia =
    "it is a picture, a sound, a film or a font, of which only plain metadata is read";
inline constexpr std::string_view kHoldsMedia =
    "it holds a picture, a sound, a film or a font, of which only plain metadata is read";

struct FileFindings {
  struct Spelling {
    PhraseMatch first;
    std::string member;  ///< The file in a container that holds `first`.
    std::size_t count = 0;
  };
  using Spellings = std::map<std::string, Spelling>;  ///< By the words with their ending.

  Spellings matches;
  Spellings doubts;  ///< Matches that are not certain.
  /// Why parts of the file could not be searched, as phrases. If there is none, all of it was
  /// understood.
  std::set<std::string> unsearched;

  void add(const PhraseMatch& match, const std::string& member = {});
};

/// Looks for the words in a file of any kind: in text of any charset, in documents and their
/// properties, in nested containers, and in whatever text a binary file has. `content_type` is the
/// header's value, and may be empty. Any thread may call.
[[nodiscard]] FileFindings search_file(const Phrase& phrase, std::string_view content_type,
                                       std::string_view bytes);

struct RedactedFile {
  std::string bytes;
  bool is_extracted = false;  ///< It is the text of a document, as text/plain in UTF-8.
};

/// A copy in which search_file() finds no match. Nothing if the file is neither text nor a document
/// with text.
[[nodiscard]] std::optional<RedactedFile> redact_file(const Phrase& phrase,
                                                      std::string_view content_type,
                                                      std::string_view bytes);

}  // namespace sitekeep::content
