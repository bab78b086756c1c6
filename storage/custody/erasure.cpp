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

void write_redacted_copies(const Archive& archive, const ErasureTarget& target,
                           const ErasurePlan& plan, const std::filesystem::path& folder,
                           LedgerEntry& entry) {
  std::optional<WarcWriter> warc;
  for (const auto& [listed, line] : plan.texts) {
    const auto body = decoded_body(archive, plan.records.at(listed));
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
std::string checked_digest(const Archive& archive, const std::string& path) {
  const auto folder = path.substr(0, path.find('/'));
  auto sha256 = sha256_of_file(archive.captures() / path);
  if (is_capture_id(folder) && !archive.is_finished(folder)) return sha256;
  const auto listed = is_capture_id(folder)
                          ? archive.read_info(folder).files[path.substr(folder.size() + 1)]
                          : archive.removals().kept_files()[path];
  if (sha256 != listed)
    throw DamageError{archive.captures() / path,
                      "is damaged, so nothing is erased. Run `sitekeep verify`"};
  return sha256;
}

std::string write_list_anew(const Archive& archive, const std::string& path,
                            const ErasureRequest& request, const std::filesystem::path& folder) {
  const auto copy = folder / replace_all(path, "/", ".");
  auto file = File::create(copy);
  std::string lines;
  read_lines(archive.captures() / path, [&](std::string_view line) {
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

LedgerEntry erase(Removal& removal, const ErasureRequest& request, const ErasurePlan& plan,
                  LedgerEntry entry) {
  const auto& archive = removal.archive();
  const auto folder = removal.folder();
  entry.action = action::kErase;
  entry.address_too = request.address_too;
  entry.despite_retention = request.despite_retention;
  if (!request.address_too) entry.urls = request.urls;
  std::ranges::transform(request.urls, std::back_inserter(entry.barred), bar_of);
  entry.captures = {plan.captures.begin(), plan.captures.end()};
  entry.reports_removed = plan.reports;
  for (const auto& [listed, place] : plan.records) entry.records.push_back(listed);
  write_redacted_copies(archive, request.target, plan, folder, entry);

  std::vector<std::string> paths;
  paths.reserve(plan.chores.fill.size());
  for (const auto& [path, extents] : plan.chores.fill) paths.push_back(path);
  if (request.address_too) std::ranges::copy(plan.lists, std::back_inserter(paths));
  std::mutex mutex;
  for_each_parallel(paths.size(), [&](std::size_t index) {
    const auto& path = paths[index];
    Rewrite rewrite{checked_digest(archive, path),
                    plan.lists.contains(path)
                        ? write_list_anew(archive, path, request, folder)
                        : digest_once_filled(archive.captures() / path, plan.chores.fill.at(path))};
    const std::scoped_lock lock{mutex};
    entry.rewritten[path] = std::move(rewrite);
  });
  return removal.commit(std::move(entry), plan.chores);
}

}  // namespace sitekeep::storage
