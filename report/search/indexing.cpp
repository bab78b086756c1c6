#include "report/search/indexing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <set>
#include <span>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/parallel.hpp"
#include "common/base/programs.hpp"
#include "common/base/text.hpp"
#include "common/content/words.hpp"
#include "report/contents/document_texts.hpp"
#include "report/contents/entry_kinds.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

std::string spaced_words(std::string_view text) {
  std::string words;
  content::each_word(text, [&](const content::Word& word) { words.append(word.folded) += ' '; });
  return words;
}

/// Adds one capture to the index.
class CaptureIndexer {
 public:
  CaptureIndexer(storage::SearchIndex& index, const storage::Snapshot& snapshot,
                 std::int64_t number, const Progress& progress)
      : index_{index}, snapshot_{snapshot}, number_{number}, progress_{progress} {}

  void run(const storage::CaptureInfo& capture) {
    snapshot_.each_entry(capture, [&](storage::ManifestEntry entry) { take(std::move(entry)); });
    settle_batch();
  }

 private:
  /// What the capture says of one URL.
  struct Page {
    std::string key;
    std::vector<storage::ManifestEntry> lines;  ///< None if it is gone, or no text.
    std::string file;  ///< Stands for the lines' bytes, and how they are read.
  };

  void take(storage::ManifestEntry entry) {
    constexpr std::size_t kBatchPages = 2000;
    const bool is_stored = entry.state == storage::State::stored;
    if (is_erased(entry))
      index_.add_unread(
          {entry.url, number_, std::string{trim(entry.message, ".")}.replace(0, 1, "i")});
    const bool is_text = is_stored && is_searchable(entry.media_type) &&
                         (is_searched_as_url(entry) || storage::is_post(entry.variant));
    if (!is_text) progress_.advance(entry.size);
    if (!is_text && (!entry.variant.empty() || (!is_stored && !shows_absence(entry)))) return;
    auto key = is_searched_as_url(entry) ? entry.url : entry_key(entry);
    if (is_from_cache(entry) && index_.knows(key)) return;  // That says nothing of the site.
    if (batch_.empty() || batch_.back().key != key) {
      if (batch_.size() == kBatchPages) settle_batch();
      batch_.push_back({std::move(key)});
    }
    if (!is_text) return;
    auto& page = batch_.back();
    page.file = sha256_hex(page.file + entry.sha256 + entry.media_type + entry.charset);
    page.lines.push_back(std::move(entry));
  }

  void read(const Page& page) {
    content::Document document;
    try {
      document = words_of_lines(snapshot_, page.lines);
    } catch (const DamageError&) {
      return;  // Another record may hold the same bytes, so this is not kept.
    }
    const bool is_unread =
        !document.unread.empty() && document.text.empty() &&
        (document.unread != content::kBinaryFile || kind_of(page.lines.front()) == "document");
    const auto title = spaced_words(document.title);
    const auto body = spaced_words(document.text);
    const std::scoped_lock lock{mutex_};
    index_.add_reading(page.file, {body.empty() && title.empty() ? 0 : index_.add_text(title, body),
                                   is_unread ? document.unread : ""});
  }

  void settle_batch() {
    std::vector<const Page*> unknown;
    std::set<std::string_view> files;
    const auto advance = [&](const Page& page) {
      for (const auto& line : page.lines) progress_.advance(line.size);
    };
    for (const auto& page : batch_) {
      if (!page.lines.empty() && !index_.reading_of(page.file) && files.insert(page.file).second) {
        unknown.push_back(&page);
      } else {
        advance(page);
      }
    }
    for_each_parallel(unknown.size(), [&](std::size_t at) {
      read(*unknown[at]);
      advance(*unknown[at]);
    });
    for (const auto& page : batch_) {
      const auto reading = page.lines.empty()
                               ? storage::SearchIndex::Reading{}
                               : index_.reading_of(page.file).value_or(
                                     storage::SearchIndex::Reading{0, std::string{kDamaged}});
      // Of a version that was not read, nobody knows whether it holds a phrase.
      if (reading.unread.empty()) {
        index_.add_sighting(page.key, number_, reading.text);
      } else {
        index_.add_unread({page.key, number_, reading.unread});
      }
    }
    batch_.clear();
  }

  storage::SearchIndex& index_;
  const storage::Snapshot& snapshot_;
  std::int64_t number_;
  const Progress& progress_;
  std::vector<Page> batch_;
  std::mutex mutex_;
};

/// How many of the captures the index holds, or nothing if it holds others, as after an import.
std::optional<std::size_t> captures_held(storage::SearchIndex& index,
                                         const std::vector<storage::CaptureInfo>& captures) {
  const auto held = index.captures();
  const auto [other, next] =
      std::ranges::mismatch(held, captures, {}, {}, &storage::CaptureInfo::digest);
  return other == held.end() ? std::optional{held.size()} : std::nullopt;
}

}  // namespace

std::string index_basis(const storage::Snapshot& snapshot) {
  constexpr int kRules = 1;  // Raise it with any change to the words or the tables.
  std::string removal;
  for (const auto& entry : snapshot.ledger().entries) {
    if (entry.removes()) removal = entry.digest;
  }
  return fmt::format("{} {} {} {}", kRules, software_name(), find_in_path("pdftotext").empty(),
                     removal);
}

void catch_up(storage::SearchIndex& index, const storage::Snapshot& snapshot,
              const Progress& progress) {
  const auto& captures = snapshot.captures();
  bool has_begun = false;
  // Each round is one transaction, so an interrupted run keeps its work, and two runs share theirs.
  for (index.begin_reading(); captures_held(index, captures) != captures.size();
       index.begin_reading()) {
    index.begin_writing();
    const auto held = captures_held(index, captures);
    if (!held) index.forget_captures();
    auto next = held.value_or(0);
    if (!std::exchange(has_begun, true)) {
      std::uint64_t bytes = 0;
      for (const auto& capture : std::span{captures}.subspan(next)) bytes += capture.counts.bytes;
      progress.begin("Indexing", bytes);
    }
    const auto until = std::chrono::steady_clock::now() + std::chrono::seconds{2};
    for (; next < captures.size() && std::chrono::steady_clock::now() < until; ++next) {
      const auto number = static_cast<std::int64_t>(next + 1);
      bool is_sound = true;
      try {
        snapshot.check_file(captures[next], "manifest.jsonl");
      } catch (const DamageError&) {
        is_sound = false;
        index.add_unread({"captures/" + captures[next].id, number, std::string{kDamaged}});
      }
      if (is_sound) CaptureIndexer{index, snapshot, number, progress}.run(captures[next]);

      index.add_capture(captures[next].digest);
    }
    index.commit();
  }
}

bool is_searched_as_url(const storage::ManifestEntry& entry) {
  return entry.variant.empty() || entry.variant == storage::kDomVariant;
}

content::Document words_of_lines(const storage::Snapshot& snapshot,
                                 const std::vector<storage::ManifestEntry>& lines) {
  content::Document all;
  for (const auto& line : lines) {
    auto document = line.size > content::kMaxDocumentBytes
                        ? content::Document{.unread = "it is larger than " +
                                                      format_size(content::kMaxDocumentBytes)}
                        : words_of(snapshot, line, read_content(snapshot, line));
    // The DOM comes last, and is what a visitor saw.
    if (document.text != all.text) document.text += all.text;
    all = std::move(document);
  }
  return all;
}

}  // namespace sitekeep::report
