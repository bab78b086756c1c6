#pragma once

#include <array>

#include "report/view/resolver.hpp"
#include "report/view/url_index.hpp"
#include "report/view/view_paths.hpp"

namespace sitekeep::report {

/// Leads to the files of a bag, where view_paths.hpp puts them.
class BagResolver : public Resolver {
 public:
  using Entry = storage::ManifestEntry;
  using Reader = std::function<std::string(const Entry&)>;

  /// `entries` must outlive this object. `read` gives a stored entry's bytes. Any `rest` answers
  /// for the URLs that `entries` lack.
  BagResolver(const std::vector<Entry>& entries, Reader read, std::string_view language,
              const BagResolver* rest = nullptr);

  [[nodiscard]] const Entry* listed(std::string_view url) const override;
  [[nodiscard]] const Entry* variant(std::string_view url, std::string_view name) const override;
  [[nodiscard]] std::string read(const Entry& entry) const override { return read_(entry); }
  [[nodiscard]] std::string copy_url(const Entry& entry, std::string_view extension) const override;
  [[nodiscard]] std::string original_url(const Entry& entry) const override;
  [[nodiscard]] FilmCopy joined_film(const Entry& playlist) const override;
  [[nodiscard]] std::string style_url() const override { return "banner.css"; }
  [[nodiscard]] std::string own_links(const Entry& entry) const override;
  [[nodiscard]] std::string whereabouts(const Entry& entry) const override;
  [[nodiscard]] std::string capture_time() const override;
  [[nodiscard]] const LastVersion* last_version(std::string_view url) const override;
  [[nodiscard]] bool has_date_sheet(const Entry& entry) const override;

  // Set these before any copy is made.
  bool with_date_sheets = false;  ///< Whether the bag gets what make_date_sheets() gives.
  /// Why a film has no joined copy in the bag, by its URL.
  std::map<std::string, std::string> unjoined_films;
  std::string captured_at;
  std::map<std::string, LastVersion, std::less<>> last_versions;  ///< By URL.

 private:
  const std::vector<Entry>& entries_;
  Reader read_;
  const BagResolver* rest_;
  UrlIndex by_url_{entries_};
  bool has_variants_ = false;
  std::vector<std::array<char, kViewNameDigits>>
      names_;  ///< Each would cost a digest for each link.
};

}  // namespace sitekeep::report
