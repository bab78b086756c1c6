#include "report/pack/copy_scores.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "common/base/error.hpp"
#include "common/base/scratch_folder.hpp"
#include "common/content/pictures/picture.hpp"
#include "crawler/browser/browser_user.hpp"
#include "crawler/browser/chromium_process.hpp"
#include "crawler/browser/devtools.hpp"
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
namespace {

/// A journey on a desktop sets its own window, which shows in the size of its screenshots.
web::Window window_of_screenshot(std::string_view url, std::string_view png, web::Device device) {
  auto window = web::window_of(device);
  if (device != web::Device::desktop || !storage::is_journey_page(url)) return window;
  if (const auto picture = content::read_picture("image/png", png)) {
    window.width = picture->width;
    window.height = std::min(window.height, picture->height);
  }
  return window;
}

}  // namespace

LivePages rendered_pages(const storage::Snapshot& snapshot, const storage::CaptureInfo& capture,
                         const std::vector<std::string>& urls) {
  LivePages pages;
  snapshot.each_entry(capture, [&](const storage::ManifestEntry& entry) {
    if (entry.variant == storage::kScreenshotVariant && entry.state == storage::State::stored &&
        (urls.empty() || std::ranges::count(urls, entry.url) > 0))
      pages.try_emplace(entry.url);
  });
  return pages;
}

std::vector<CopyScore> score_copies(const storage::Snapshot& snapshot,
                                    const storage::LinesOf& lines_of, const LivePages& pages,
                                    const browser::Options& browser, const Progress& progress) {
  if (pages.empty()) return {};
  const auto urls = std::views::keys(pages);
  const auto entries = lines_with_assets(snapshot, lines_of, {urls.begin(), urls.end()});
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
    if (entry.state != storage::State::stored || entry.size > kMaxViewedBytes || entry.film_part ||
        (!entry.variant.empty() && entry.variant != storage::kDomVariant))
      continue;
    const auto bytes = site.read(entry);
    write(payload_path(entry.path), bytes);
    make_viewing_copies(site, entry, bytes, {}, write);
  }

  browser::PagePrinter printer{browser::find_browser(browser.program), browser.sandbox,
                               folder.path(), browser.device};
  std::vector<CopyScore> scores;
  for (const auto& [url, screenshot] : pages) {
    progress.begin(fmt::format("Scoring page {} of {}", scores.size() + 1, pages.size()));
    auto& score = scores.emplace_back(CopyScore{url});
    const auto* page =
        storage::find_stored(entries, url, screenshot.empty() ? storage::kDomVariant : "");
    const auto* kept = site.variant(url, storage::kScreenshotVariant);
    if (page == nullptr || page->size > kMaxViewedBytes || (screenshot.empty() && kept == nullptr))
      continue;
    const auto live = screenshot.empty() ? site.read(*kept) : screenshot;
    const auto window = window_of_screenshot(url, live, browser.device);
    const auto pixels = diff_pixels(
        "image/png", live, printer.screenshot(folder.path() / opening_path(*page), window));
    if (pixels) score.percent = static_cast<int>(100 * pixels->likeness);
  }
  std::ranges::stable_sort(scores, {}, &CopyScore::percent);
  return scores;
}

std::vector<std::string> name_wrong_copies(const storage::Snapshot& snapshot,
                                           const storage::LinesOf& lines_of, const LivePages& pages,
                                           const browser::Options& browser,
                                           const Progress& progress) {
  constexpr int kLowestGoodScore = 70;
  std::vector<std::string> sentences;
  const auto give_up = [&](const std::exception& error) {
    sentences.push_back(
        fmt::format("The samples' viewing copies were not scored: {}.", error.what()));
  };
  try {
    for (const auto& [url, percent] : score_copies(snapshot, lines_of, pages, browser, progress)) {
      if (!percent || *percent >= kLowestGoodScore) continue;
      sentences.push_back(fmt::format(
          "The viewing copy of {} looks wrong: only {}% of it is as the browser showed the page.",
          url, *percent));
    }
  } catch (const browser::BrowserError& error) {
    give_up(error);
  } catch (const StorageError& error) {
    give_up(error);
  }
  return sentences;
}

}  // namespace sitekeep::report
