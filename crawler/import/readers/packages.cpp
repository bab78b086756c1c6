// The formats that list their own files: a WACZ, our own report, and a legacy cache.

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "common/base/error.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "crawler/cache/legacy_claims.hpp"
#include "crawler/cache/reusable_cache.hpp"
#include "crawler/import/readers/foreign_warc.hpp"
#include "crawler/import/readers/readers.hpp"
#include "crawler/import/readers/warc_unpacker.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::ingest {
namespace {

/// Calls `read`, which parses the file `name`.
template <typename Read>
auto understood(const std::string& name, const Read& read) {
  const auto refuse = [&](const std::exception& error) {
    return BadInput{Step::check,
                    fmt::format("{} cannot be understood: {}", name, json_fault(error))};
  };
  try {
    return read();
  } catch (const Json::exception& error) {
    throw refuse(error);
  } catch (const std::invalid_argument& error) {
    throw refuse(error);
  }
}

Json parse_shallow(std::string_view text) {
  return Json::parse(text, [](int depth, auto, const auto&) {
    return depth <= 32 ? true : throw std::invalid_argument{"it is nested too deeply"};
  });
}

void each_line_of(Input& input, const std::string& name,
                  const std::function<void(std::string_view)>& visit) {
  if (!input.has(name)) return;
  const auto text = input.text(name);
  understood(name, [&] {
    for (const auto line : split(text, '\n')) {
      if (!line.empty()) visit(line);
    }
  });
}

/// Returns the path that the listing is for, once that file has matched it.
std::string check_listing(Input& input, const Json& listing, const std::string& list) {
  auto path = listing.at("path").get<std::string>();
  // Before WACZ 1.1 the digest stood in `stats`.
  const auto& facts = listing.contains("stats") ? listing.at("stats") : listing;
  auto hash = facts.at("hash").get<std::string>();
  if (hash.find(':') == std::string::npos) hash = listing.value("hashing", "md5") + ":" + hash;
  if (!input.has(path)) {
    throw BadInput{Step::complete, fmt::format("it lacks {}, which {} lists", path, list)};
  }
  const auto holds = has_digest([&](const auto& sink) { input.read(path, sink); }, hash);
  if (!holds)
    throw std::invalid_argument{fmt::format("the digest of {} is of no known kind", path)};
  if (!*holds || facts.value("bytes", input.size(path)) != input.size(path)) {
    throw BadInput{Step::check, fmt::format("{} does not match its digest in {}", path, list)};
  }
  return path;
}

/// The entries that a report or a WACZ of ours holds, to say what was erased from it.
storage::Ledger ledger_in(Input& input, const std::string& folder) {
  storage::Ledger ledger;
  for (const auto& name : input.names()) {
    if (name.starts_with(fmt::format("{}{}/", folder, storage::kLedgerFolder)))
      ledger.entries.push_back(
          understood(name, [&] { return storage::parse_ledger_entry(input.text(name)); }));
  }
  return ledger;
}

/// Our own WACZ also knows what was not captured, and the age of reused files.
void add_own_manifest(Input& input, Collector& collector) {
  auto& entries = collector.collected.entries;
  std::map<std::string, std::size_t> last;
  for (std::size_t place = 0; place < entries.size(); ++place) {
    if (entries[place].record) last[entries[place].url] = place;
  }
  for (auto& entry : read_own_capture(input, "sitekeep/", collector)) {
    if (!entry.variant.empty()) continue;
    if (const auto found = last.find(entry.url); found != last.end()) {
      auto& read = entries[found->second];
      read.via = entry.via;
      read.fetched_at = entry.fetched_at;
      if (is_carried_redirect(entry)) {
        read.source = entry.source;
        read.downloaded_at = entry.downloaded_at;
      }
      read.gap = entry.gap;
      read.offsite = entry.offsite;
      read.unlinked = entry.unlinked;
    } else if (entry.state != storage::State::stored) {
      entry.record.reset();
      entries.push_back(std::move(entry));
    }
  }
}

/// By URL and variant, the response heads in a report.
std::map<std::string, HeaderFields> read_reported_heads(Input& input, const std::string& name) {
  std::map<std::string, HeaderFields> heads;
  each_line_of(input, name, [&](std::string_view line) {
    const auto json = parse_shallow(line);
    const auto one_line = [](const Json& value) {
      auto text = value.get<std::string>();
      std::erase_if(text, [](char c) { return c == '\r' || c == '\n'; });
      return text;
    };
    auto& head =
        heads[storage::entry_key(json.at("url").get<std::string>(), json.value("variant", ""))];
    head.start_line = one_line(json.at("status_line"));
    for (const auto& field : json.at("headers")) {
      head.fields.push_back({one_line(field.at("name")), one_line(field.at("value"))});
    }
  });
  return heads;
}

/// A report holds decoded bodies, and none of an error or a redirect.
RecordDraft reported_draft(const storage::ManifestEntry& entry, const HeaderFields& head) {
  RecordDraft draft{.type = "response",
                    .date = entry.fetched_at,
                    .target = storage::record_target(entry),
                    .content_type = "application/http;msgtype=response",
                    .head = head.serialize()};
  const bool stored = entry.state == storage::State::stored;
  if (stored && head.status() / 100 != 2) {
    draft.type = "resource";
    draft.content_type =
        entry.media_type + (entry.charset.empty() ? "" : "; charset=" + entry.charset);
    draft.head.clear();
  } else if (!stored || !head.first("Content-Encoding").empty()) {
    retire_field(draft.head, "content-encoding");
    retire_field(draft.head, "content-length");
  }
  if (!stored) draft.fields.push_back({"WARC-Truncated", "unspecified"});
  return draft;
}

/// Checks a WACZ, and adds its WARCs. Returns the files that it lists.
std::set<std::string> list_warcs(Input& input, const std::string& prefix, Collector& collector,
                                 std::vector<NamedWarc>& warcs) {
  const std::string package = "datapackage.json";
  const std::string seal = "datapackage-digest.json";
  if (input.has(seal)) {
    understood(seal, [&] {
      const auto json = parse_shallow(input.text(seal));
      check_listing(input, json, seal);
      if (json.contains("signedData")) collector.warn("The WACZ's signature was not checked.");
    });
  }
  std::set<std::string> listed;
  understood(package, [&] {
    const auto json = parse_shallow(input.text(package));
    for (const auto& listing : json.at("resources")) {
      listed.insert(check_listing(input, listing, package));
    }
    collector.collected.info.software = cut_text(json.value("software", ""), 200);
  });

  for (const auto& name : input.names()) {
    if (!name.starts_with("archive/") || !starts_as_warc(input.start(name))) {
      if (name.ends_with(".wacz") ? !prefix.empty() || !listed.contains(name)
                                  : name.starts_with("archive/"))
        collector.warn(name + " is not a WARC, and is left out.");
      continue;
    }
    if (!listed.contains(name)) {
      throw BadInput{Step::check, fmt::format("{} is not listed in {}", name, package)};
    }
    warcs.push_back({prefix + name, [&input, name](const auto& sink) { input.read(name, sink); }});
  }
  return listed;
}

}  // namespace

