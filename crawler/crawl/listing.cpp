#include "crawler/crawl/listing.hpp"

#include <set>

#include "crawler/crawl/secret_lines.hpp"
#include "crawler/response/exchange_records.hpp"
#include "crawler/rules/wants.hpp"
#include "crawler/stages/examiner.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

storage::ManifestEntry final_entry(storage::OpenCapture& capture, const storage::FrontierItem& item,
                                   const EarlyEnd& early_end) {
  auto entry = !item.line ? storage::skipped_entry(item.url, early_end.reason,
                                                   "it was not fetched, since " + early_end.phrase)
                          : item.entry();
  entry.via = item.via;
  if (item.wants == want::kVariant) {
    std::tie(entry.url, entry.variant) = storage::split_key(item.url);
    return entry;
  }
  entry.unlinked = (item.wants & want::kContent) == want::kStoredBefore;
  // A partial capture has not looked for links to its pages, so it repeats what was known.
  if (capture.run().info.is_partial && (item.wants & want::kPage) != 0) {
    const auto known = capture.index().latest(item.url);
    entry.unlinked = known && known->entry.unlinked;
  }
  entry.scripted = (item.wants & ~want::kAsset) == want::kScripted;
  entry.film_part = item.wants == want::kFilmPart;
  if (item.wants != 0 && (item.wants & want::kContent) == 0) entry.gap = false;
  // Without its seed a capture is not what was asked for, whatever the cause.
  if ((item.wants & want::kSeed) != 0 && entry.state != storage::State::stored &&
      entry.state != storage::State::redirect) {
    entry.gap = true;
    entry.offsite = false;
  }
  return entry;
}

std::optional<storage::ManifestEntry> reused_entry(storage::OpenCapture& capture,
                                                   const std::string& url) {
  const auto item = capture.frontier().find(url);
  if (!item || !item->line) return std::nullopt;
  auto entry = item->entry();
  if (entry.state != storage::State::stored || came_from_network(entry)) return std::nullopt;
  return entry;
}

/// legacy.jsonl goes into reports, where a file's digest would be a test for a guess at its secret.
void forget_measures(storage::LegacyEntry& file) {
  file.sha256.clear();
  file.size = 0;
}

}  // namespace

void each_final_entry(storage::OpenCapture& capture,
                      const std::function<void(const storage::ManifestEntry&)>& visit) {
  capture.frontier().each_sorted([&](const storage::FrontierItem& item, std::string_view) {
    visit(final_entry(capture, item, {}));
  });
}

std::vector<storage::ManifestEntry> final_lines_of(storage::OpenCapture& capture,
                                                   const std::string& url) {
  std::vector<storage::ManifestEntry> lines;
  for (const auto variant : {std::string_view{}, storage::kDomVariant, storage::kFilmVariant,
                             storage::kScreenshotVariant}) {
    if (const auto item = capture.frontier().find(storage::entry_key(url, variant)))
      lines.push_back(final_entry(capture, *item, {}));
  }
  return lines;
}

void write_manifest(storage::OpenCapture& capture, const net::Redactor& redactor,
                    const std::optional<EarlyEnd>& early_end) {
  const auto end = early_end.value_or(EarlyEnd{});
  capture.run().info.incomplete_reason = as_sentence(end.phrase);
  SecretLines secrets{capture, redactor};
  capture.write_manifest(
      [&](const storage::FrontierItem& item) {
        return secrets.finish(final_entry(capture, item, end));
      },
      [&](std::string_view text) { return secrets.hide(text); });
}

void list_cache(storage::OpenCapture& capture, const ingest::ReusableCache& cache, bool same_folder,
                const net::Redactor& redactor, const Progress& progress) {
  std::set<std::string> fetched;  // In the archive itself, these are not the cache's files.
  if (same_folder) {
    capture.frontier().each_settled(storage::State::stored, [&](const storage::FrontierItem& item) {
      auto entry = item.entry();
      if (came_from_network(entry) || entry.source == storage::Source::legacy ||
          !entry.variant.empty()) {
        fetched.insert(std::move(entry.path));
      }
    });
  }
  auto files = cache.files([&](const std::string& url, const std::string& path) {
    const auto page = reused_entry(capture, url) ? cache.find(url) : std::nullopt;
    return page && page->cache_path == path;
  });
  const auto secrets = redactor.known_secrets();
  capture.write_lines("legacy.jsonl", [&](const ByteSink& write) {
    for (auto& [file, entry] : files) {
      progress.advance();
      if (entry.adopted) {
        const auto reused = reused_entry(capture, entry.url).value();
        entry.record = reused.content_record();
        if (body_holds_secret(reused)) forget_measures(entry);
      } else if (fetched.contains(entry.path)) {
        continue;
      } else {
        Spool bytes{capture.archive().tmp()};
        Spool record{capture.archive().tmp()};
        entry.sha256 = spool_file(file, bytes);
        entry.size = bytes.size();
        record_resource("urn:sha256:" + entry.sha256, "application/octet-stream", bytes,
                        entry.sha256, record);
        entry.record = capture.append(record);
        if (redactor.finds_secret(bytes, {}, {})) {
          entry.report_path.clear();
          entry.reason = Reason::secret;
          entry.message = "it was withheld, since it holds a password, token or cookie";
          forget_measures(entry);
        }
      }
      for (auto* text : {&entry.url, &entry.path, &entry.report_path, &entry.message})
        *text = secrets.hide(*text);
      write(storage::to_json_line(entry));
    }
    capture.commit();
  });
  for (const auto& sentence : cache.refused_records()) capture.warn(sentence);
}

}  // namespace sitekeep::crawl
