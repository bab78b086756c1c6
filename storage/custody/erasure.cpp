#include "storage/custody/erasure.hpp"

#include <algorithm>
#include <mutex>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/json.hpp"
#include "common/base/parallel.hpp"
#include "common/base/text.hpp"
#include "common/base/timestamp.hpp"
#include "common/formats/warc_writer.hpp"
#include "storage/custody/erasure_scan.hpp"
#include "storage/record/raw/raw_readers.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::storage {
namespace {

constexpr std::string_view kErasedAddress = "about:erased";

std::string without_address(std::string_view text, std::string_view url) {
  std::string out;
  for (auto at = text.find(url); at != std::string_view::npos; at = text.find(url)) {
    const auto rest = text.substr(at + url.size());
    const auto after = trim(rest.substr(0, rest.find(' ')), ".,;)");
    out.append(text.substr(0, at))
        .append(after.empty() || after.starts_with('#') ? kErasedAddress : url);
    text = rest;
  }
  return out.append(text);
}

void clean_texts(Json& value, std::string_view key, const ErasureRequest& request) {
  if (value.is_structured()) {
    for (const auto& member : value.items()) clean_texts(member.value(), member.key(), request);
  }
  if (!value.is_string()) return;
  auto& text = value.get_ref<std::string&>();
  for (const auto& url : request.urls) text = without_address(text, url);
  const bool is_free_text =
      key == "title" || key == "filename" || key == "message" || key == "pattern";
  const bool is_address = key == "via" || key == "location" || key == "same_as";
  if ((!is_free_text && !is_address) || !request.target.is_words()) return;
  if (auto redacted = request.target.redact(text); redacted != text)
    text = is_address ? kErasedAddress : redacted;
}

void write_redacted_copies(const Snapshot& snapshot, const ErasureTarget& target,
                           const ErasurePlan& plan, const std::filesystem::path& folder,
                           action::Erase& entry) {
  std::optional<WarcWriter> warc;
  for (const auto& [listed, line] : plan.texts) {
    const auto& place = plan.unwanted.records.at(listed);
    const auto body = decoded_body(snapshot, {place.file, place.extent.offset});
    const auto type = line.media_type + (line.charset.empty() ? "" : "; charset=" + line.charset);
    const auto text = body && target.redact(line.url) == line.url
                          ? target.search(type, *body).redacted
                          : std::nullopt;
    if (!text) continue;
    Spool payload{folder};
    payload.append(*text);
    Spool record{folder};
    encode_record({.type = "resource",
                   .id = new_record_id(),
                   .date = format_time(current_time()),
                   .target = "urn:redacted:" + line.url,
                   .content_type = type,
                   .payload = &payload},
                  record);
    if (!warc) warc.emplace(folder / kWarcName, 0);
    entry.redacted[listed] = {sha256_hex(*text), text->size(), warc->append(record)};
  }
  if (warc) entry.kept[std::string{kWarcName}] = sha256_of_file(folder / kWarcName);
}

/// An entry must not vouch for damage that was there before it.
std::string checked_digest(const Snapshot& snapshot, const std::string& path) {
  const auto folder = path.substr(0, path.find('/'));
  auto sha256 = sha256_of_file(snapshot.archive().captures() / path);
  if (is_capture_id(folder) && !snapshot.archive().is_finished(folder)) return sha256;
  const auto listed = is_capture_id(folder)
                          ? snapshot.read_info(folder).files[path.substr(folder.size() + 1)]
                          : removals_of(snapshot).kept_files()[path];
  if (sha256 != listed)
    throw DamageError{snapshot.archive().captures() / path,
                      "is damaged, so nothing is erased. Run `sitekeep verify`"};
  return sha256;
}

std::string write_list_anew(const Snapshot& snapshot, const std::string& path,
                            const ErasureRequest& request, const std::filesystem::path& folder) {
  const auto copy = folder / replace_all(path, "/", ".");
  auto file = File::create(copy);
  std::string lines;
  read_lines(snapshot.archive().captures() / path, [&](std::string_view line) {
    if (const auto kept = line_without_addresses(line, request)) lines.append(*kept) += '\n';
    if (lines.size() > 1'000'000) file.write(std::exchange(lines, {}));
  });
  file.write(lines);
  return sha256_of_file(copy);
}

}  // namespace

std::optional<std::string> line_without_addresses(std::string_view line,
                                                  const ErasureRequest& request) {
  const auto is_named = [&](const std::string& url) {
    return line.find(trim(dump_json(url), "\"")) != std::string_view::npos;
  };
  if (request.target.is_words() ? request.target.redact(line) == line
                                : std::ranges::none_of(request.urls, is_named))
    return std::string{line};
  auto json = Json::parse(line);
  const std::string url = json.value("url", "");
  if (request.target.is_words() ? request.target.redact(url) != url
                                : !url.empty() && request.target.covers(url))
    return std::nullopt;
  const auto before = json;
  clean_texts(json, "", request);
  return json == before ? std::string{line} : dump_json(json);
}

LedgerEntry erase(Writer& writer, const ErasureRequest& request, const ErasurePlan& plan,
                  LedgerEntry entry) {
  const auto snapshot = writer.lock_ledger();
  const auto removable = require_removable(snapshot, plan.unwanted);
  const auto& items = removable.items();
  const auto folder = writer.removal_folder();
  action::Erase erasure{.address_too = request.address_too,
                        .despite_retention = request.despite_retention,
                        .captures = {plan.captures.begin(), plan.captures.end()},
                        .reports_removed = {items.reports.begin(), items.reports.end()}};
  if (!request.address_too) erasure.urls = request.urls;
  std::ranges::transform(request.urls, std::back_inserter(erasure.barred), bar_of);
  write_redacted_copies(snapshot, request.target, plan, folder, erasure);

  std::map<std::string, std::vector<Extent>> files;  // A list has no extents.
  for (const auto& [listed, record] : items.records) {
    erasure.records.push_back(listed);
    files[record.file].push_back(record.extent);
  }
  for (const auto& list : items.lists) files[list.first];
  std::vector<std::pair<std::string, std::vector<Extent>>> work{files.begin(), files.end()};
  std::mutex mutex;
  for_each_parallel(work.size(), [&](std::size_t index) {
    auto& [path, extents] = work[index];
    std::ranges::sort(extents);
    Rewrite rewrite{checked_digest(snapshot, path),
                    extents.empty()
                        ? write_list_anew(snapshot, path, request, folder)
                        : digest_once_filled(snapshot.archive().captures() / path, extents)};
    const std::scoped_lock lock{mutex};
    erasure.rewritten[path] = std::move(rewrite);
  });
  entry.action = std::move(erasure);
  return writer.remove(removable, std::move(entry));
}

}  // namespace sitekeep::storage
