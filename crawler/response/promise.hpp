#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/links/link.hpp"
#include "common/web/mime/media_type.hpp"

namespace sitekeep::crawl {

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
