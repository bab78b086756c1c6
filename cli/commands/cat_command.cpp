#include <fmt/format.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/jobs/version_choice.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/output/output.hpp"
#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "common/content/document.hpp"
#include "common/web/mime/charset.hpp"
#include "storage/record/latest.hpp"
#include "storage/record/stored_bytes.hpp"

namespace sitekeep::cli {
namespace {

/// For a terminal and for JSON, a file is held in memory.
constexpr std::uint64_t kMaxHeldBytes = 64'000'000;

struct CatArguments {
  std::string url;
  std::string capture;
  std::string at;
  std::string variant;
  bool text = false;
};

/// Nothing in it can act on a terminal.
void print_readable(std::string_view text) {
  auto shown = replace_controls(text, [](std::string_view control) {
    if (control == "\r") return std::string{};
    return control == "\n" || control == "\t" ? std::string{control} : printable(control);
  });
  print_text(shown.ends_with('\n') ? shown : shown + "\n");
}

std::string text_of(const storage::Snapshot& snapshot, const storage::ManifestEntry& entry) {
  const auto document =
      entry.size > content::kMaxDocumentBytes
          ? content::Document{.unread =
                                  "it is larger than " + format_size(content::kMaxDocumentBytes)}
          : content::read_words({entry.media_type, entry.charset}, read_content(snapshot, entry));
  if (!document.unread.empty())
    throw std::runtime_error{fmt::format("{} has no text to show: {}", entry.url, document.unread)};
  return document.title.empty() ? document.text : document.title + "\n\n" + document.text;
}

void print_on_terminal(const storage::Snapshot& snapshot, const storage::ManifestEntry& entry) {
  if (!content::is_text_type(entry.media_type) || entry.size > kMaxHeldBytes) {
    throw std::invalid_argument{
        fmt::format("this file ({} of {}) cannot be shown on a terminal. To save it, add > FILE "
                    "with a new file name",
                    format_size(entry.size), entry.media_type)};
  }
  const auto text =
      web::decode_body({entry.media_type, entry.charset}, read_content(snapshot, entry)).text;
  print_readable(text);
}

void print_version_json(const storage::Snapshot& snapshot, const ChosenVersion& chosen,
                        bool with_text) {
  const auto& entry = chosen.sighting.entry;
  if (entry.size > kMaxHeldBytes) {
    throw std::invalid_argument{
        fmt::format("--json holds a file of at most {}, and this one has {}. Leave out --json, and "
                    "save the file with > FILE",
                    format_size(kMaxHeldBytes), format_size(entry.size))};
  }
  Json json{{"url", entry.url},
            {"capture_id", chosen.sighting.capture->id},
            {"fetched_at", entry.fetched_at.empty() ? Json{} : Json(entry.fetched_at)},
            {"media_type", entry.media_type},
            {"size", entry.size},
            {"sha256", entry.sha256},
            {"notes", chosen.notes},
            {"content_base64", to_base64(read_content(snapshot, entry))}};
  if (with_text) json["text"] = text_of(snapshot, entry);
  print_json(json);
}

ChosenVersion chosen_version(const CatArguments& arguments, const storage::Snapshot& snapshot,
                             const storage::CaptureInfo* capture, const std::string& url) {
  const auto moment = arguments.at.empty() ? "" : moment_of(arguments.at);
  if (!arguments.variant.empty())
    return variant_by(snapshot, capture, moment, url, to_lower(arguments.variant));
  return capture ? version_in(snapshot, *capture, url) : version_by(snapshot, moment, url);
}

/// An address that is shown redacted may have had another secret on each night.
ChosenVersion exact_version(const CatArguments& arguments, const storage::Snapshot& snapshot,
                            const storage::CaptureInfo* capture) {
  const auto url = known_exact_url(snapshot, arguments.url);
  auto urls = addresses_with_secret(snapshot, url);
  if (urls.empty()) urls.push_back(url);
  for (auto next = urls.begin();; ++next) {
    try {
      return chosen_version(arguments, snapshot.exact(), capture, *next);
    } catch (const StorageError&) {
      throw;
    } catch (const std::runtime_error& error) {
      if (next + 1 == urls.end()) throw std::runtime_error{replace_all(error.what(), *next, url)};
    }
  }
}

Exit run_cat(const CatArguments& arguments, const CommonOptions& common) {
  const storage::Snapshot snapshot{existing_archive(common)};
  const auto* capture =
      arguments.capture.empty() ? nullptr : &capture_by(snapshot, arguments.capture, arguments.at);
  const bool is_terminal = ::isatty(STDOUT_FILENO) != 0;
  auto chosen =
      is_terminal ? chosen_version(arguments, snapshot, capture, known_url(snapshot, arguments.url))
                  : exact_version(arguments, snapshot, capture);
  const auto& entry = chosen.sighting.entry;
  if (is_redacted(entry)) chosen.notes.push_back(entry.message);
  if (entry.reason == Reason::secret)
    chosen.notes.emplace_back("For the exact bytes, send them to a file, with > FILE.");
  if (body_holds_secret(entry))
    chosen.notes.emplace_back(
        "This is not redacted, and holds a password, token or cookie. Take care who gets it.");
  if (storage::is_from_cache(entry)) {
    chosen.notes.emplace_back("These bytes were taken from a cache, not fetched by the capture.");
  }
  if (const auto& imported = chosen.sighting.capture->imported) {
    chosen.notes.push_back(fmt::format("These bytes were imported from {}.", imported->name));
  }

  if (common.json) {
    print_version_json(snapshot, chosen, arguments.text);
  } else if (arguments.text) {
    print_readable(text_of(snapshot, entry));
  } else if (is_terminal) {
    print_on_terminal(snapshot, entry);
  } else {
    // Twice, so that no byte leaves before all have been checked, however many there are.
    read_content(snapshot, entry.content_record(), entry.sha256, [](std::string_view) {});
    read_content(snapshot, entry.content_record(), entry.sha256, print_text);
  }
  print_notes(chosen.notes);
  return capture || snapshot.is_whole() ? Exit::done : Exit::gaps;
}

}  // namespace

Command cat_command() {
  const auto arguments = std::make_shared<CatArguments>();
  return {
      "cat",
      "Write the exact bytes that a URL had",
      "sitekeep cat /fares.html --at 2026-12-25 --archive example.com > fares.html",
      {{"url", "URL",
        "The page or file, as an address or a path. A path such as /fares.html is one on the "
        "archive's site",
        &arguments->url, true},
       {"at", "DATE", "Give the last version that was seen by then [the newest]", &arguments->at},
       {"capture", "ID", "Give the version that this capture holds [the newest]",
        &arguments->capture},
       {"variant", "NAME",
        "Give another stored form of the page. The names are dom (the page as its scripts drew "
        "it), screenshot, clicks (the page after sitekeep clicked in it) and post (the answer to a "
        "form). The start of a name will do [what "
        "the server sent]",
        &arguments->variant},
       {"text", "", "Print the title and the words, and not the bytes", &arguments->text}},
      [arguments](const CommonOptions& common) { return run_cat(*arguments, common); }};
}

}  // namespace sitekeep::cli
