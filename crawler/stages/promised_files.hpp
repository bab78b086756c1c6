#pragma once

#include <optional>

#include "crawler/response/promise.hpp"
#include "crawler/stages/examiner.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

/// A page that has come where a link promised a file.
struct BrokenPromise {
  Promise promise;
  Answer answer = Answer::refuses;
  std::vector<web::Link> ways;  ///< Its links that may be the file.
};

/// Holds answers against what their links promised. It keeps no state, but reads the linking page
/// from the capture, so a resumed run judges as an unbroken one. For the writer's thread.
class PromisedFiles {
 public:
  /// The arguments must outlive the object.
  PromisedFiles(const Settings& settings, storage::OpenCapture& capture, const Examiner& examiner)
      : settings_{settings}, capture_{capture}, examiner_{examiner} {}

  /// Nothing if a page may well come from the item's address.
  [[nodiscard]] std::optional<Promise> promise_of(const storage::FrontierItem& item) const;

  /// Judges `answer`, a stored entry that came for the item itself or behind its redirects. Nothing
  /// if it is no page, or an honest one.
  [[nodiscard]] std::optional<BrokenPromise> check(const storage::FrontierItem& item,
                                                   const storage::ManifestEntry& answer) const;

  /// The row of the page whose link leads to the item, perhaps by redirects. For an item that
  /// nothing links to now, that of the page that did.
  [[nodiscard]] std::optional<storage::FrontierItem> linking_page(
      const storage::FrontierItem& item) const;

  /// A row's stored page: tonight's or, while it is pending, the last one.
  [[nodiscard]] std::optional<ReadPage> page_of(const storage::FrontierItem& row) const;
  [[nodiscard]] std::vector<web::Link> links_of(const ReadPage& page) const;

 private:
  [[nodiscard]] std::optional<ReadPage> read(const storage::ManifestEntry& entry) const;
  [[nodiscard]] std::optional<Promise> promise_of_link(const storage::FrontierItem& item,
                                                       const web::Url& url) const;

  const Settings& settings_;
  storage::OpenCapture& capture_;
  const Examiner& examiner_;
};

/// The phrase for a URL that gave a page in place of its file.
[[nodiscard]] std::string broken_promise_phrase(const Promise& promise, std::string_view title);

}  // namespace sitekeep::crawl
