#include "report/pages/page_scan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <numeric>
#include <set>

#include "crawler/web/charset.hpp"
#include "crawler/web/scan.hpp"
#include "crawler/web/visible_text.hpp"
#include "report/pages/json_text.hpp"
#include "storage/text.hpp"
#include "storage/variants.hpp"

namespace sitekeep::report {
namespace {

bool is_searchable(std::string_view type) {
  return web::is_html(type) || type == "image/svg+xml" || type == "text/plain" ||
         type == "text/csv" || type == "text/markdown";
}

bool has_links(std::string_view type) {
  return web::is_html(type) || type == "image/svg+xml" || type == "text/css";
}

/// The numbers of the entries to read, in runs that each make one job and one file of text.
std::vector<std::vector<std::size_t>> reading_batches(const Contents& contents) {
  constexpr std::uint64_t kBatchBytes = 4'000'000;
  constexpr std::uint64_t kBytesPerEntry = 1'000;
  std::vector<std::vector<std::size_t>> batches;
  std::uint64_t bytes = kBatchBytes;
  for (std::size_t number = 0; number < contents.entries.size(); ++number) {
    const auto& entry = contents.entries[number];
    if (!is_read_for_pages(entry)) continue;
    if (bytes >= kBatchBytes) {
      batches.emplace_back();
      bytes = 0;
    }
    batches.back().push_back(number);
    bytes += entry.size + kBytesPerEntry;
  }
  return batches;
}

/// Keeps the lowest numbers, so that the order of the threads does not show.
void add_holder(Holders& holders, std::size_t number) {
  ++holders.count;
  holders.named.insert(std::ranges::lower_bound(holders.named, number), number);
  if (holders.named.size() > Holders::kMostNamed) holders.named.pop_back();
}

class PageScanner {
 public:
  explicit PageScanner(const Edition& edition)
      : edition_{edition}, entries_{edition.contents.entries} {
    const auto& info = edition.contents.info;
    for (const auto& [name, value] : json_members(info.settings_json)) {
      if (name == "keep-session-ids") keep_session_ids_ = value == "true";
    }
    for (const auto& seed : info.seeds) add_own_host(seed);
    for (std::size_t number = 0; number < entries_.size(); ++number) {
      const auto& entry = entries_[number];
      if (entry.state == storage::State::stored && !entry.offsite) add_own_host(entry.url);
      if (is_gone(*redirect_chain(edition, number).back())) dead_ends_.insert(entry.url);
    }
  }

  PageScan run() {
    const auto batches = reading_batches(edition_.contents);
    // Only a batch's last entry can be large. Such batches go first, so that all cores end
    // together.
    std::vector<std::size_t> order(batches.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater{},
                      [&](std::size_t batch) { return entries_[batches[batch].back()].size; });
    storage::for_each_parallel(order.size(), [&](std::size_t job) {
      const auto batch = order[job];
      std::vector<std::string> texts;
      for (const auto number : batches[batch]) {
        edition_.advance(0);
        const auto& entry = entries_[number];
        const auto body = edition_.options.read_entry(number);
        const auto* dom = storage::find_stored(entries_, entry.url, storage::kDomVariant);
        const bool is_shown = dom != nullptr ? dom == &entry : entry.variant.empty();
        if (has_links(entry.media_type) && is_shown) read_links(number, body);
        const auto text = text_of(entry.media_type, entry.charset, body);
        if (!text.empty()) texts.push_back(fmt::format("[{},", number) + script_string(text) + ']');
      }
      edition_.add_data(fmt::format("text-{}", batch), texts);
    });
    add_dead_ends_of_feeds();
    found_.text_files = batches.size();
    return std::move(found_);
  }

 private:
  void add_own_host(std::string_view address) {
    if (const auto url = web::Url::parse(address)) own_hosts_.emplace(url->hostname());
  }

  void read_links(std::size_t number, std::string_view body) {
    const auto& entry = entries_[number];
    const auto url = web::Url::parse(entry.url);
    if (!url) return;
    const auto scan = web::scan(*url, {entry.media_type, entry.charset}, body,
                                {.keep_session_ids = keep_session_ids_});
    std::set<std::string> broken;
    std::set<std::string> mixed;
    std::set<std::string> hosts;
    for (const auto& link : scan.links) {
      if (dead_ends_.contains(link.url.href())) broken.insert(link.url.href());
      if (link.kind != web::LinkKind::asset) continue;
      if (url->is_https() && !link.url.is_https()) mixed.insert(link.url.href());
      if (!own_hosts_.contains(link.url.hostname())) hosts.emplace(link.url.hostname());
    }
    const std::scoped_lock lock{mutex_};
    for (const auto& target : broken) add_holder(found_.broken[target], number);
    for (const auto& target : mixed) add_holder(found_.mixed[target], number);
    for (const auto& host : hosts) add_holder(found_.hosts[host], number);
  }

  /// Sitemaps and feeds are not read again: the manifest says where each URL was first found.
  void add_dead_ends_of_feeds() {
    for (const auto address : dead_ends_) {
      const auto number = edition_.find(address);
      const auto holder = number ? edition_.find(entries_[*number].via) : std::nullopt;
      if (!holder || entries_[*holder].state != storage::State::stored) continue;
      const auto& type = entries_[*holder].media_type;
      if (web::is_xml(type) && !has_links(type)) {
        add_holder(found_.broken[std::string{address}], *holder);
      }
    }
  }

  const Edition& edition_;
  const std::vector<storage::ManifestEntry>& entries_;
  bool keep_session_ids_ = false;
  std::set<std::string, std::less<>> own_hosts_;
  std::set<std::string_view> dead_ends_;
  std::mutex mutex_;
  PageScan found_;
};

}  // namespace

bool is_read_for_pages(const storage::ManifestEntry& entry) {
  return entry.state == storage::State::stored && entry.size <= kMostBytesRead &&
         (is_searchable(entry.media_type) || has_links(entry.media_type));
}

PageScan scan_pages(const Edition& edition) { return PageScanner{edition}.run(); }

std::vector<const storage::ManifestEntry*> redirect_chain(const Edition& edition,
                                                          std::size_t number) {
  constexpr std::size_t kLongest = 32;  // More than a crawl follows.
  const auto& entries = edition.contents.entries;
  std::vector chain{&entries[number]};
  while (chain.size() < kLongest && !chain.back()->location.empty()) {
    const auto next = edition.find(chain.back()->location);
    if (!next || std::ranges::count(chain, &entries[*next]) > 0) break;
    chain.push_back(&entries[*next]);
  }
  return chain;
}

bool is_gone(const storage::ManifestEntry& entry) {
  return entry.state == storage::State::http_error && (entry.status == 404 || entry.status == 410);
}

std::string text_of(const std::string& media_type, const std::string& charset,
                    std::string_view body) {
  if (!is_searchable(media_type)) return {};
  const web::MediaType type{media_type, charset};
  return storage::to_nfc(has_links(media_type) ? web::visible_text(type, body)
                                               : web::decode_body(type, body).text);
}

}  // namespace sitekeep::report
