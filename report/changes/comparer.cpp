#include "report/changes/comparer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/content/documents/document_file.hpp"
#include "common/content/pictures/picture.hpp"
#include "common/net/retry_hints.hpp"
#include "common/web/mime/media_type.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/parameters.hpp"
#include "report/changes/hunks.hpp"
#include "report/changes/pixel_diff.hpp"
#include "report/changes/shared_edits.hpp"
#include "storage/record/stored_bytes.hpp"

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
                                format_count(addresses.size()), what));
    addresses.resize(kMaxAddresses);
  }
  for (auto& address : addresses) {
    if (address.size() <= kMaxAddressBytes) continue;
    address = std::string{cut_text(address, kMaxAddressBytes)} + "…";
  }
  return addresses;
}

/// Whether one is the redacted copy of a document's text, and the other a document still.
bool is_text_beside_document(const Version& one, const Version& other) {
  return one.record.file.starts_with("entry-") && one.media_type == "text/plain" &&
         content::may_be_document_file(other.media_type);
}

void make_comparable(content::Document& document, std::optional<std::int64_t> server_time) {
  if (!document.title.empty()) document.text.insert(0, document.title + '\n');
  if (!server_time) return;
  for (auto* addresses : {&document.links, &document.images}) {
    for (auto& address : *addresses) address = web::without_clock(address, server_time);
  }
}

}  // namespace

Comparer::Comparer(const storage::Snapshot& snapshot, const content::IgnoreRules& rules,
                   StoredDigests digests)
    : snapshot_{snapshot},
      has_selectors_{!rules.selectors.empty()},
      reader_{rules},
      digests_{std::move(digests)} {}

