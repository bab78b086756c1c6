#include "report/pack/wacz_writer.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/programs.hpp"
#include "common/base/text.hpp"
#include "common/formats/warc_writer.hpp"
#include "common/formats/zip_writer.hpp"
#include "common/web/mime/media_type.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/tokens.hpp"
#include "report/contents/contents.hpp"
#include "report/signing/wacz_signature.hpp"
#include "report/wacz/cdxj.hpp"
#include "report/wacz/left_out.hpp"
#include "report/wacz/post_query.hpp"
#include "report/wacz/wacz_layout.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

using nlohmann::ordered_json;

class WaczWriter {
 public:
  WaczWriter(const storage::Snapshot& snapshot, const storage::CaptureInfo& info, ZipWriter& zip,
             const Progress& progress)
      : snapshot_{snapshot}, info_{info}, zip_{zip}, progress_{progress} {}

  void add_records(const std::vector<storage::ManifestEntry>& entries) {
    // Replay reads ranges of the WARC, which it cannot do in a deflated entry.
    add(kWaczWarc, ZipMethod::store, [&](const ByteSink& sink) {
      for (const auto& entry : entries) {
        if (!is_replayed(entry)) continue;
        const auto record = add_records_of(entry, sink);
        if (entry.variant.empty() && !storage::is_posted(entry.url)) list_page(entry, record);
        progress_.advance(entry.size);
      }
    });
    if (std::ranges::any_of(entries, storage::hides_secret)) {
      description_ +=
          " What held a password, token or cookie is redacted or left out; sitekeep/manifest.jsonl "
          "marks each such URL.";
    }
    if (std::ranges::any_of(entries, storage::is_carried_redirect)) {
      description_ +=
          " Some permanent redirects were not asked for in this capture. Their records bear the "
          "date of the last request.";
    }
    for (const auto& pages : left_out_of_wacz(entries)) {
      description_ += ' ' + pages.sentence;
      packed_.warnings.push_back(pages.with_examples());
    }
    std::ranges::sort(index_);
    add_lines(kWaczIndex, index_);
    add_lines(kWaczPages, pages_);
  }

  void add_capture_files() {
    auto files = shown_lists(info_);
    files["capture.json"] = info_.digest;
    for (const auto& name : night_proof_files(info_)) files.try_emplace(name);
    for (const auto& file : files) {
      add(std::string{kWaczCaptureFolder} + file.first, ZipMethod::smaller,
          [&](const ByteSink& sink) { snapshot_.copy_list(info_, file.first, sink); });
    }
  }

  void add_erasures(const std::vector<const storage::LedgerEntry*>& ledger) {
    for (const auto* entry : ledger) {
      if (entry->as<storage::action::Erase>() == nullptr) continue;
      const auto path = storage::ledger_path(entry->sequence);
      add(std::string{kWaczCaptureFolder} + path, ZipMethod::smaller,
          [&](const ByteSink& sink) { sink(entry->text); });
      description_ +=
          fmt::format(" Some content was erased {}, and is left out.", when_and_by(*entry));
    }
  }

  /// `attestors` may be null.
  Packed seal(const Attestors* attestors) {
    ordered_json package{{"profile", "data-package"},
                         {"wacz_version", "1.1.1"},
                         {"title", info_.site + ' ' + info_.id},
                         {"created", info_.finished_at},
                         {"software", software_name()}};
    if (const auto device = recorded_device(info_))
      description_.insert(0, fmt::format(" Captured as a {}.", to_string(*device)));
    if (const auto& imported = info_.imported) {
      package["created"] = imported->at;
      description_.insert(0, "Imported from " + imported->name + ", not fetched by sitekeep.");
    }
    if (!description_.empty()) package["description"] = trim(description_);
    if (!main_page_.is_null()) package.update(main_page_);
    package["resources"] = resources_;
    const auto wacz = attestors != nullptr ? sign_wacz(package, *attestors)
                                           : SignedWacz{.package = package.dump(2)};
    packed_.seal = sha256_hex(wacz.package);
    packed_.stamp_failure = wacz.stamp_failure;
    std::ranges::copy(wacz.warnings, std::back_inserter(packed_.warnings));
    ordered_json digest{{"path", kWaczPackage}, {"hash", "sha256:" + packed_.seal}};
    if (attestors != nullptr) digest["signedData"] = wacz.signed_data;
    zip_.add(std::string{kWaczPackage}, [&](const ByteSink& sink) { sink(wacz.package); });
    zip_.add(std::string{kWaczPackageDigest}, [&](const ByteSink& sink) { sink(digest.dump(2)); });
    return packed_;
  }

