#include "storage/record/capture_info.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <ranges>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/file.hpp"
#include "common/base/json.hpp"
#include "common/base/programs.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::storage {
namespace {

void each_count(auto& counts, const auto& visit) {
  visit("urls", counts.urls);
  visit("stored", counts.stored);
  visit("redirect", counts.redirect);
  visit("http_error", counts.http_error);
  visit("failed", counts.failed);
  visit("skipped", counts.skipped);
  visit("not_modified", counts.not_modified);
  visit("reused", counts.reused);
  visit("gaps", counts.gaps);
  visit("offsite_gaps", counts.offsite_gaps);
  visit("dead_letters", counts.dead_letters);
  visit("bytes", counts.bytes);
}

Json counts_json(const Counts& counts) {
  Json json;
  each_count(counts, [&](const char* key, std::uint64_t value) { json[key] = value; });
  return json;
}

Json text_or_null(const std::string& text) { return text.empty() ? Json{} : Json(text); }

void each_import_fact(auto& facts, const auto& visit) {
  visit("at", facts.at);
  visit("format", facts.format);
  visit("name", facts.name);
  visit("sha256", facts.sha256);
  visit("size", facts.size);
  visit("software", facts.software);
  visit("dated", facts.dated);
  visit("supersedes", facts.supersedes);
}

void each_check_fact(auto& check, const auto& visit) {
  visit("checked", check.checked);
  visit("kinds", check.kinds);
  visit("rendered", check.rendered);
  visit("rendered_kinds", check.rendered_kinds);
  visit("unchecked", check.unchecked);
  visit("cause", check.cause);
  visit("drawn", check.drawn);
  visit("plain", check.plain);
}

void read_import_facts(const Json& json, CaptureInfo& info) {
  if (!json.contains("imported")) return;
  each_import_fact(info.imported.emplace(), [&](const char* key, auto& value) {
    get_if_set(json.at("imported"), key, value);
  });
}

void read_public_fields(const Json& json, CaptureInfo& info) {
  json.at("id").get_to(info.id);
  json.at("site").get_to(info.site);
  get_checked(json.at("sequence"), info.sequence);
  json.at("files").get_to(info.files);
  get_if_set(json, "software", info.software);
  get_if_set(json, "started_at", info.started_at);
  get_if_set(json, "finished_at", info.finished_at);
  get_if_set(json, "previous", info.previous);
  get_if_set(json, "ledger", info.ledger);
  get_if_set(json, "changes", info.changes);
  get_if_set(json, "partial", info.is_partial);
  each_count(info.counts, [&](const char* key, std::uint64_t& value) {
    get_if_set(json.at("counts"), key, value);
  });
  read_import_facts(json, info);
  if (info.format == 1) return;
  json.at("root").get_to(info.root);
  get_checked(json.at("leaves"), info.leaves);
  json.at("signed").get_to(info.is_signed);
  json.at("stamped").get_to(info.is_stamped);
  if (!json.at("complete").get<bool>())
    info.incomplete_reason = "The crawl did not run to its end.";
}

void read_private_fields(const Json& json, CaptureInfo& info) {
  get_if_set(json, "seeds", info.seeds);
  get_if_set(json, "operator", info.operator_name);
  get_if_set(json, "incomplete_reason", info.incomplete_reason);
  get_if_set(json, "warnings", info.warnings);
  info.settings_json = dump_json(json.at("settings"));
  if (const auto varying = json.find("varying"); varying != json.end()) {
    info.varying = {varying->at("seen"), varying->at("reported")};
    info.has_explained_noise = true;
  }
  if (json.contains("browser_check")) {
    each_check_fact(info.browser_check.emplace(), [&](const char* key, auto& value) {
      get_if_set(json.at("browser_check"), key, value);
    });
  }
  read_import_facts(json, info);
  for (const auto& [origin, facts] : json.at("hosts").items()) {
    get_if_set(facts, "addresses", info.hosts[origin].addresses);
    get_if_set(facts, "certificates", info.hosts[origin].certificates);
  }
}

Json public_fields(const CaptureInfo& info, int format) {
  Json json{{"format", format},
            {"id", info.id},
            {"site", info.site},
            {"software", info.software},
            {"started_at", info.started_at},
            {"finished_at", info.finished_at},
            {"complete", info.incomplete_reason.empty()},
            {"sequence", info.sequence},
            {"previous", text_or_null(info.previous)},
            {"counts", counts_json(info.counts)},
            {"changes", info.changes},
            {"files", info.files}};
  put_if_set(json, "ledger", info.ledger);
  put_if_set(json, "partial", info.is_partial);
  if (const auto& facts = info.imported) {
    json["imported"] = {{"at", facts->at},
                        {"format", facts->format},
                        {"dated", facts->dated},
                        {"supersedes", facts->supersedes}};
  }
  return json;
}

void add_private_fields(const CaptureInfo& info, Json& json) {
  Json hosts = Json::object();
  for (const auto& [origin, facts] : info.hosts) {
    hosts[origin] = {{"addresses", facts.addresses}, {"certificates", facts.certificates}};
  }
  json.update({{"seeds", info.seeds},
               {"operator", text_or_null(info.operator_name)},
               {"incomplete_reason", text_or_null(info.incomplete_reason)},
               {"settings", Json::parse(info.settings_json)},
               {"warnings", info.warnings},
               {"hosts", hosts}});
  if (info.has_explained_noise || info.varying != VaryingPlaces{})
    json["varying"] = {{"seen", info.varying.seen}, {"reported", info.varying.reported}};
  if (info.browser_check) {
    each_check_fact(*info.browser_check, [&](const char* key, const auto& value) {
      json["browser_check"][key] = value;
    });
  }
  if (info.imported) {
    json["imported"] = Json::object();
    each_import_fact(*info.imported,
                     [&](const char* key, const auto& value) { json["imported"][key] = value; });
  }
}

void read_json_file(std::string_view text, const std::filesystem::path& name, const auto& read) {
  try {
    read(Json::parse(text, [&](int depth, Json::parse_event_t, Json&) {
      if (depth > 16) throw DamageError{name, "the file is damaged: it is nested too deeply"};
      return true;
    }));
  } catch (const Json::exception& error) {
    throw DamageError{name, fmt::format("the file is damaged: {}", json_fault(error))};
  }
}

void require_readable_format(const Json& json, int format, const std::filesystem::path& name) {
  if (format >= 1 && format <= kFormatVersion) return;
  // This very version writes no later format, so one flipped bit is not taken for the future.
  const auto is_one_bit_from = [&](int known) {
    return std::has_single_bit(static_cast<unsigned>(format ^ known));
  };
  if (format < 1 || (json.value("software", "") == software_name() &&
                     std::ranges::any_of(std::views::iota(1, kFormatVersion + 1), is_one_bit_from)))
    throw DamageError{name, "the file is damaged: its `format` is wrong"};
  throw StorageError{name, fmt::format("this is format {}, from a newer sitekeep; {} reads "
                                       "formats up to {}, so upgrade it",
                                       format, software_name(), kFormatVersion)};
}

}  // namespace

