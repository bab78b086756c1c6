#include "report/pages/page_scan.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/content/document.hpp"
#include "common/content/documents/document_file.hpp"
#include "common/content/phrase/searched_text.hpp"
#include "common/content/words.hpp"
#include "common/web/mime/media_type.hpp"
#include "report/contents/entry_kinds.hpp"
#include "report/pages/entry_facts.hpp"
#include "report/view/embeds.hpp"
#include "report/view/view_paths.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

/// A page's data follows its text, after a line with two NUL characters.
std::string searched_text(const content::Document& document) {
  const std::string mark{content::kEndOfReading, content::kEndOfReading, '\n'};
  return replace_all(document.data.empty() ? document.text : document.text + mark + document.data,
                     "\u00AD", "");
}

bool has_links(std::string_view type) {
  return web::is_html(type) || type == "image/svg+xml" || type == "text/css";
}

/// Keeps the lowest numbers, so that the order of the threads does not show.
void add_holder(Holders& holders, std::size_t number) {
  ++holders.count;
  holders.named.insert(std::ranges::lower_bound(holders.named, number), number);
  if (holders.named.size() > Holders::kMostNamed) holders.named.pop_back();
}

bool is_searched_in_report(const storage::ManifestEntry& entry) {
  return PageScanner::reads(entry) && is_searchable(entry) &&
         entry.variant != storage::kPdfVariant && entry.variant != storage::kClicksVariant;
}

}  // namespace

PageScanner::PageScanner(const PageWriter& writer, const Resolver& site)
    : writer_{writer}, site_{site}, entries_{writer.contents.entries} {
  const auto& info = writer.contents.info;
  for (const auto& seed : info.seeds) add_own_host(seed);
  for (std::size_t number = 0; number < entries_.size(); ++number) {
    const auto& entry = entries_[number];
    if (entry.state == storage::State::stored && !entry.offsite) add_own_host(entry.url);
    if (is_gone(*redirect_chain(writer, number).back())) dead_ends_.insert(entry.url);
  }
}

bool PageScanner::reads(const storage::ManifestEntry& entry) {
  return entry.state == storage::State::stored && entry.size <= content::kMaxDocumentBytes &&
         (is_searchable(entry) || has_links(entry.media_type));
}

std::vector<PageScanner::Batch> PageScanner::batches() {
  constexpr std::uint64_t kUsualBytes = 4'000'000;
  constexpr std::uint64_t kMostBytes = 2 * kUsualBytes;
  constexpr std::uint64_t kBytesPerEntry = 1'000;
  std::multimap<std::uint64_t, Batch, std::greater<>> by_size;
  for (const bool with_text : {true, false}) {
    Batch batch;
    std::uint64_t bytes = 0;
    const auto end_batch = [&] {
      if (with_text) {
        batch.text_file = found_.text_starts.size();
        found_.text_starts.push_back(batch.entries.front());
      }
      by_size.emplace(std::exchange(bytes, 0), std::exchange(batch, {}));
    };
    for (std::size_t number = 0; number < entries_.size(); ++number) {
      const auto& entry = entries_[number];
      if (reads(entry) != with_text) continue;
      const auto weight = entry.size + kBytesPerEntry;
      batch.entries.push_back(number);
      bytes += weight;
      // The address draws the lot, and so draws the same each night.
      const auto lot = std::stoull(sha256_hex(entry.url).substr(0, 12), nullptr, 16) % kUsualBytes;
      if (lot < weight || bytes >= kMostBytes) end_batch();
    }
    if (!batch.entries.empty()) end_batch();
  }
  std::vector<Batch> batches;
  batches.reserve(by_size.size());
  for (auto& sized : by_size) batches.push_back(std::move(sized.second));
  return batches;
}

PageScanner::Scanned PageScanner::add(Batch& batch, std::size_t number, std::string_view body,
                                      const PageReader& page) {
  const auto& entry = entries_[number];
  Scanned scanned;
  auto& [unread, has_players] = scanned.remarks;
  if (entry.size > content::kMaxDocumentBytes && is_searchable(entry))
    unread.why = "it is larger than " + format_size(content::kMaxDocumentBytes);
  if (shows_links(entry)) {
    const auto found = links_.read(entry, body, page, batch.rows);
    has_players = !found.players.empty();
    note_links(number, found);
  }
  if (is_searched_in_report(entry)) {
    auto document =
        texts_.searched_words_of(entry, body, page.has_whole_page ? &page.text.words : nullptr);
    scanned.text = searched_text(document);
    scanned.is_lasting = !must_be_read_again(document);
    if (document.unread != content::kBinaryFile || kind_of(entry) == "document")
      unread.why = document.unread;
    if (!document.partly_unread.empty()) unread = {document.partly_unread, true};
    scanned.document = content::without_further_readings(std::move(document));
  }
  note_unread(number, unread);
  return scanned;
}

