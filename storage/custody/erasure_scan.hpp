#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "common/content/phrase/file_search.hpp"
#include "storage/custody/erasure_request.hpp"
#include "storage/writer/filler.hpp"

namespace sitekeep::storage {

// What a search for words reads, and what becomes of a file that holds them:
// - Text is read whole, with its headers and the files in its data: URLs. A redacted copy stays.
// - A PDF is read by lines and by columns, with its properties, comments, form fields and
//   attachments. An office file is read with every file inside it, and HWP 5 by its text and plain
//   strings. A redacted copy of the text stays, as a .txt file.
// - ZIP, EPUB, gzip, zstd and tar are read file by file, and destroyed whole.
// - Of pictures, sounds, films and fonts only the plain metadata is read, and of any other file the
//   plain strings. They are destroyed.
//
// In binary data, fewer than six letters, or three Chinese or Korean characters, may occur by
// chance. Such a match is only a doubt. A Korean name may be followed by the usual titles and
// particles.

/// What a search for words has met in many files.
struct WordFindings {
  /// The `member` of each says where it stands: a URL or a path, and a file inside that.
  content::FileFindings::Spellings matches;
  /// The same for letters that may belong to other words. They stay.
  content::FileFindings::Spellings doubts;
  /// By URL or path: why a file that stays could not be searched whole.
  std::map<std::string, std::set<std::string>> unsearched;

  /// Takes the matches of a file that has some, since it will not stay. Otherwise takes the rest.
  void add(const std::string& where, const content::FileFindings& file);
  void add(const WordFindings& other);
};

struct FoundRecord {
  Extent extent;
  std::string url;     ///< Empty for a record about the WARC itself.
  std::string sha256;  ///< Of its body, if it has one.
  /// Of the request of a POST: where its answer lies. Neither is of use alone.
  std::optional<std::uint64_t> answer;
};

struct WarcFindings {
  std::vector<FoundRecord> records;  ///< Those that are to go.
  WordFindings words;
  std::optional<std::uint64_t> broken_at;  ///< The offset from which nothing could be read.
};

/// Reads every record of a WARC that sitekeep wrote. Throws DamageError, unless `may_be_cut`.
[[nodiscard]] WarcFindings scan_warc(const std::filesystem::path& path, bool may_be_cut,
                                     const ErasureRequest& request, const Progress& progress);

/// A record's body without its Content-Encoding, as far as that can be unpacked and held.
struct DecodedBody {
  std::string bytes;
  std::string fault;  ///< Why that is not all of it, as a phrase.
};

[[nodiscard]] DecodedBody decoded_body(const File& warc, std::uint64_t offset);

}  // namespace sitekeep::storage
