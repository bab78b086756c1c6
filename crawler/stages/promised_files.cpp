#include "crawler/stages/promised_files.hpp"

#include <fmt/format.h>

#include "common/base/text.hpp"
#include "common/web/links/scan.hpp"
#include "crawler/rules/admission.hpp"
#include "crawler/rules/wants.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {

std::optional<Promise> PromisedFiles::promise_of(const storage::FrontierItem& item) const {
  const auto url = frontier_url(item.url);
  const bool is_asset = (item.wants & want::kAsset) != 0 &&
                        (item.wants & (want::kSeed | want::kPage | want::kFile)) == 0;
  auto promise = promise_of_address(url, is_asset);
  if (promise && promise->kind == Promise::Kind::part) {
    // A script may only speak of a file, and need not load it.
    const auto via = capture_.frontier().find(item.via);
    if (via && via->line != nullptr && web::is_javascript(via->entry().media_type)) promise.reset();
  }
  if ((!promise || promise->name.empty()) && (is_asset || (item.wants & want::kFile) != 0)) {
    if (auto by_link = promise_of_link(item, url)) return by_link;
  }
  if (promise && promise->kind == Promise::Kind::file) return promise;
  // What has been a file is promised by the archive itself.
  const auto before = settings_.refetch ? std::nullopt : capture_.index().latest(item.url);
  if (!before || web::is_html(before->entry.media_type)) return promise;
  if (!before->entry.filename.empty() || !content::is_text_type(before->entry.media_type))
    return Promise{is_asset ? Promise::Kind::part : Promise::Kind::file};
  return promise;
}

std::optional<Promise> PromisedFiles::promise_of_link(const storage::FrontierItem& item,
                                                      const web::Url& url) const {
  auto& frontier = capture_.frontier();
  for (const auto& key : {item.via, storage::entry_key(item.via, storage::kDomVariant)}) {
    const auto row = frontier.find(key);
    const auto page = row ? page_of(*row) : std::nullopt;
    if (auto promise = page ? promise_in_page(*page, url) : std::nullopt) return promise;
  }
  // Another page than the one that the manifest names has made it.
  return (item.wants & want::kFile) != 0 && !promise_of_address(url, false)
             ? std::optional{Promise{Promise::Kind::hint}}
             : std::nullopt;
}

std::optional<BrokenPromise> PromisedFiles::check(const storage::FrontierItem& item,
                                                  const storage::ManifestEntry& answer) const {
  if (answer.state != storage::State::stored || !web::is_html(answer.media_type) ||
      !answer.filename.empty())
    return std::nullopt;
  const auto promise = promise_of(item);
  const auto page = promise ? read(answer) : std::nullopt;
  if (!page) return std::nullopt;
  BrokenPromise broken{*promise, judge_answer(*promise, *page)};
  if (broken.answer == Answer::honest) return std::nullopt;
  if (broken.answer == Answer::refuses) return broken;
  const auto row = linking_page(item);
  const auto around = row ? page_of(*row) : std::nullopt;
  broken.ways = ways_to_file(*promise, page->url, links_of(*page),
                             around ? links_of(*around) : std::vector<web::Link>{});
  return broken;
}

std::optional<storage::FrontierItem> PromisedFiles::linking_page(
    const storage::FrontierItem& item) const {
  auto via = item.via;
  if (const auto before = via.empty() ? capture_.index().latest(item.url) : std::nullopt)
    via = before->entry.via;
  for (int hop = 0; hop < kMaxRedirects; ++hop) {
    auto row = capture_.frontier().find(via);
    if (!row || !row->line || row->entry().state != storage::State::redirect) return row;
    via = row->via;
  }
  return std::nullopt;
}

std::optional<ReadPage> PromisedFiles::page_of(const storage::FrontierItem& row) const {
  if (row.line != nullptr) return read(row.entry());
  const auto before = capture_.index().latest(row.url);
  return before ? read(before->entry) : std::nullopt;
}

std::vector<web::Link> PromisedFiles::links_of(const ReadPage& page) const {
  return web::scan(page.url, page.type, page.bytes, {{}, settings_.scope.keep_session_ids}).links;
}

std::optional<ReadPage> PromisedFiles::read(const storage::ManifestEntry& entry) const {
  Spool body{capture_.archive().tmp()};
  if (entry.state != storage::State::stored || !web::is_html(entry.media_type) ||
      entry.size > content::kMaxDocumentBytes || !examiner_.read_stored(entry, &body))
    return std::nullopt;
  return ReadPage{
      frontier_url(entry.url), {entry.media_type, entry.charset}, body.read(0, body.size())};
}

std::string broken_promise_phrase(const Promise& promise, std::string_view title) {
  return fmt::format(
      "the site gave a page{} in place of the {}",
      title.empty() ? "" : fmt::format(", \"{}\",", cut_text(title, 100)),
      promise.kind == Promise::Kind::part ? "picture, script or style sheet" : "file");
}

}  // namespace sitekeep::crawl
