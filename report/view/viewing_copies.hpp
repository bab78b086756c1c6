#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/document.hpp"
#include "report/view/resolver.hpp"
#include "report/view/token_stream.hpp"

namespace sitekeep::report {

/// Every copy takes the looks of its banner from this file.
inline constexpr std::string_view kBannerStyle = "data/view/banner.css";
[[nodiscard]] std::string_view banner_style();

/// The files that make_viewing_copies gives for the entry.
[[nodiscard]] std::vector<std::string> viewing_copy_paths(const storage::ManifestEntry& entry);

/// Whether make_viewing_copies needs the entry's bytes.
[[nodiscard]] bool is_viewed_from_bytes(const storage::ManifestEntry& entry);

using ViewSink = std::function<void(const std::string& path, std::string_view bytes)>;

/// Makes the files that show one of the site's entries from disk, without scripts or network. They
/// depend on nothing but the capture and the language. `bytes` are the entry's own, if
/// is_viewed_from_bytes; `document` is what a PDF or an office file says. Any `listener` is given
/// the tokens of a page. Any thread may call.
void make_viewing_copies(const Resolver& site, const storage::ManifestEntry& entry,
                         std::string_view bytes, const content::Document& document,
                         const ViewSink& sink, TokenListener* listener = nullptr);

}  // namespace sitekeep::report