 private:
  void add(std::string_view path, ZipMethod method, const ByteSource& source) {
    Hasher hasher;
    const auto hashed = [&](const ByteSink& sink) {
      source([&](std::string_view piece) {
        hasher.update(piece);
        sink(piece);
      });
    };
    const auto size = zip_.add(std::string{path}, hashed, method);
    resources_.push_back({{"name", path.substr(path.rfind('/') + 1)},
                          {"path", path},
                          {"hash", "sha256:" + hasher.hex()},
                          {"bytes", size}});
  }

  void add_lines(std::string_view path, const std::vector<std::string>& lines) {
    add(path, ZipMethod::smaller, [&](const ByteSink& sink) {
      for (const auto& line : lines) sink(line + '\n');
    });
  }

  /// Returns the record of the capture's own exchange.
  WarcRecord add_records_of(const storage::ManifestEntry& entry, const ByteSink& sink) {
    if (hides_secret(entry)) return add_redacted(entry, sink);
    if (!entry.original) return copy_record(entry, *entry.record, sink);
    if (web::masked_address(entry.url) != entry.url) {
      auto revisit = read_record(snapshot_, *entry.record);
      if (revisit.warc.first("WARC-Refers-To-Target-URI") !=
          revisit.warc.first("WARC-Target-URI")) {
        add_response(entry, revisit, {}, sink);
        return revisit;
      }
    }
    copy_record(entry, *entry.original, sink);
    return copy_record(entry, *entry.record, sink);
  }

  /// Writes a redacted copy, or a file under its redacted address, so that replay shows it.
  WarcRecord add_redacted(const storage::ManifestEntry& entry, const ByteSink& sink) {
    const auto own = read_record(snapshot_, *entry.record).warc;
    const auto content = read_record(snapshot_, entry.content_record());
    WarcRecord record{
        {.fields = {{"WARC-Target-URI", entry.url},
                    {"Content-Type", std::string{content.warc.first("Content-Type")}}}},
        content.http};
    for (const char* name : {"WARC-Record-ID", "WARC-Date"})
      record.warc.fields.push_back({name, std::string{own.first(name)}});
    add_response(entry, record, {{"Sitekeep-Redacted", is_redacted(entry) ? "body" : "address"}},
                 sink);
    return record;
  }

  WarcRecord copy_record(const storage::ManifestEntry& entry, const storage::RecordLocation& listed,
                         const ByteSink& sink) {
    const auto packed = storage::copy_record(snapshot_, listed, [&](std::string_view piece) {
      sink(piece);
      progress_.advance();
    });
    const auto& record = packed.record;
    std::optional<std::string> post;
    if (packed.request)
      post = post_query(packed.request->http.first("Content-Type"), packed.request_body);
    const bool stored = entry.state == storage::State::stored;
    if (!stored || post || !misleads_replay(record)) {
      index_.push_back(
          cdxj_line(record, warc_size_, packed.record_length, post ? &*post : nullptr));
    }
    warc_size_ += packed.length;
    if (stored && !post && listed == entry.content_record() && needs_decoding(record))
      add_response(entry, record,
                   {{"WARC-Refers-To", std::string{record.warc.first("WARC-Record-ID")}},
                    {std::string{kDecodedField}, record.http.joined("Content-Encoding")}},
                   sink);
    return record;
  }

