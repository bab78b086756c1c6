#pragma once

#include <string>
#include <unordered_map>

#include "common/net/redaction.hpp"
#include "storage/record/held_secret.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

/// Finishes the lines of a manifest where they touch on a secret, which only the whole crawl can
/// tell: addresses, what a line quotes, and the pictures of a page.
///
/// An address, a title or a message is shown with "[redacted]" in place of a secret. If two
/// addresses then look alike, one gets "-2" at its end. An error page or a redirect that holds a
/// secret is shown by its status alone, without its headers and body.
///
/// A page's screenshots and printed PDF are withheld if its HTML, its DOM, or a frame as it was
/// served holds the secret. A file of a reused cache that holds one, and was not adopted, is
/// withheld too.
class SecretLines {
 public:
  /// Reads the frontier. The arguments must outlive the object.
  SecretLines(storage::OpenCapture& capture, const net::Redactor& redactor);

  /// Takes each line, in the manifest's order, and warns of the first few that hold a secret.
  [[nodiscard]] storage::ManifestEntry finish(storage::ManifestEntry entry);
  [[nodiscard]] std::string hide(std::string_view text) const { return secrets_.hide(text); }

 private:
  [[nodiscard]] std::string hide_in_address(const std::string& url) const;
  void choose_shown_addresses();
  void clean_warnings();

  storage::OpenCapture& capture_;
  const net::Redactor& redactor_;
  content::SecretSearch secrets_ = redactor_.known_secrets();
  std::unordered_map<std::string, std::string> shown_urls_;
  storage::PagesWithSecrets pages_;
  std::size_t warned_ = 0;
};

}  // namespace sitekeep::crawl
