#include "report/changes/comparer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "crawler/web/ascii.hpp"
#include "crawler/web/media_type.hpp"
#include "report/changes/hunks.hpp"
#include "report/changes/readable.hpp"
#include "storage/error.hpp"
#include "storage/text.hpp"
#include "storage/warc_reader.hpp"

namespace sitekeep::report {
namespace {

/// On a page, where a block ends is a matter of markup.
bool reads_the_same(std::string_view before, std::string_view after, bool page) {
  return std::ranges::equal(before, after, [page](char a, char b) {
    return a == b || (page && (a == ' ' || a == '\n') && (b == ' ' || b == '\n'));
  });
}

/// Keeps the first of a list, each cut to a length that can be shown.
std::vector<std::string> bounded_addresses(std::vector<std::string> addresses,
                                           std::string_view what, std::vector<std::string>& notes) {
  constexpr std::size_t kMaxAddresses = 50;
  constexpr std::size_t kMaxAddressBytes = 500;
  if (addresses.size() > kMaxAddresses) {
    notes.push_back(fmt::format("Only the first {} of {} {} are listed.", kMaxAddresses,
                                storage::format_count(addresses.size()), what));
    addresses.resize(kMaxAddresses);
  }
  for (auto& address : addresses) {
    if (address.size() <= kMaxAddressBytes) continue;
    address = std::string{storage::cut_text(address, kMaxAddressBytes)} + "…";
  }
  return addresses;
}

}  // namespace

Comparer::Comparer(const storage::Archive& archive, const IgnoreRules& rules, StoredDigests digests)
    : archive_{archive},
      selectors_{rules.selectors},
      patterns_{rules.patterns},
      digests_{std::move(digests)} {
  check_rules(rules);
}

Comparer::Finding Comparer::compare(const std::string& url, const Version& before,
                                    const Version& after) {
  Finding finding;
  if (const auto pair = read_pair(url, before, after, finding)) {
    finding.differs =
        pair->undecoded_differs ||
        !reads_the_same(pair->before.text, pair->after.text, web::is_html(after.media_type)) ||
        !diff_addresses(pair->before.links, pair->after.links, digests_).empty() ||
        !diff_addresses(pair->before.images, pair->after.images, digests_).empty();
  }
  return finding;
}

Difference Comparer::diff(const std::string& url, const Version& before, const Version& after) {
  Finding finding;
  const auto pair = read_pair(url, before, after, finding);
  Difference result{.notes = std::move(finding.notes)};
  if (!pair) return result;
  if (!reads_the_same(pair->before.text, pair->after.text, web::is_html(after.media_type))) {
    add_hunks(pair->before.text, pair->after.text, result);
  }
  const auto links = diff_addresses(pair->before.links, pair->after.links, digests_);
  const auto images = diff_addresses(pair->before.images, pair->after.images, digests_);
  result.links_added = bounded_addresses(links.added, "added links", result.notes);
  result.links_removed = bounded_addresses(links.removed, "removed links", result.notes);
  result.images_added = bounded_addresses(images.added, "added images", result.notes);
  result.images_removed = bounded_addresses(images.removed, "removed images", result.notes);
  if (!result.hunks.empty()) return result;
  if (pair->undecoded_differs) {
    result.notes.emplace_back("Bytes differ that are not valid in the file's charset.");
  } else if (links.reordered || images.reordered) {
    result.notes.emplace_back("The same links or images stand in other places.");
  } else if (links.empty() && images.empty()) {
    result.notes.emplace_back("The text, links and images are the same.");
  }
  return result;
}

std::optional<Comparer::Pair> Comparer::read_pair(const std::string& url, const Version& before,
                                                  const Version& after, Finding& finding) {
  const bool page = web::is_html(after.media_type);
  const bool text = is_text_type(before.media_type) && is_text_type(after.media_type);
  const auto sizes = fmt::format("{} before, {} now", storage::format_size(before.size),
                                 storage::format_size(after.size));
  if (before.media_type != after.media_type && (!text || page != web::is_html(before.media_type))) {
    finding.notes.push_back(
        fmt::format("The type was {}, and is now {}.", before.media_type, after.media_type));
    return std::nullopt;
  }
  if (!text) {
    finding.notes.push_back(fmt::format("The bytes of this binary file differ ({}).", sizes));
    return std::nullopt;
  }
  if (std::max(before.size, after.size) > kMaxBytes) {
    finding.notes.push_back(fmt::format("The bytes differ ({}); text past {} is not compared.",
                                        sizes, storage::format_size(kMaxBytes)));
    return std::nullopt;
  }
  const auto old_text = read_text(before, "earlier", finding);
  const auto new_text = old_text ? read_text(after, "later", finding) : std::nullopt;
  if (!new_text) return std::nullopt;
  Pair pair;
  if (page) {
    pair = outline_pages(old_text->text, new_text->text, finding);
    pair = {readable_page(std::move(pair.before), url, before, patterns_),
            readable_page(std::move(pair.after), url, after, patterns_)};
  } else {
    pair = {readable_text(old_text->text, url, before, patterns_),
            readable_text(new_text->text, url, after, patterns_)};
  }
  pair.undecoded_differs = old_text->high_bytes != new_text->high_bytes &&
                           pair.after.text.find("\uFFFD") != std::string::npos;
  return pair;
}

std::optional<Comparer::Decoded> Comparer::read_text(const Version& version, std::string_view which,
                                                     Finding& finding) const {
  std::string bytes;
  storage::WarcRecord record;
  try {
    record = storage::read_content(archive_, version.record, version.sha256,
                                   [&](std::string_view piece) { bytes += piece; });
  } catch (const storage::DamageError&) {
    finding.damaged = true;
    finding.notes.push_back(fmt::format(
        "The bytes differ, but the {} version is damaged in the archive, and was not compared.",
        which));
    return std::nullopt;
  }
  auto text = decode_version(version, record.http.joined("Content-Type"), bytes);
  if (!web::is_html(version.media_type) && text.find('\0') != std::string::npos) {
    finding.notes.emplace_back("The bytes differ, and are no text despite their type.");
    return std::nullopt;
  }
  if (version.media_type == "application/xhtml+xml") text = xhtml_as_html(text);
  if (text.find("\uFFFD") == std::string::npos) return Decoded{std::move(text)};
  std::erase_if(bytes, web::ascii::is_ascii);
  return Decoded{std::move(text), std::move(bytes)};
}

Comparer::Pair Comparer::outline_pages(const std::string& before, const std::string& after,
                                       Finding& finding) {
  std::unique_lock lock{mutex_};
  if (idle_parsers_.empty()) idle_parsers_.push_back(std::make_unique<PageParser>(selectors_));
  auto parser = std::move(idle_parsers_.back());
  idle_parsers_.pop_back();
  lock.unlock();
  auto old_outline = parser->parse(before);
  auto new_outline = old_outline ? parser->parse(after) : std::nullopt;
  lock.lock();
  idle_parsers_.push_back(std::move(parser));
  lock.unlock();
  if (new_outline) return {std::move(*old_outline), std::move(*new_outline)};

  finding.notes.push_back(
      fmt::format("The HTML parser failed on this page, so the tokenizer's text was compared{}.",
                  selectors_.empty() ? "" : ", without the ignore selectors"));
  return {outline_of_tokens(before), outline_of_tokens(after)};
}

}  // namespace sitekeep::report