Comparer::Finding Comparer::compare(const std::string& url, const Version& before,
                                    const Version& after) {
  Finding finding;
  if (before.media_type == after.media_type && content::is_picture_type(after.media_type) &&
      std::max(before.size, after.size) <= content::kMaxDocumentBytes) {
    auto pixels = compare_pixels(before, after, false, finding);
    if (pixels && pixels->regions.empty())
      return {.differs = false, .notes = {"The picture looks the same."}};
    if (pixels) finding.notes.push_back(regions_sentence("The picture differs", *pixels));
    finding.pixels = std::move(pixels);
    if (finding.pixels || finding.damaged) return finding;
  }
  if (const auto pair = read_pair(url, before, after, finding)) {
    finding.differs =
        pair->undecoded_differs ||
        !reads_the_same(pair->before.text, pair->after.text, web::is_html(after.media_type)) ||
        !diff_addresses(pair->before.links, pair->after.links, digests_).empty() ||
        !diff_addresses(pair->before.images, pair->after.images, digests_).empty();
    if (finding.differs && !pair->undecoded_differs) {
      finding.edit = fingerprint_of_edit(pair->before, pair->after, digests_);
      finding.edit_line = line_of_edit(pair->before, pair->after);
    }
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

std::optional<PixelDifference> Comparer::compare_screenshots(const Version& before,
                                                             const Version& after) {
  Finding unused;
  return compare_pixels(before, after, true, unused);
}

std::optional<PixelDifference> Comparer::compare_pixels(const Version& before, const Version& after,
                                                        bool are_screenshots, Finding& finding) {
  const auto one = read_stored(before, "earlier", finding);
  const auto other = one ? read_stored(after, "later", finding) : std::nullopt;
  if (!other) return std::nullopt;
  for (const auto* picture : {&one, &other}) {
    if (content::masks_of((*picture)->bytes).has_value() != are_screenshots) return std::nullopt;
  }
  decoders_.acquire();
  const std::unique_ptr<std::counting_semaphore<>, void (*)(std::counting_semaphore<>*)> turn{
      &decoders_, [](auto* decoders) { decoders->release(); }};
  return diff_pixels(after.media_type, one->bytes, other->bytes);
}

std::optional<Comparer::Pair> Comparer::read_pair(const std::string& url, const Version& before,
                                                  const Version& after, Finding& finding) {
  const bool page = web::is_html(after.media_type);
  const bool text =
      content::is_text_type(before.media_type) && content::is_text_type(after.media_type);
  const auto sizes =
      fmt::format("{} before, {} now", format_size(before.size), format_size(after.size));
  const auto binary_note = fmt::format("The bytes of this binary file differ ({}).", sizes);
  const bool one_is_extracted =
      is_text_beside_document(before, after) || is_text_beside_document(after, before);
  if (before.media_type != after.media_type && !one_is_extracted &&
      (!text || page != web::is_html(before.media_type))) {
    finding.notes.push_back(
        fmt::format("The type was {}, and is now {}.", before.media_type, after.media_type));
    return std::nullopt;
  }
  const bool documents = one_is_extracted || content::may_be_document_file(after.media_type);
  if (!text && !documents) {
    finding.notes.push_back(binary_note);
    return std::nullopt;
  }
  if (std::max(before.size, after.size) > content::kMaxDocumentBytes) {
    finding.notes.push_back(fmt::format("The bytes differ ({}); text past {} is not compared.",
                                        sizes, format_size(content::kMaxDocumentBytes)));
    return std::nullopt;
  }
  const auto old_stored = read_stored(before, "earlier", finding);
  const auto new_stored = old_stored ? read_stored(after, "later", finding) : std::nullopt;
  if (!new_stored) return std::nullopt;
  using Parser = content::DocumentReader::Parser;
  const auto read_with = [&](Parser parser) {
    return Pair{reader_.read(url, {before.media_type, before.charset}, old_stored->bytes, parser),
                reader_.read(url, {after.media_type, after.charset}, new_stored->bytes, parser)};
  };
  auto pair = read_with(Parser::tree);
  if (const auto unread = std::max(pair.before.unread, pair.after.unread); !unread.empty()) {
    if (!page) {
      if (unread == content::kBinaryFile && content::starts_as_document_file(new_stored->bytes) &&
          content::differences_beside_text(old_stored->bytes, new_stored->bytes).empty())
        return Pair{};
      finding.notes.push_back(
          unread == content::kBinaryFile
              ? binary_note
              : fmt::format("The bytes differ ({}). Its text was not read: {}.", sizes, unread));
      return std::nullopt;
    }
    finding.notes.push_back(
        fmt::format("The HTML parser failed on this page, so the tokenizer's text was compared{}.",
                    has_selectors_ ? ", without the ignore selectors" : ""));
    pair = read_with(Parser::tokens);
  }
  make_comparable(pair.before, old_stored->server_time);
  make_comparable(pair.after, new_stored->server_time);
  if (documents) {
    if (!reads_the_same(pair.before.text, pair.after.text, true)) return pair;
    finding.notes = content::differences_beside_text(old_stored->bytes, new_stored->bytes);
    if (finding.notes.empty()) return Pair{};
    return std::nullopt;
  }
  constexpr auto kHigh = std::views::filter([](char c) { return !web::ascii::is_ascii(c); });
  pair.undecoded_differs =
      pair.after.text.find("\uFFFD") != std::string::npos &&
      !std::ranges::equal(old_stored->bytes | kHigh, new_stored->bytes | kHigh);
  return pair;
}

std::optional<Comparer::Stored> Comparer::read_stored(const Version& version,
                                                      std::string_view which,
                                                      Finding& finding) const {
  try {
    Stored stored;
    const auto record = read_content(snapshot_, version.record, version.sha256,
                                     [&](std::string_view piece) { stored.bytes += piece; });
    auto time = net::parse_http_date(record.http.first("Date"));
    if (!time) time = parse_time(record.warc.first("WARC-Date"));
    if (time) stored.server_time = time->time_since_epoch().count();
    return stored;
  } catch (const DamageError&) {
    finding.damaged = true;
    finding.notes.push_back(fmt::format(
        "The bytes differ, but the {} version is damaged in the archive, and was not compared.",
        which));
    return std::nullopt;
  }
}

}  // namespace sitekeep::report
