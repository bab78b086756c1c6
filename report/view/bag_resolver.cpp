#include "report/view/bag_resolver.hpp"

#include <algorithm>

#include "report/html/escaping.hpp"
#include "report/html/fields.hpp"
#include "report/view/copy_dates.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {

BagResolver::BagResolver(const std::vector<Entry>& entries, Reader read, std::string_view language,
                         const BagResolver* rest)
    : Resolver{Words{language}}, entries_{entries}, read_{std::move(read)}, rest_{rest} {
  names_.reserve(entries.size());
  for (const auto& entry : entries) {
    view_path(entry).copy(names_.emplace_back().data(), kViewNameDigits, kViewFolder.size());
    has_variants_ |= !entry.variant.empty();
  }
}

const BagResolver::Entry* BagResolver::listed(std::string_view url) const {
  const auto* own = by_url_.find(url);
  return own != nullptr || rest_ == nullptr ? own : rest_->listed(url);
}

const BagResolver::Entry* BagResolver::variant(std::string_view url, std::string_view name) const {
  if (rest_ != nullptr && name == storage::kFilmVariant && by_url_.find(url) == nullptr)
    return rest_->variant(url, name);
  return has_variants_ || name.empty() ? storage::find_stored(entries_, url, name) : nullptr;
}

std::string BagResolver::copy_url(const Entry& entry, std::string_view extension) const {
  const bool is_own = !std::less{}(&entry, entries_.data()) &&
                      std::less{}(&entry, entries_.data() + entries_.size());
  if (rest_ != nullptr && !is_own) return rest_->copy_url(entry, extension);
  std::string url(kViewNameDigits + 1 + extension.size(), '.');
  std::ranges::copy(names_.at(&entry - entries_.data()), url.begin());
  extension.copy(&url[kViewNameDigits + 1], extension.size());
  return url;
}

std::string BagResolver::original_url(const Entry& entry) const {
  return "../" + url_text(entry.path);
}

FilmCopy BagResolver::joined_film(const Entry& playlist) const {
  if (rest_ != nullptr) return rest_->joined_film(playlist);
  const auto unjoined = unjoined_films.find(playlist.url);
  if (unjoined != unjoined_films.end()) return {.why_not = unjoined->second};
  return {copy_url(playlist, kFilmExtension)};
}

std::string BagResolver::capture_time() const {
  return rest_ == nullptr ? captured_at : rest_->captured_at;
}

const LastVersion* BagResolver::last_version(std::string_view url) const {
  const auto& known = rest_ == nullptr ? last_versions : rest_->last_versions;
  const auto found = known.find(url);
  return found == known.end() ? nullptr : &found->second;
}

bool BagResolver::has_date_sheet(const Entry& entry) const {
  return with_date_sheets && is_dated_each_night(entry);
}

std::string BagResolver::own_links(const Entry& /*entry*/) const {
  return top_link("../../index.html", words().say("view_report"));
}

std::string BagResolver::whereabouts(const Entry& entry) const {
  static const HtmlTemplate kPath{"{{label}} <code>data/{{path}}</code>"};
  return kPath({{"label", words().say("view_original")}, {"path", entry.path}});
}

}  // namespace sitekeep::report
