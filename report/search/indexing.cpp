#include "report/search/indexing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/parallel.hpp"
#include "common/base/text.hpp"
#include "common/content/words.hpp"
#include "report/contents/entry_kinds.hpp"
#include "report/search/query.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

using storage::SearchIndex;

/// Follows the name of a capture whose manifest could not be read.
constexpr std::string_view kDamageMark = " damaged";

bool has_searched_text(const storage::ManifestEntry& entry) {
  return entry.state == storage::State::stored && is_searchable(entry) &&
         (is_searched_as_url(entry) || storage::is_post(entry.variant));
}

void add_earlier_reading(std::string& text, const std::string& earlier) {
  if (!earlier.empty() && text != earlier)
    text.append({content::kEndOfReading, '\n'}).append(earlier);
}

/// Brings one index up to date: first from the manifests, and then from the files. Each step is one
/// transaction, so an interrupted search keeps its work, and two searches share theirs.
class Indexer {
 public:
  Indexer(SearchIndex& index, const storage::Snapshot& snapshot, DocumentTexts& texts,
          const Progress& progress)
      : index_{index}, snapshot_{snapshot}, texts_{texts}, progress_{progress} {}

  void run() {
    while (true) {
      index_.begin_reading();
      if (const auto held = index_.captures();
          held.size() != captures_.size() || count_in_order(held) != held.size()) {
        index_.write([&] { add_some_captures(); });
        last_read_ = 0;
      } else if (auto batch = next_batch(); !batch.empty()) {
        index_.end_reading();
        read_batch(batch);
      } else if (index_.has_unused()) {
        index_.write([&] { index_.drop_unused(); });
      } else {
        return;
      }
    }
  }

 private:
  struct File : SearchIndex::Wanted {
    std::vector<SearchIndex::Place> places;
    SearchIndex::Reading reading;
  };

  [[nodiscard]] bool is_sound(const storage::CaptureInfo& capture) const {
    try {
      snapshot_.check_file(capture, "manifest.jsonl");
      return true;
    } catch (const DamageError&) {
      return false;
    }
  }

  /// How many of the first captures the index holds as they are.
  [[nodiscard]] std::size_t count_in_order(const std::vector<std::string>& held) const {
    const auto is_held_as = [&](const std::string& name, const storage::CaptureInfo& capture) {
      const auto own = SearchIndex::name_of(capture);
      return name == own || (name == own + std::string{kDamageMark} && !is_sound(capture));
    };
    return static_cast<std::size_t>(std::ranges::mismatch(held, captures_, is_held_as).in1 -
                                    held.begin());
  }

  void add_some_captures() {
    const auto held = index_.captures();
    auto next = count_in_order(held);
    if (next < held.size()) {  // As after an import of an earlier date.
      if (!snapshot_.is_current() && index_.is_shared())
        throw StorageError{snapshot_.archive().root(),
                           "got a newer capture while the search ran; search again"};
      const std::set<std::string> rest{held.begin() + static_cast<std::ptrdiff_t>(next),
                                       held.end()};
      index_.drop_captures([&](const std::string& name) { return rest.contains(name); });
    }
    progress_.begin("Indexing the captures");
    has_begun_reading_ = false;
    const auto until = std::chrono::steady_clock::now() + std::chrono::seconds{1};
    for (const auto& capture : std::span{captures_}.subspan(next)) {
      add_capture(capture);
      if (std::chrono::steady_clock::now() > until) break;
    }
  }

  void add_capture(const storage::CaptureInfo& capture) {
    if (!is_sound(capture)) {
      index_.add_capture(SearchIndex::name_of(capture).append(kDamageMark));
      index_.add_unreadable("captures/" + capture.id, kDamaged);
      return;
    }
    index_.add_capture(SearchIndex::name_of(capture));
    SearchIndex::Line line;
    constexpr std::size_t kMostGapsNamed = 5;
    std::set<std::string_view> left_out;
    std::set<std::string> gaps;
    snapshot_.each_entry(capture, [&](const storage::ManifestEntry& entry) {
      progress_.advance();
      if (is_erased(entry) || (is_withheld(entry) && !storage::is_page_picture(entry.variant)))
        index_.add_unreadable(entry.url, std::string{trim(entry.message, ".")}.replace(0, 1, "i"));
      if (entry.gap && gaps.size() < kMostGapsNamed) gaps.insert(entry.url);
      // A film that is not whole says nothing of whether its captions have gone.
      if (entry.gap && !entry.film.empty() && entry.film_sha256.empty()) return;
      const bool is_text = has_searched_text(entry);
      if (!is_text && entry.state == storage::State::stored && !storage::is_rendered(entry.variant))
        left_out.insert(unsearched_kind(entry));
      const bool tells = entry.state == storage::State::stored || shows_absence(entry);
      if (!is_text && (!entry.variant.empty() || entry.film_part || !tells)) return;
      if (auto key = is_searched_as_url(entry) ? entry.url : entry_key(entry); key != line.key) {
        if (!line.key.empty()) index_.add_line(line);
        line = {.key = std::move(key), .is_from_cache = true};
      }
      line.is_from_cache &= is_from_cache(entry);
      if (!is_text) return;
      line.file = sha256_hex(line.file + entry.sha256 + entry.media_type + entry.charset);
      line.size += entry.size;
    });
    if (!line.key.empty()) index_.add_line(line);
    index_.set_omissions(
        {fmt::to_string(fmt::join(left_out, " ")), fmt::to_string(fmt::join(gaps, " "))});
  }

