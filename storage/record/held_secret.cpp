#include "storage/record/held_secret.hpp"

#include <algorithm>
#include <stdexcept>

#include "common/base/digest.hpp"
#include "common/base/json.hpp"
#include "storage/record/removals.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::storage {
namespace {

constexpr std::string_view kRedactedAddress =
    "Its address holds a password, token or cookie of the crawl, and is shown without it.";

void show_copy(ManifestEntry& entry, const HeldSecret::Copy& copy) {
  if (copy.is_extracted) entry.media_type = "text/plain";
  if (copy.is_extracted || entry.charset.starts_with("UTF-16")) entry.charset = "UTF-8";
  entry.path = redacted_path(entry.path, copy.is_extracted);
  entry.sha256 = copy.sha256;
  entry.size = copy.size;
  entry.record = copy.record;
  if (!entry.gap) entry.reason = Reason::secret;
  if (!entry.message.empty()) entry.message += " ";
  entry.message += "This is a redacted copy";
  if (copy.is_extracted) entry.message += " of the document's text";
  entry.message += ": the original holds a password, token or cookie of the crawl.";
}

ManifestEntry withheld_line(const ManifestEntry& entry) {
  return {.url = entry.url,
          .variant = entry.variant,
          .via = entry.via,
          .fetched_at = entry.fetched_at,
          .reason = Reason::secret,
          .message = is_page_picture(entry.variant)
                         ? "It was withheld, since its page holds a password, token or cookie of "
                           "the crawl."
                         : "It was withheld, since it holds a password, token or cookie of the "
                           "crawl.",
          .offsite = entry.offsite};
}

}  // namespace

std::string to_json_text(const HeldSecret& secret) {
  Json json{{"salt", secret.salt}};
  put_if_set(json, "shown_url", secret.shown_url);
  put_if_set(json, "in_body", secret.in_body);
  if (const auto& copy = secret.copy) {
    json["copy"] = {
        {"sha256", copy->sha256}, {"size", copy->size}, {"record", to_string(copy->record)}};
    put_if_set(json["copy"], "extracted", copy->is_extracted);
  }
  for (const auto& [begin, end] : secret.places) json["places"].push_back({begin, end});
  return dump_json(json);
}

std::shared_ptr<const HeldSecret> parse_held_secret(std::string_view text) {
  return read_json_line(text, [](const nlohmann::json& json) {
    HeldSecret secret{json.at("salt").get<std::string>(), json.value("shown_url", ""),
                      json.value("in_body", false)};
    if (const auto copy = json.find("copy"); copy != json.end()) {
      const auto record = parse_location(copy->at("record").get<std::string>());
      if (!record) throw std::invalid_argument{"the redacted copy has no record location"};
      secret.copy = HeldSecret::Copy{copy->at("sha256").get<std::string>(),
                                     copy->at("size").get<std::uint64_t>(), *record,
                                     copy->value("extracted", false)};
    }
    for (const auto& place : json.value("places", nlohmann::json::array()))
      secret.places.push_back({place.at(0).get<std::size_t>(), place.at(1).get<std::size_t>()});
    return std::make_shared<const HeldSecret>(std::move(secret));
  });
}

HeldSecret& note_secret(ManifestEntry& entry) {
  const auto own =
      std::make_shared<HeldSecret>(entry.secret ? *entry.secret : HeldSecret{new_salt()});
  entry.secret = own;
  return *own;
}

bool has_bare_secret_warning(const ManifestEntry& entry) {
  return std::ranges::count(entry.warnings, kBareSecretWarning) > 0;
}

bool has_bare_secret_warning(const CaptureInfo& capture) {
  return std::ranges::any_of(capture.warnings, [](const std::string& warning) {
    return warning.ends_with("so mind who gets the archive and the report.");
  });
}

bool body_holds_secret(const ManifestEntry& entry) {
  return (entry.secret && entry.secret->in_body) || has_bare_secret_warning(entry);
}

bool PagesWithSecrets::cover(const ManifestEntry& entry) {
  if (!body_holds_secret(entry)) return entry.url == url_ && is_page_picture(entry.variant);
  url_ = entry.url;
  return true;
}

ManifestEntry as_shown(ManifestEntry entry) {
  const bool in_body = body_holds_secret(entry);
  if (!entry.secret && !in_body) return entry;
  const auto secret = entry.secret ? *entry.secret : HeldSecret{};
  const bool is_stored = entry.state == State::stored;
  entry.secret.reset();
  entry.etag.clear();  // It may be a digest of the body.
  entry.vary.clear();
  std::erase(entry.warnings, kBareSecretWarning);
  if (!secret.shown_url.empty()) {
    entry.url = secret.shown_url;
    entry.path = is_stored ? variant_path(entry.url, entry.media_type, entry.variant) : "";
  }
  if (in_body || !is_stored) entry.original.reset();
  if (!is_stored) {
    entry.record.reset();
    entry.sha256.clear();
    entry.size = 0;
  } else if (in_body && secret.copy) {
    show_copy(entry, *secret.copy);
  } else if (in_body) {
    entry = withheld_line(entry);
  }
  if (!secret.shown_url.empty()) add_warning(entry, std::string{kRedactedAddress});
  return entry;
}

bool has_redacted_address(const ManifestEntry& entry) {
  return std::ranges::count(entry.warnings, kRedactedAddress) > 0;
}

std::map<std::string, std::string> shown_lists(const CaptureInfo& capture) {
  auto lists = capture.files;
  std::erase_if(lists, [](const auto& file) { return file.first.ends_with(".warc.gz"); });
  if (auto shown = lists.extract(std::string{kShownManifest}))
    lists["manifest.jsonl"] = shown.mapped();
  return lists;
}

}  // namespace sitekeep::storage
