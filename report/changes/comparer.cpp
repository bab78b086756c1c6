#include "report/changes/comparer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/content/document.hpp"
#include "common/content/documents/document_file.hpp"
#include "common/content/films/transcript.hpp"
#include "common/content/pictures/picture.hpp"
#include "common/net/retry_hints.hpp"
#include "common/web/mime/media_type.hpp"
#include "common/web/text/ascii.hpp"
#include "report/changes/edit_fingerprint.hpp"
#include "report/changes/noise/rebuilt_script.hpp"
#include "report/changes/pixel_diff.hpp"
#include "storage/record/stored_bytes.hpp"

namespace sitekeep::report {
namespace {

/// Whether one is the redacted copy of a document's text, and the other a document still.
bool is_text_beside_document(const Version& one, const Version& other) {
  return one.record.file.starts_with("entry-") && one.media_type == "text/plain" &&
         content::may_be_document_file(other.media_type);
}

bool is_document_pair(const VersionPair& pair) {
  return is_text_beside_document(pair.before, pair.after) ||
         is_text_beside_document(pair.after, pair.before) ||
         content::may_be_document_file(pair.after.media_type);
}

std::string sizes_of(const VersionPair& pair) {
  return fmt::format("{} before, {} now", format_size(pair.before.size),
                     format_size(pair.after.size));
}

std::string binary_note(const VersionPair& pair) {
  return fmt::format("The bytes of this binary file differ ({}).", sizes_of(pair));
}

/// Why the two are not worth reading, or an empty text.
std::string why_not_read(const VersionPair& pair) {
  const auto& [url, before, after, rendered] = pair;
  const bool text =
      content::is_text_type(before.media_type) && content::is_text_type(after.media_type);
  const bool one_is_extracted =
      is_text_beside_document(before, after) || is_text_beside_document(after, before);
  if (before.media_type != after.media_type && !one_is_extracted &&
      (!text || web::is_html(after.media_type) != web::is_html(before.media_type)))
    return fmt::format("The type was {}, and is now {}.", before.media_type, after.media_type);
  if (!text && !is_document_pair(pair)) return binary_note(pair);
  if (std::max(before.size, after.size) <= content::kMaxDocumentBytes) return {};
  return fmt::format("The bytes differ ({}); text past {} is not compared.", sizes_of(pair),
                     format_size(content::kMaxDocumentBytes));
}

/// Bytes that could not be decoded all look alike as text.
bool undecoded_bytes_differ(const Outline& after, std::string_view was, std::string_view now) {
  constexpr auto kHigh = std::views::filter([](char c) { return !web::ascii::is_ascii(c); });
  const auto is_undecoded = [](const Spot& spot) {
    return spot.value.find("\uFFFD") != std::string::npos;
  };
  return std::ranges::any_of(after.spots, is_undecoded) &&
         !std::ranges::equal(was | kHigh, now | kHigh);
}

}  // namespace

void Comparer::Finding::describe(Change& change) const {
  constexpr std::size_t kMostPlaces = 8;
  change.edit = edit;
  change.edit_line = edit_line;
  change.varies = varies;
  change.edit_places.clear();
  if (places.size() <= kMostPlaces) change.edit_places.assign(places.begin(), places.end());
}

Comparer::Comparer(const storage::Snapshot& snapshot, const content::IgnoreRules& rules,
                   const StoredFiles& files, const storage::VaryingPlaces& varying)
    : snapshot_{snapshot},
      varying_{varying},
      has_selectors_{!rules.selectors.empty()},
      reader_{rules},
      styling_{snapshot, reader_, files},
      knowledge_{reader_, files, styling_, varying.seen} {}

Comparer::Finding Comparer::compare(const VersionPair& pair) {
  Finding finding;
  const auto& [url, before, after, rendered] = pair;
  if (before.media_type == after.media_type && content::is_picture_type(after.media_type) &&
      std::max(before.size, after.size) <= content::kMaxDocumentBytes) {
    auto pixels = compare_pixels(before, after, false, finding);
    if (pixels && pixels->regions.empty())
      return {.differs = false, .notes = {"The picture looks the same."}};
    if (pixels) finding.notes.push_back(regions_sentence("The picture differs", *pixels));
    finding.pixels = std::move(pixels);
    if (finding.pixels || finding.damaged) return finding;
  }
  auto versions = read_versions(pair, finding);
  if (!versions) return finding;
  // What no words show must not be approved along with the words of another file.
  const bool has_more = finding.differs || is_document_pair(pair);
  const Comparison comparison{url, *std::move(versions), knowledge_};
  finding.has_visible_noise = comparison.has_visible_noise();
  if (const auto edits = comparison.edits(Comparison::Show::edits); !edits.empty()) {
    finding.differs = true;
    finding.edit = fingerprint_of_edit(edits, has_more ? before.sha256 + after.sha256 : "");
    finding.edit_line = line_of_edit(edits);
    finding.places = comparison.open_places();
  } else if (!finding.differs &&
             !std::ranges::includes(varying_.reported, comparison.varying_places()) &&
             !comparison.edits(Comparison::Show::varying_too).empty()) {
    finding.differs = finding.varies = true;
    finding.edit = kEditOfVaryingPlaces;
    finding.places = comparison.varying_places();
    finding.notes.emplace_back(
        "This part of the page varies by itself, as a counter or a clock does. As long as it does, "
        "it is not reported again.");
  }
  return finding;
}

Difference Comparer::diff(const VersionPair& pair, Comparison::Show show) {
  Finding finding;
  auto versions = read_versions(pair, finding);
  Difference result{.notes = std::move(finding.notes)};
  if (!versions) {
    if (!finding.differs && result.notes.empty())
      result.notes.emplace_back("They differ only in what a program writes each time it saves.");
    return result;
  }
  const Comparison comparison{pair.url, *std::move(versions), knowledge_};
  const auto edits = comparison.edits(show);
  show_edits(edits, result);
  if (show == Comparison::Show::noise_too && !comparison.explanations().empty()) {
    result.notes.push_back(
        fmt::format("This is taken for noise: {}.", fmt::join(comparison.explanations(), "; ")));
  } else if (edits.empty() && !finding.differs) {
    result.notes.emplace_back(show == Comparison::Show::noise_too
                                  ? "They differ only in white space, comments, markup without "
                                    "effect, or parts that are ignored."
                                  : "They differ only in noise.");
  }
  return result;
}

std::optional<PlaceKeys> Comparer::evidence(const VersionPair& pair, const Version& second) {
  if (second.sha256 == pair.after.sha256) return std::nullopt;
  Finding unused;
  auto nights = read_versions(pair, unused);
  auto fetches = read_versions({pair.url, pair.after, second}, unused);
  if (!nights || !fetches) return std::nullopt;
  const Comparison twice{pair.url, *std::move(fetches), knowledge_};
  if (twice.open_places().empty()) return std::nullopt;
  return twice.evidence({pair.url, *std::move(nights), knowledge_});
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

std::optional<Comparison::Versions> Comparer::read_versions(const VersionPair& pair,
                                                            Finding& finding) {
  if (auto note = why_not_read(pair); !note.empty()) {
    finding.notes.push_back(std::move(note));
    return std::nullopt;
  }
  const auto was = read_stored(pair.before, "earlier", finding);
  const auto now = was ? read_stored(pair.after, "later", finding) : std::nullopt;
  if (!now) return std::nullopt;
  const bool is_document = content::starts_as_document_file(now->bytes);
  using Parser = content::OutlineReader::Parser;
  const auto read_with = [&](Parser parser) {
    return Comparison::Versions{
        reader_.read(pair.url, {pair.before.media_type, pair.before.charset}, was->bytes, parser),
        reader_.read(pair.url, {pair.after.media_type, pair.after.charset}, now->bytes, parser),
        // A DOM is made a while after the server has written its page.
        {was->served, now->served, std::chrono::seconds{pair.rendered ? 90 : 4}},
        web::is_html(pair.after.media_type) && !is_document,
        pair.rendered};
  };
  auto versions = read_with(Parser::tree);
  const auto unread = std::max(versions.before.unread, versions.after.unread);
  if (!unread.empty() && versions.is_page) {
    finding.notes.push_back(
        fmt::format("The HTML parser failed on this page, so the tokenizer's text was compared{}.",
                    has_selectors_ ? ", without the ignore selectors" : ""));
    versions = read_with(Parser::tokens);
  } else if (!unread.empty() && !(is_document && unread == content::kBinaryFile)) {
    finding.notes.push_back(unread == content::kBinaryFile
                                ? binary_note(pair)
                                : fmt::format("The bytes differ ({}). Its text was not read: {}.",
                                              sizes_of(pair), unread));
    return std::nullopt;
  }
  if (!is_document && !is_document_pair(pair)) {
    if (web::is_javascript(pair.after.media_type) &&
        !knowledge_.files.old_address(pair.url).empty() &&
        is_same_script(was->bytes, now->bytes, knowledge_.files)) {
      finding.differs = false;
      finding.notes.emplace_back(
          "The script differs only in names that were generated automatically when it was built.");
      return std::nullopt;
    }
    finding.differs = undecoded_bytes_differ(versions.after, was->bytes, now->bytes);
    if (finding.differs)
      finding.notes.emplace_back("Bytes differ that are not valid in the file's charset.");
    if (content::are_other_recordings(was->bytes, now->bytes)) {
      finding.differs = true;
      finding.notes.emplace_back("The film's segments are not the same as before.");
    }
    return versions;
  }
  const auto text_of = [&](const Outline& outline) {
    std::string text;
    for (const auto& spot : outline.spots) text += spot.lead + spot.value;
    return replace_all(reader_.as_lines(std::move(text), true), "\n", " ");
  };
  const bool has_other_words = text_of(versions.before) != text_of(versions.after);
  if (!has_other_words) finding.notes = content::differences_beside_text(was->bytes, now->bytes);
  // Words that look like noise may hide a change to any other part, so they count too.
  finding.differs = has_other_words || !finding.notes.empty();
  if (const auto why = std::max(versions.before.partly_unread, versions.after.partly_unread);
      !why.empty())
    finding.notes.push_back(fmt::format("Only a part of its text was read: {}.", why));
  if (!has_other_words) return std::nullopt;
  return versions;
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
    stored.served = time.value_or(Timestamp{});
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
