#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "crawler/web/url.hpp"
#include "report/view/url_index.hpp"
#include "report/view/view_paths.hpp"
#include "report/view/view_words.hpp"
#include "storage/manifest.hpp"

namespace sitekeep::report {

/// A harmless copy of an SVG file.
struct Drawing {
  std::string text;
  /// Of a sprite: the offset and length in `text` of each element with an id, and of each <style>.
  std::map<std::string, std::pair<std::size_t, std::size_t>, std::less<>> parts;
  std::vector<std::pair<std::size_t, std::size_t>> styles;
};

/// Where an address leads, after redirects.
struct LinkGoal {
  const storage::ManifestEntry* stored = nullptr;
  std::string fragment;  ///< With its "#", or empty.
  std::string why_not;   ///< A sentence, unless stored.
};

/// What the viewing copies of one capture know of each other. Any thread may call.
class CapturedSite {
 public:
  using Reader = std::function<std::string(const storage::ManifestEntry&)>;

  /// `entries` must outlive this object. `read` gives a stored entry's bytes.
  CapturedSite(const std::vector<storage::ManifestEntry>& entries, Reader read,
               std::string_view language);

  [[nodiscard]] const ViewWords& words() const { return words_; }
  [[nodiscard]] LinkGoal find(web::Url url) const;
  /// The stored variant of a URL, or null. A route's `url` has its fragment.
  [[nodiscard]] const storage::ManifestEntry* variant(std::string_view url,
                                                      std::string_view name) const;
  /// The name of the entry's viewing copy in its folder, without the extension.
  [[nodiscard]] std::string name(const storage::ManifestEntry& entry) const;
  [[nodiscard]] std::string read(const storage::ManifestEntry& entry) const { return read_(entry); }

  /// What `make` gave for this key, which is kept while there is room.
  [[nodiscard]] std::shared_ptr<const Drawing> drawing(const std::string& key,
                                                       const std::function<Drawing()>& make) const;

 private:
  [[nodiscard]] const storage::ManifestEntry* listed(const web::Url& url) const;

  const std::vector<storage::ManifestEntry>& entries_;
  Reader read_;
  const ViewWords& words_;
  UrlIndex by_url_{entries_};
  std::vector<std::array<char, kViewNameDigits>> names_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<std::string, std::shared_ptr<const Drawing>> drawings_;
  mutable std::size_t drawing_bytes_ = 0;
};

}  // namespace sitekeep::report