  /// Writes a new response with the head of `packed` and the entry's decoded bytes, for a record
  /// that replay could not use: one in an encoding that it lacks, or a revisit of another address.
  void add_response(const storage::ManifestEntry& entry, const WarcRecord& packed,
                    decltype(RecordDraft::fields) fields, const ByteSink& sink) {
    fields.push_back({"WARC-Payload-Digest", "sha256:" + entry.sha256});
    Spool body{zip_.spool_folder()};
    read_content(snapshot_, entry.content_record(), entry.sha256,
                 [&](std::string_view piece) { body.append(piece); });
    auto head = packed.http;
    for (auto& [name, value] : head.fields) {
      if (web::ascii::is_one_of(name, {"content-encoding", "content-length"}))
        name.insert(0, "X-Sitekeep-");
    }
    const auto field = [&](const char* name) { return std::string{packed.warc.first(name)}; };
    const bool is_resource = head.start_line.empty();  // A reused page has no head.
    const RecordDraft draft{.type = is_resource ? "resource" : "response",
                            .id = "<urn:sha256:" + sha256_hex(field("WARC-Record-ID")) + ">",
                            .date = field("WARC-Date"),
                            .target = field("WARC-Target-URI"),
                            .content_type = field("Content-Type"),
                            .fields = std::move(fields),
                            .head = is_resource ? "" : head.serialize(),
                            .payload = &body};
    Spool encoded{zip_.spool_folder()};
    encode_record(draft, encoded);
    encoded.read_all(sink);
    WarcRecord copy{packed.warc, head};
    std::erase_if(copy.warc.fields, [](const auto& old) {
      return old.name == "WARC-Payload-Digest" || old.name == "WARC-Type";
    });
    copy.warc.fields.push_back({"WARC-Type", draft.type});
    copy.warc.fields.push_back(draft.fields.back());
    index_.push_back(cdxj_line(copy, warc_size_, encoded.size()));
    warc_size_ += encoded.size();
  }

  void list_page(const storage::ManifestEntry& entry, const WarcRecord& record) {
    const auto time = record.warc.first("WARC-Date");
    if (!info_.seeds.empty() && entry.url == info_.seeds.front()) {
      main_page_ = {{"mainPageUrl", entry.url}, {"mainPageDate", time}};
    }
    if (entry.state != storage::State::stored || !web::is_html(entry.media_type)) return;
    pages_.push_back(ordered_json{{"id", sha256_hex(entry.url)},
                                  {"url", entry.url},
                                  {"ts", time},
                                  {"title", entry.title.empty() ? entry.url : entry.title},
                                  {"source", to_string(entry.source)}}
                         .dump());
  }

  const storage::Snapshot& snapshot_;
  const storage::CaptureInfo& info_;
  ZipWriter& zip_;
  const Progress& progress_;
  std::uint64_t warc_size_ = 0;
  std::vector<std::string> index_;
  std::vector<std::string> pages_{
      ordered_json{{"format", "json-pages-1.0"}, {"id", "pages"}, {"title", "All Pages"}}.dump()};
  ordered_json main_page_;
  std::string description_;
  ordered_json resources_;
  Packed packed_;
};

}  // namespace

Packed write_wacz(const storage::Snapshot& snapshot, const storage::CaptureInfo& info,
                  const PackOptions& options, File& target) {
  if (options.attestors) require_wacz_signer(*options.attestors);
  const auto& progress = options.progress;
  const auto contents = read_contents(snapshot, info, progress);
  ZipWriter zip{target.path().parent_path()};
  WaczWriter writer{snapshot, contents.info, zip, progress};
  writer.add_records(contents.entries);
  writer.add_erasures(contents.ledger);
  writer.add_capture_files();
  auto packed = writer.seal(options.attestors.get());
  zip.write(target, parse_time(info.finished_at).value_or(Timestamp{}), progress);
  return packed;
}

}  // namespace sitekeep::report