  std::vector<File> next_batch() {
    constexpr std::uint64_t kBatchBytes = 32'000'000;
    constexpr std::uint64_t kBytesPerFile = 16'000;
    constexpr std::int64_t kMostPlaces =
        20;  // If one record is damaged, another may have the bytes.
    std::vector<File> batch;
    std::uint64_t bytes = 0;
    index_.each_wanted(last_read_, texts_.pdf_reader(), [&](const SearchIndex::Wanted& wanted) {
      batch.push_back({wanted, index_.places_of(wanted.file, kMostPlaces)});
      bytes += wanted.size + kBytesPerFile;
      return bytes < kBatchBytes;
    });
    if (batch.empty()) return batch;
    if (!std::exchange(has_begun_reading_, true)) {
      std::uint64_t total = 0;
      index_.each_wanted(last_read_, texts_.pdf_reader(), [&](const SearchIndex::Wanted& wanted) {
        total += wanted.size;
        return true;
      });
      progress_.begin("Indexing", total);
    }
    last_read_ = batch.back().id;
    return batch;
  }

  /// No lock is held while the files are read, which can take long.
  void read_batch(std::vector<File>& batch) {
    for_each_parallel(batch.size(), [&](std::size_t at) {
      batch[at].reading = read(batch[at].places);
      progress_.advance(batch[at].size);
    });
    index_.begin_reading();
    std::erase_if(batch,
                  [&](const File& file) { return index_.has_reading(file.file, file.reading); });
    index_.end_reading();
    if (batch.empty()) return;
    index_.write([&] {
      for (const auto& file : batch) index_.set_reading(file.file, file.reading);
    });
  }

  [[nodiscard]] SearchIndex::Reading read(const std::vector<SearchIndex::Place>& places) const {
    for (const auto& [key, capture_id] : places) {
      try {
        const auto lines = searched_lines(snapshot_, *snapshot_.capture(capture_id), key);
        if (lines.empty()) continue;
        const auto page = words_of_lines(snapshot_, texts_, lines);
        auto reading = SearchIndex::Reading::of_words(
            indexed_words(page.title), indexed_words(page.text), indexed_words(page.data));
        // Where a binary file has taken a page's place, the page's words are gone.
        const bool is_unknown = page.text.empty() && (page.unread != content::kBinaryFile ||
                                                      kind_of(lines.front()) == "document");
        reading.partly_unread = page.partly_unread;
        if (!page.unread.empty())
          (is_unknown ? reading.unread : reading.partly_unread) = page.unread;
        reading.reader = page.reader;
        return reading;
      } catch (const DamageError&) {
        continue;
      }
    }
    return {.unread = std::string{kDamaged}, .reader = std::string{SearchIndex::kReadAgain}};
  }

  SearchIndex& index_;
  const storage::Snapshot& snapshot_;
  DocumentTexts& texts_;
  const Progress& progress_;
  const std::vector<storage::CaptureInfo>& captures_ = snapshot_.captures();
  std::int64_t last_read_ = 0;  ///< So that one search tries each file once.
  bool has_begun_reading_ = false;
};

}  // namespace

void catch_up(SearchIndex& index, const storage::Snapshot& snapshot, DocumentTexts& texts,
              const Progress& progress) {
  Indexer{index, snapshot, texts, progress}.run();
}

bool is_searched_as_url(const storage::ManifestEntry& entry) {
  return entry.variant.empty() || entry.variant == storage::kDomVariant ||
         entry.variant == storage::kFilmVariant;
}

std::vector<storage::ManifestEntry> searched_lines(const storage::Snapshot& snapshot,
                                                   const storage::CaptureInfo& capture,
                                                   std::string_view key) {
  const auto parts = storage::split_key(key);
  auto lines = snapshot.lines_of(capture, parts.first);
  std::erase_if(lines, [&](const storage::ManifestEntry& line) {
    return !has_searched_text(line) ||
           (parts.second.empty() ? !is_searched_as_url(line) : line.variant != parts.second);
  });
  return lines;
}

PageWords words_of_lines(const storage::Snapshot& snapshot, DocumentTexts& texts,
                         const std::vector<storage::ManifestEntry>& lines) {
  content::Document all;
  std::string_view reader;
  for (const auto& line : lines) {
    content::Document document;
    if (line.size > content::kMaxDocumentBytes) {
      document.unread = "it is larger than " + format_size(content::kMaxDocumentBytes);
    } else {
      const auto bytes = read_content(snapshot, line);
      document = texts.searched_words_of(line, bytes);
      if (reader.empty()) reader = texts.reader_of(bytes);
      if (must_be_read_again(document)) reader = SearchIndex::kReadAgain;
    }
    // The DOM comes last, and is what a visitor saw.
    add_earlier_reading(document.text, all.text);
    add_earlier_reading(document.data, all.data);
    if (document.partly_unread.empty())
      document.partly_unread = all.unread.empty() ? all.partly_unread : all.unread;
    all = std::move(document);
  }
  return {std::move(all), std::string{reader}};
}

}  // namespace sitekeep::report