Reading read_wacz(Input& input, const storage::Snapshot& snapshot, Collector& collector) {
  std::vector<NamedWarc> warcs;
  const auto listed = list_warcs(input, "", collector, warcs);
  std::deque<Input> inner;
  for (const auto& name : listed) {
    if (!name.ends_with(".wacz")) continue;
    const auto copy = collector.staging().archive().root() / fmt::format("inner-{}", inner.size());
    auto file = File::create(copy);
    input.read(name, [&](std::string_view piece) { file.write(piece); });
    list_warcs(inner.emplace_back(reading_input([&] { return open_zip(copy); })), name + "/",
               collector, warcs);
  }
  if (warcs.empty()) throw BadInput{Step::complete, "it has no WARC in archive/"};
  auto reading = read_warcs(warcs, snapshot, collector);
  if (input.has("sitekeep/capture.json")) add_own_manifest(input, collector);
  reading.check = fmt::format("it has the {} that datapackage.json lists, and {}",
                              format_count(listed.size(), "file"), reading.check);
  return reading;
}

std::vector<storage::ManifestEntry> read_own_capture(Input& input, const std::string& folder,
                                                     Collector& collector) {
  const auto name = folder + "capture.json";
  const auto text = input.text(name);
  auto& info = collector.collected.info;
  try {
    auto own = storage::parse_capture_info(text, name);
    if (const auto details = folder + std::string{storage::kDetailsFile}; own.format > 1)
      storage::parse_details(input.text(details), details, own);
    info.seeds = std::move(own.seeds);
    info.software = std::move(own.software);
    info.incomplete_reason = std::move(own.incomplete_reason);
    info.hosts = std::move(own.hosts);
    info.settings_json = std::move(own.settings_json);
    if (!site_time(own).empty()) {
      info.started_at = collector.date(parse_time(own.started_at));
      info.finished_at = collector.date(parse_time(own.finished_at));
    }
    for (const auto& warning : own.warnings) collector.warn(warning);
    collector.warn(fmt::format("It was capture {}{}, with the capture digest {}.", own.id,
                               own.operator_name.empty() ? "" : " by " + own.operator_name,
                               own.digest));
  } catch (const StorageError& error) {
    throw BadInput{Step::check, error.what()};
  }

  std::vector<storage::ManifestEntry> entries;
  const storage::Removals removals{ledger_in(input, folder)};
  storage::PagesWithSecrets pages;
  each_line_of(input, folder + "manifest.jsonl", [&](std::string_view line) {
    auto& entry = entries.emplace_back(storage::parse_manifest_line(line));
    removals.apply(entry);
    // A redacted copy is not what the site said.
    if (entry.reason == Reason::erased)
      entry = {.url = entry.url,
               .variant = entry.variant,
               .reason = Reason::erased,
               .message = "It was erased from the archive that this came from."};
    // An earlier release passed the exact bytes on, and a later one withholds them.
    const bool may_be_withheld = pages.cover(entry) && !input.has(folder + entry.path);
    if (entry.state == storage::State::stored && (is_redacted(entry) || may_be_withheld))
      entry = {.url = entry.url,
               .variant = entry.variant,
               .fetched_at = entry.fetched_at,
               .reason = Reason::secret,
               .message = "It was withheld by the archive that this came from."};
    entry.secret.reset();
    const auto url = web::Url::parse(entry.url);
    if (!url || url->href() != entry.url) throw std::invalid_argument{"it lists a malformed URL"};
    entry.fetched_at = collector.date(parse_time(entry.fetched_at));
    entry.original.reset();
  });
  return entries;
}