std::string to_json_line(const std::string& origin, const HostFacts& facts) {
  return dump_json(
      {{"origin", origin}, {"addresses", facts.addresses}, {"certificates", facts.certificates}});
}

std::pair<std::string, HostFacts> parse_host_line(std::string_view line) {
  return read_json_line(line, [](const nlohmann::json& json) {
    return std::pair<std::string, HostFacts>{json.at("origin"),
                                             {json.at("addresses"), json.at("certificates")}};
  });
}

void Counts::add(const ManifestEntry& entry) {
  if (entry.gap) ++(entry.offsite ? offsite_gaps : gaps);
  if (entry.state == State::stored) bytes += entry.size;
  if (is_rendered(entry.variant)) return;  // Its URL has been counted.
  ++urls;
  switch (entry.state) {
    case State::stored:
      ++stored;
      if (entry.source == Source::not_modified) ++not_modified;
      if (entry.source == Source::cache || entry.source == Source::legacy) ++reused;
      break;
    case State::redirect:
      ++redirect;
      break;
    case State::http_error:
      ++http_error;
      break;
    case State::failed:
      ++failed;
      break;
    case State::skipped:
      ++skipped;
      break;
  }
}

std::string_view site_time(const CaptureInfo& info) {
  return info.imported && !info.imported->dated ? std::string_view{} : info.started_at;
}

std::optional<web::Device> recorded_device(const CaptureInfo& info) {
  const auto settings = Json::parse(info.settings_json);
  const auto name = settings.find("device");
  if (name == settings.end() || !name->is_string()) return std::nullopt;
  return web::device_named(name->get<std::string>());
}

bool has_journeys(const CaptureInfo& info) {
  return Json::parse(info.settings_json).contains("journey");
}

std::string to_json(const Counts& counts) { return dump_json(counts_json(counts)); }

std::vector<std::string> night_proof_files(const CaptureInfo& info) {
  std::vector<std::string> names;
  if (info.is_signed) names.emplace_back(kNightSignatureFile);
  if (info.is_stamped) names.emplace_back(kNightStampFile);
  return names;
}

bool is_kept_for_ever(std::string_view path) {
  const auto name = path.substr(path.rfind('/') + 1);
  return name == kFactsFile || name == kNightSignatureFile || name == kNightStampFile;
}

std::string to_json(const CaptureInfo& info) {
  auto json = public_fields(info, 1);
  add_private_fields(info, json);
  return dump_json(json, 2) + "\n";
}

std::string facts_json(const CaptureInfo& info) {
  auto json = public_fields(info, kFormatVersion);
  json.update({{"root", info.root},
               {"leaves", info.leaves},
               {"signed", info.is_signed},
               {"stamped", info.is_stamped}});
  return dump_json(json, 2) + "\n";
}

std::string details_json(const CaptureInfo& info) {
  Json json{{"salt", new_salt()}};
  add_private_fields(info, json);
  return dump_json(json, 2) + "\n";
}

void parse_details(std::string_view json, const std::filesystem::path& name, CaptureInfo& info) {
  read_json_file(json, name, [&](const Json& parsed) { read_private_fields(parsed, info); });
}

CaptureInfo parse_capture_info(std::string_view json, const std::filesystem::path& name) {
  CaptureInfo info{.digest = sha256_hex(json)};
  read_json_file(json, name, [&](const Json& parsed) {
    get_checked(parsed.at("format"), info.format);
    require_readable_format(parsed, info.format, name);
    read_public_fields(parsed, info);
    if (info.format == 1) read_private_fields(parsed, info);
  });
  if (info.format > 1 && (info.root.empty() || !info.files.contains(std::string{kDetailsFile})))
    throw DamageError{name, "the file is damaged: it names no root, or no details.json"};
  const auto require_plain = [&](const std::string& text) {
    if (stays_inside(text) && text.find('/') == std::string::npos) return;
    throw DamageError{name, fmt::format("the file is damaged: \"{}\" is no plain name", text)};
  };
  require_plain(info.id);
  require_plain(info.site);
  for (const auto& [file, digest] : info.files) require_plain(file);
  return info;
}

}  // namespace sitekeep::storage
