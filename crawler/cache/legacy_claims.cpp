#include "crawler/cache/legacy_claims.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/web/url/url.hpp"
#include "storage/record/names.hpp"

namespace sitekeep::ingest {

namespace {

/// Text from a manifest, fit for a message.
std::string shown(std::string_view text) { return printable(cut_text(text, 500)); }

/// The first refusal stands.
void refuse_claim(Claim& claim, Reason reason, std::string_view cause) {
  if (claim.refusal) return;
  const auto& record = claim.record;
  claim.refusal = ClaimRejection{
      reason, fmt::format("{} was not reused for {} ({}): {}", shown(record.path),
                          record.url.empty() ? "any URL" : shown(record.url), record.place, cause)};
}

void judge_path(Claim& claim, const Resolved& resolved) {
  switch (resolved.kind) {
    case Resolved::Kind::file:
      claim.file = resolved.path;
      break;
    case Resolved::Kind::missing:
      refuse_claim(claim, Reason::missing, "there is no such file");
      break;
    case Resolved::Kind::outside:
      refuse_claim(claim, Reason::outside, "it lies outside pages/");
      break;
    case Resolved::Kind::link_to_outside:
      refuse_claim(claim, Reason::outside, "a symbolic link leads outside pages/");
      break;
    case Resolved::Kind::not_a_file:
      refuse_claim(claim, Reason::missing, "it is not a regular file");
      break;
  }
}

void judge_fingerprint(Claim& claim) {
  const auto& record = claim.record;
  const auto name = std::filesystem::path{claim.file}.filename().string();
  if (name.find("__" + sha256_hex(record.url) + ".") == std::string::npos) {
    refuse_claim(claim, Reason::fingerprinted,
                 "the file's name has the fingerprint of another URL");
  } else if (record.sha256.empty()) {
    refuse_claim(claim, Reason::fingerprinted,
                 "the file's name has the fingerprint of a URL, but its record has no sha256 to "
                 "check it against");
  }
}

Claim judge_alone(CacheRecord record, const CacheFolder& folder, bool keep_session_ids) {
  Claim claim{.record = std::move(record)};
  const auto& path = claim.record.path;
  const auto url = web::Url::parse(claim.record.url);
  if (url) claim.record.url = url->canonical(keep_session_ids).href();

  const bool asset = storage::is_fingerprinted(path) && path.starts_with("assets/");
  judge_path(claim, folder.resolve(path, asset ? "assets" : "pages"));
  if (!url) refuse_claim(claim, Reason::bad_record, "that is not a full http or https URL");
  if (!claim.record.flaw.empty()) refuse_claim(claim, Reason::bad_record, claim.record.flaw);
  claim.fingerprinted = storage::is_fingerprinted(path) || storage::is_fingerprinted(claim.file);
  if (claim.fingerprinted) judge_fingerprint(claim);
  return claim;
}

/// A member of `set` other than `one`, or null.
const std::string* another(const std::set<std::string>& set, const std::string& one) {
  for (const auto& member : set) {
    if (member != one) return &member;
  }
  return nullptr;
}

/// The path as written and, where it leads to a file, as resolved.
std::vector<std::string> spelling_keys(const Claim& claim, const CacheFolder& folder) {
  std::vector<std::string> keys{folder.spelling_key(claim.record.path)};
  if (!claim.file.empty() && claim.file != claim.record.path) {
    keys.push_back(folder.spelling_key(claim.file));
  }
  return keys;
}

}  // namespace

std::vector<Claim> judge_claims(std::vector<CacheRecord> records, const CacheFolder& folder,
                                bool keep_session_ids) {
  std::vector<Claim> claims;
  claims.reserve(records.size());
  // A refused record still counts here: its URL may have been the last to write the file.
  std::map<std::string, std::set<std::string>> urls_of_path;
  std::map<std::string, std::set<std::string>> files_of_url;
  std::set<std::pair<std::string, std::string>> doubted;
  for (auto& record : records) {
    const auto& claim =
        claims.emplace_back(judge_alone(std::move(record), folder, keep_session_ids));
    if (claim.fingerprinted) continue;
    for (const auto& key : spelling_keys(claim, folder)) urls_of_path[key].insert(claim.record.url);
    if (claim.refusal) {
      doubted.emplace(claim.record.url, claim.file);
    } else {
      files_of_url[claim.record.url].insert(claim.file);
    }
  }

  for (auto& claim : claims) {
    if (claim.fingerprinted || claim.refusal) continue;
    const auto& url = claim.record.url;
    for (const auto& key : spelling_keys(claim, folder)) {
      if (const auto* rival = another(urls_of_path[key], url)) {
        refuse_claim(claim, Reason::shared,
                     fmt::format("{} claims the same file",
                                 rival->empty() ? "a record without a URL" : shown(*rival)));
      }
    }
    if (const auto* other = another(files_of_url[url], claim.file)) {
      refuse_claim(claim, Reason::ambiguous, fmt::format("that URL also claims {}", shown(*other)));
    }
    if (doubted.contains({url, claim.file})) {
      refuse_claim(claim, Reason::bad_record, "another record for the same file was refused");
    }
  }
  return claims;
}

}  // namespace sitekeep::ingest