Reading read_report(Input& input, const std::string& root, Collector& collector) {
  const auto data = root + "data/";
  auto heads = read_reported_heads(input, data + "headers.jsonl");
  for (auto& entry : read_own_capture(input, data, collector)) {
    if (!entry.variant.empty() && !storage::is_rendered(entry.variant)) {
      // A report does not hold the request, without which the answer to a POST cannot be replayed.
      if (entry.state != storage::State::stored) continue;
      collector.add_unadopted(
          Collector::as_unadopted(entry, Reason::not_get, "It answered a POST."),
          input.read_into(data + entry.path, collector.new_spool()));
      continue;
    }
    const auto& head = heads[storage::entry_key(entry)];
    auto draft = reported_draft(entry, head);
    entry.record.reset();
    if (entry.state == storage::State::stored) {
      const auto bytes = input.read_into(data + entry.path, collector.new_spool());
      draft.payload = &bytes;
      entry.record = collector.append(std::move(draft));
      entry.source = storage::Source::import;
      // Otherwise the input could choose which file in pages/ it replaces.
      entry.path = storage::variant_path(entry.url, entry.media_type, entry.variant);
    } else if (head.status() != 0) {
      entry.record = collector.append(std::move(draft));
    }
    collector.collected.entries.push_back(std::move(entry));
  }
  each_line_of(input, data + "legacy.jsonl", [&](std::string_view line) {
    const auto file = storage::parse_legacy_line(line);
    if (file.report_path.empty() || !input.has(data + file.report_path)) return;  // It was erased.
    collector.add_unadopted(file, input.read_into(data + file.report_path, collector.new_spool()));
  });
  if (std::ranges::any_of(input.names(),
                          [&](const auto& name) { return name.starts_with(data + "before/"); })) {
    collector.warn(
        "The versions in the report's data/before/ belong to earlier captures, and are "
        "left out. Import those captures' reports to have them.");
  }
  return {"it has every file that its manifests list", "every file matches its SHA-256"};
}

Reading read_legacy_cache(Input& input, const std::filesystem::path& folder, bool keep_session_ids,
                          Collector& collector) {
  std::vector<CacheRecord> records;
  for (const auto& name : input.names()) {
    if (!is_legacy_manifest(name)) continue;
    std::ranges::move(
        understood(name, [&] { return parse_legacy_manifest(name, input.text(name)); }),
        std::back_inserter(records));
  }
  for (const auto& claim :
       judge_claims(std::move(records), CacheFolder{folder}, keep_session_ids)) {
    const auto url = collector.address(claim.record.url);
    if (url && claim.refusal)
      collector.add_gap(*url, "", claim.refusal->reason, claim.refusal->message);
  }
  const ReusableCache cache{folder, keep_session_ids};
  std::size_t adopted = 0;
  auto files = cache.files([](const auto&, const auto&) { return true; });
  for (auto& [path, file] : files) {
    const auto bytes = input.read_into(file.path, collector.new_spool());
    const auto url = collector.address(file.url);
    const auto page = file.adopted ? cache.find(file.url) : std::nullopt;
    if (page && url && page->cache_path == file.path) {
      const auto time = collector.date(parse_time(page->fetched_at));
      if (collector.add_file(*url, time, page->content_type, bytes).sha256 != page->sha256) {
        throw BadInput{Step::complete, file.path + " changed while it was read"};
      }
      ++adopted;
      continue;
    }
    if (std::exchange(file.adopted, false)) {
      file.reason = Reason::unused;
      file.message =
          "another file, whose name has the fingerprint of the same URL, is used instead";
    }
    if (url && file.reason == Reason::mismatch)
      collector.add_gap(*url, "", file.reason, file.message);
    collector.add_unadopted(std::move(file), bytes);
  }
  for (const auto& list : {cache.warnings(), cache.refused_records()}) {
    for (const auto& phrase : list) collector.warn(as_sentence(phrase));
  }
  return {"its manifest can be read to the end",
          fmt::format("{} of {} in pages/ fit the manifest", format_count(adopted),
                      format_count(files.size(), "file"))};
}

}  // namespace sitekeep::ingest
