#pragma once

#include <string>

#include "common/web/mime/media_type.hpp"
#include "crawler/stages/pipeline.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

struct OpenedPage {
  web::Url url;  ///< After redirects.
  int status = 0;
  web::MediaType type;
  std::string body;  ///< Decoded; empty unless it is HTML.
};

/// Opens a page as a browser would, outside the frontier: for signing in, and for checking that
/// we still are. The exchanges go into the WARC, and into no manifest.
class PageOpener {
 public:
  /// The arguments must outlive the object.
  PageOpener(const Settings& settings, storage::OpenCapture& capture, Pipeline& pipeline,
             const net::Redactor& redactor)
      : settings_{settings}, capture_{capture}, pipeline_{pipeline}, redactor_{redactor} {}

  /// Follows redirects, and retries. A body is sent to no other origin than the request's.
  /// Throws SiteUnavailable or SiteRefused if no answer can be had.
  [[nodiscard]] OpenedPage open(net::Request request);

 private:
  [[nodiscard]] net::Exchange fetch_patiently(const net::Request& request);

  const Settings& settings_;
  storage::OpenCapture& capture_;
  Pipeline& pipeline_;
  const net::Redactor& redactor_;
};

}  // namespace sitekeep::crawl
