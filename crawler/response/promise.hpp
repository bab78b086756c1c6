#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/links/link.hpp"
#include "common/web/mime/media_type.hpp"

namespace sitekeep::crawl {

// A link promises a file in any of these ways:
// - By its address, as /fees.pdf or /download.php?no=7.
// - By a `download` or a `type` attribute, or by its text, as "Fees (PDF, 12 kB)".
// - By its element, which is a picture, a script, a style sheet, video or sound.
// - By the archive, if the address gave a file before. --refetch sets this promise aside.
//
// These pages do not break the promise:
// - One that leads to the file, as a wiki's description page does, if the capture holds the file or
//   lists why it does not.
// - One that names a text file, as a code browser does, or that is a rendering of Markdown.
// - A ticket or a commit whose subject ends in a file's name.
// - The target of a permanent redirect.

/// A body, with what it takes to read it.
struct ReadPage {
  web::Url url;
  web::MediaType type;
  std::string bytes;
};

/// That a link leads to a file, and to no page.
struct Promise {
  enum class Kind {
    hint,  ///< Only a page that plainly refuses breaks it.
    text,  ///< A page that names the file may be showing it.
    file,
    part,  ///< A picture, a script or a style sheet, for which nothing else will do.
  };
  Kind kind = Kind::file;
  std::string name;  ///< The file's, or only its ending, or empty.
  bool is_by_text = false;
};

[[nodiscard]] std::optional<Promise> promise_of_address(const web::Url& url, bool is_asset);

/// What a page's links to `url` promise by their attributes, their text or their element.
[[nodiscard]] std::optional<Promise> promise_in_page(const ReadPage& page, const web::Url& url);

enum class Answer {
  honest,     ///< It is the file after all, or the page that the link meant.
  describes,  ///< It names the file, and may lead to it.
  other,      ///< It may lead to the file.
  refuses,
};

/// Judges what came, labelled as a page, for a promise.
[[nodiscard]] Answer judge_answer(const Promise& promise, const ReadPage& answer);

/// Whether an address or an offered file name holds the promised name.
[[nodiscard]] bool holds_name(std::string_view text, const Promise& promise);

/// Those of a page's `links` that may be the promised file. `around` are the links of the page that
/// made the promise, among which are those that every page of the site has.
[[nodiscard]] std::vector<web::Link> ways_to_file(const Promise& promise, const web::Url& page,
                                                  const std::vector<web::Link>& links,
                                                  const std::vector<web::Link>& around);

}  // namespace sitekeep::crawl