bool PageScanner::add_again(std::size_t number, const Remarks& remarks) {
  if (shows_links(entries_[number])) {
    const auto found = links_.recall(entries_[number], remarks.has_players);
    if (!found) return false;
    note_links(number, *found);
  }
  note_unread(number, remarks.unread);
  return true;
}

content::Document PageScanner::document_in(const storage::ManifestEntry& entry,
                                           std::string_view body) {
  if (!is_searched_in_report(entry)) return {};
  return content::without_further_readings(texts_.searched_words_of(entry, body));
}

content::Document PageScanner::add_earlier(const storage::ManifestEntry& earlier,
                                           std::string_view body) {
  if (!reads(earlier) || !is_searchable(earlier)) return {};
  auto document = texts_.searched_words_of(earlier, body);
  const auto number = writer_.find(earlier.url);
  if (number && entries_[*number].state != storage::State::stored) {
    const std::scoped_lock lock{mutex_};
    found_.gone[*number] = {document.title, opening_path(earlier)};
    gone_.emplace_back(*number, searched_text(document));
  }
  return content::without_further_readings(std::move(document));
}

void PageScanner::note_unread(std::size_t number, const PageScan::Unread& unread) {
  if (unread.why.empty()) return;
  const std::scoped_lock lock{mutex_};
  found_.unread[number] = unread;
}

PageScan PageScanner::finish() {
  if (!gone_.empty()) {
    std::ranges::sort(gone_);
    writer_.bag.add_text(text_file_path(found_.text_starts.size()), encode_text_file(gone_));
    found_.text_starts.push_back(0);
  }
  // Sitemaps and feeds are not read again: the manifest says where each URL was first found.
  for (const auto address : dead_ends_) {
    const auto number = writer_.find(address);
    const auto holder = number ? writer_.find(entries_[*number].via) : std::nullopt;
    if (!holder || entries_[*holder].state != storage::State::stored) continue;
    const auto& type = entries_[*holder].media_type;
    if (web::is_xml(type) && !has_links(type))
      add_holder(found_.broken[std::string{address}], *holder);
  }
  return std::move(found_);
}

void PageScanner::add_own_host(std::string_view address) {
  if (const auto url = web::Url::parse(address)) own_hosts_.emplace(url->hostname());
}

bool PageScanner::shows_links(const storage::ManifestEntry& entry) const {
  if (!reads(entry) || !has_links(entry.media_type)) return false;
  const auto* dom = site_.variant(entry.url, storage::kDomVariant);
  return dom != nullptr ? dom == &entry : entry.variant.empty();
}

void PageScanner::note_links(std::size_t number, const PageLinks& found) {
  const auto url = web::Url::parse(entries_[number].url);
  if (!url) return;
  std::set<std::string> broken;
  std::set<std::string> mixed;
  std::set<std::string> hosts;
  for (const auto& link : found.links) {
    if (dead_ends_.contains(link.url.href())) broken.insert(link.url.href());
    if (link.kind != web::LinkKind::asset) continue;
    if (url->is_https() && !link.url.is_https()) mixed.insert(link.url.href());
    if (!own_hosts_.contains(link.url.hostname())) hosts.emplace(link.url.hostname());
  }
  std::map<std::string, std::string> embeds;
  for (const auto& player : found.players) {
    if (const auto embed = if_uncaptured(site_, player)) embeds.emplace(embed->url, embed->title);
  }
  const std::scoped_lock lock{mutex_};
  for (const auto& target : broken) add_holder(found_.broken[target], number);
  for (const auto& target : mixed) add_holder(found_.mixed[target], number);
  for (const auto& host : hosts) add_holder(found_.hosts[host], number);
  for (const auto& [player, own_title] : embeds) {
    add_holder(found_.embeds[player], number);
    auto& title = found_.embed_titles[player];
    title = std::max(title, own_title);  // So that the order of the threads does not show.
  }
}

std::vector<const storage::ManifestEntry*> redirect_chain(const PageWriter& writer,
                                                          std::size_t number) {
  constexpr std::size_t kLongest = 32;  // More than a crawl follows.
  const auto& entries = writer.contents.entries;
  std::vector chain{&entries[number]};
  while (chain.size() < kLongest && !chain.back()->location.empty()) {
    const auto next = writer.find(chain.back()->location);
    if (!next || std::ranges::count(chain, &entries[*next]) > 0) break;
    chain.push_back(&entries[*next]);
  }
  return chain;
}

bool is_gone(const storage::ManifestEntry& entry) {
  return entry.state == storage::State::http_error && (entry.status == 404 || entry.status == 410);
}

}  // namespace sitekeep::report
