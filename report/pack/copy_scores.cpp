#include "report/pack/copy_scores.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/scratch_folder.hpp"
#include "crawler/browser/browser_user.hpp"
#include "crawler/browser/page_printer.hpp"
#include "report/changes/pixel_diff.hpp"
#include "report/contents/layout.hpp"
#include "report/pack/exhibit/exhibit_files.hpp"
#include "report/view/bag_resolver.hpp"
#include "report/view/linker.hpp"
#include "report/view/viewing_copies.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {

std::vector<CopyScore> score_copies(const storage::Snapshot& snapshot,
                                    const storage::CaptureInfo& capture,
                                    const std::vector<std::string>& urls,
                                    const std::filesystem::path& browser,
                                    const Progress& progress) {
  std::vector<std::string> pages;
  snapshot.each_entry(capture, [&](const storage::ManifestEntry& entry) {
    if (entry.variant == storage::kScreenshotVariant && entry.state == storage::State::stored &&
        (urls.empty() || std::ranges::count(urls, entry.url) > 0))
      pages.push_back(entry.url);
  });
  if (pages.empty()) return {};
  const auto entries = lines_with_assets(snapshot, capture, pages);
  const BagResolver site{entries, [&](const auto& entry) { return read_content(snapshot, entry); },
                         "en"};
  const ScratchFolder folder{browser::temporary_folder()};
  const auto write = [&](std::string_view path, std::string_view bytes) {
    make_folders((folder.path() / path).parent_path());
    File::create(folder.path() / path).write(bytes);
  };
  write(kBannerStyle, banner_style());
  progress.begin("Making the viewing copies");
  for (const auto& entry : entries) {
    progress.advance();
    if (entry.state != storage::State::stored || entry.size > kMaxViewedBytes ||
        (!entry.variant.empty() && entry.variant != storage::kDomVariant))
      continue;
    const auto bytes = site.read(entry);
    write(payload_path(entry.path), bytes);
    make_viewing_copies(site, entry, bytes, {}, write);
  }

  browser::PagePrinter printer{browser, browser::Sandbox::if_possible, folder.path()};
  std::vector<CopyScore> scores;
  for (const auto& url : pages) {
    progress.begin(fmt::format("Scoring page {} of {}", scores.size() + 1, pages.size()));
    auto& score = scores.emplace_back(CopyScore{url});
    const auto* dom = site.variant(url, storage::kDomVariant);
    if (dom == nullptr || dom->size > kMaxViewedBytes) continue;
    const auto pixels =
        diff_pixels("image/png", site.read(*site.variant(url, storage::kScreenshotVariant)),
                    printer.screenshot(folder.path() / opening_path(*dom)));
    if (pixels) score.percent = static_cast<int>(100 * pixels->likeness);
  }
  std::ranges::stable_sort(scores, {}, &CopyScore::percent);
  return scores;
}

}  // namespace sitekeep::report
