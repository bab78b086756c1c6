#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/input/pasted_digest.hpp"
#include "cli/jobs/many_sites.hpp"
#include "cli/jobs/verify_archive.hpp"
#include "cli/jobs/verify_plain_bag.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/delivery_arguments.hpp"
#include "cli/output/attestation_lines.hpp"
#include "cli/output/output.hpp"
#include "cli/output/problem_list.hpp"
#include "cli/output/quoting.hpp"
#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "report/verify/verify.hpp"
#include "report/verify/wacz_check.hpp"
#include "storage/checks/archive_check.hpp"
#include "storage/writer/report_names.hpp"

namespace sitekeep::cli {
namespace {

struct VerifyArguments {
  std::filesystem::path path;
  std::vector<std::string> expected;
  std::filesystem::path trust;
  bool repair = false;
  bool record = false;
  std::string from;
  DeliveryArguments store;
};

std::string_view made_at_packing(const report::Verdict& verdict, bool is_wacz) {
  if (is_wacz) return "the page list and the headers";
  if (verdict.audit.empty())
    return "index.html, the other pages and lists, any PDF, the viewing copies and the headers";
  return "the three answers, the pages, the CSV files, audit.json and the choice of versions. Nor "
         "does it cover the ledger's entries that are newer than the last capture";
}

/// What a report without problems has been shown to be, and no more.
std::string assurance(const report::Verdict& verdict, const std::vector<std::string>& expected,
                      bool is_wacz) {
  constexpr std::string_view kRemovalsNotCovered =
      " But only the seal covers what is said to be erased or redacted, so a redacted copy here "
      "could have been altered.";
  if (verdict.attestations.signature.trusted) return "Nothing has changed since it was signed.";
  if (std::ranges::count(expected, verdict.seal) > 0) {
    return "The seal is the one expected: nothing has changed since packing.";
  }
  if (!verdict.attestations.stamp.trusted && !verdict.captures.empty() &&
      std::ranges::all_of(verdict.captures, &report::CheckedCapture::is_vouched)) {
    const bool has_removals = !verdict.removed.empty() || !verdict.unproved_copies.empty();
    return fmt::format(
        "The signature or time-stamp made at capture covers the captured files, with their "
        "addresses and times: those have not changed since. It does not cover what was made later, "
        "at packing: {}. Only the seal covers those.{}",
        made_at_packing(verdict, is_wacz), has_removals ? kRemovalsNotCovered : "");
  }
  if (!expected.empty() && (!verdict.removed.empty() || !verdict.unproved_copies.empty())) {
    return std::string{"The capture digest is the one expected."}.append(kRemovalsNotCovered);
  }
  if (!expected.empty()) {
    return fmt::format(
        "The capture digest is the one expected: the captured files have not changed. Only the "
        "seal covers {} and the headers.",
        is_wacz ? "the page list" : "index.html, the viewing copies");
  }
  if (verdict.attestations.stamp.trusted) {
    return "Nothing has changed since that time. A time-stamp does not say who packed the report.";
  }
  if (!verdict.audit.empty())
    return "To rule out that the audit was rewritten after packing, run this again with --expect "
           "and the seal that you got separately.";
  return "To rule out that the files and their lists were rewritten together after packing, run "
         "this again with --expect and a seal or capture digest that you got separately.";
}

void print_unproved(const std::vector<std::string>& urls, std::string_view why) {
  if (urls.empty()) return;
  print_line(fmt::format("Seal alone:     {}{}, {}", urls.front(),
                         urls.size() > 1 ? fmt::format(" and {} more", urls.size() - 1) : "", why));
}

void print_verdict(const report::Verdict& verdict, const std::vector<std::string>& expected,
                   bool is_wacz) {
  print_problems(verdict.problems);
  const auto files = format_count(verdict.files, "file");
  if (report::only_certificates_are_missing(verdict.problems)) {
    print_line(
        fmt::format("NOT CONFIRMED: {} match their manifests, but a certificate is missing from "
                    "the --trust file, so the check could not be finished.",
                    files));
    return;
  }
  if (!verdict.problems.empty()) {
    print_line(fmt::format("FAILED: {} in a report of {}.",
                           format_count(verdict.problems.size(), "problem"), files));
    return;
  }
  print_line(fmt::format("OK: {} ({}) match their manifests.", files, format_size(verdict.bytes)));
  for (const auto& path : verdict.unavailable) {
    print_line("Left out, as damaged in the archive or as holding a secret: " + path);
  }
  constexpr std::string_view kWhy = ", which holds a password, token or cookie";
  for (const auto& url : verdict.redacted)
    print_line(fmt::format("Redacted copy:  {}{}", url, kWhy));
  for (const auto& url : verdict.withheld)
    print_line(fmt::format("Withheld:       {}{}", url, kWhy));
  for (const auto& phrase : verdict.removed) print_line("Removed:        " + phrase);
  for (const auto& sentence : verdict.left_out) print_line("Not listed:     " + sentence);
  print_unproved(verdict.unproved, "which no capture digest proves");
  print_unproved(verdict.unproved_copies, "which is said to be erased or redacted");
  if (verdict.is_of_search)
    print_line(
        "Seal alone:     what the search found or did not find, since it is not repeated here");
  for (const auto& sentence : verdict.audit) print_line(sentence);
  constexpr std::size_t kMostNamed = 5;
  const auto count = verdict.captures.size();
  const bool is_counted = count > kMostNamed || (verdict.is_of_search && count == 0);
  if (verdict.audit.empty())
    print_line(fmt::format("Capture:        {} of {}",
                           is_counted ? format_count(count, "capture") : verdict.capture_id,
                           verdict.site));
  if (!verdict.capture_digest.empty()) print_line("Capture digest: " + verdict.capture_digest);
  print_line("Seal:           " + verdict.seal);
  print_attestations(verdict.attestations, verdict.captures);
  print_line(assurance(verdict, expected, is_wacz));
}

nlohmann::ordered_json verdict_json(const report::Verdict& verdict,
                                    const std::filesystem::path& path) {
  const auto known = [](const std::string& text) {
    return text.empty() ? nlohmann::ordered_json{} : nlohmann::ordered_json(text);
  };
  auto unproved = verdict.unproved;
  std::ranges::copy(verdict.unproved_copies, std::back_inserter(unproved));
  return {{"ok", verdict.problems.empty()},
          {"path", absolute(path).string()},
          {"capture_id", known(verdict.capture_id)},
          {"capture_digest", known(verdict.capture_digest)},
          {"seal", known(verdict.seal)},
          {"signature", attested_json(verdict.attestations.signature)},
          {"timestamp", attested_json(verdict.attestations.stamp)},
          {"night_proofs", night_proofs_json(verdict.captures)},
          {"unproved", unproved},
          {"files", verdict.files},
          {"bytes", verdict.bytes},
          {"unavailable", verdict.unavailable},
          {"removed", verdict.removed},
          {"redacted", verdict.redacted},
          {"withheld", verdict.withheld},
          {"audit", verdict.audit},
          {"left_out", verdict.left_out},
          {"problems", problems_json(verdict.problems)}};
}

/// An alert or a log may name a report that --keep-reports has removed since.
void refuse_dropped_report(const std::filesystem::path& path) {
  const auto name = storage::parse_report_name(path.filename().native());
  if (std::error_code unknown; !name || exists(path, unknown) || unknown) return;
  const storage::Archive archive{absolute(path).parent_path().parent_path()};
  if (!archive.is_finished(name->capture_id)) return;
  refuse_expired(storage::Snapshot{archive}, name->capture_id);
  throw StorageError{
      path,
      fmt::format(
          "is not there, but its capture is. If the site has a settings file, use "
          "--config FILE in place of --archive below, so that the report is signed as it was. "
          "To pack it again, run: sitekeep report --capture {} --format {} --archive {}",
          name->capture_id, name->format, shell_word(archive.root().string()))};
}

Exit verify_sites(const std::filesystem::path& place, const VerifyArguments& arguments,
                  const CommonOptions& common, const CommandTable& commands) {
  if (!arguments.expected.empty() || !arguments.from.empty()) {
    throw std::invalid_argument{
        "--expect and --from are for one site; name its archive, or its settings with --config"};
  }
  return print_for_each_site(find_sites({place}, commands), "verify", common, "Found whole:");
}

Exit run_verify(const VerifyArguments& arguments, const CommonOptions& common,
                const CommandTable& commands) {
  const auto& path = arguments.path.empty() ? common.archive : arguments.path;
  if (path.empty())
    throw std::invalid_argument{"name a report, an archive or a folder of sites to verify"};
  const bool is_from_settings = arguments.path.empty() && !common.config.empty();
  if (!is_from_settings && holds_sites(path))
    return verify_sites(path, arguments, common, commands);
  if (is_from_settings && !storage::looks_like_archive(path) &&
      (!exists(path) || exists(path / storage::kLedgerFolder)))
    throw std::runtime_error{no_capture_yet(path)};
  if (!arguments.from.empty() && !arguments.repair)
    throw std::invalid_argument{
        "--from needs --repair. Add it to mend the archive from that replica"};
  std::vector<std::string> expected;
  for (const auto& text : arguments.expected)
    std::ranges::move(read_pasted_digests(text), std::back_inserter(expected));

  if (storage::looks_like_archive(path)) {
    const auto store =
        arguments.from.empty() ? nullptr : load_store(arguments.store, "from", arguments.from);
    return verify_archive(storage::Archive{path},
                          {.expected = expected,
                           .repair = arguments.repair,
                           .record = arguments.record,
                           .replica = store.get(),
                           .trust = arguments.trust,
                           .settings = common.config},
                          common.json);
  }
  if (arguments.repair) {
    throw std::invalid_argument{
        fmt::format("--repair is for archives, and {} has no captures/ folder. If it is a damaged "
                    "report, keep it, and pack a new one with `sitekeep report`",
                    path.string())};
  }
  refuse_dropped_report(path);
  const auto files = report::open_report(path);
  if (auto plain = report::verify_plain_bag(*files)) {
    const bool wants_report = !expected.empty() || !arguments.trust.empty();
    return conclude_plain_bag(std::move(*plain), path, wants_report, common.json);
  }
  const auto verdict = report::verify_report(*files, path, expected, {}, arguments.trust);
  if (common.json) {
    print_json(verdict_json(verdict, path));
  } else {
    print_verdict(verdict, expected, report::is_wacz(*files));
  }
  return verdict.problems.empty() ? Exit::done : Exit::failed;
}

}  // namespace

Command verify_command(const CommandTable& commands) {
  const auto arguments = std::make_shared<VerifyArguments>();
  return {
      "verify",
      "Check that an archive or a report is whole and unaltered",
      "sitekeep verify audit.zip --expect SEAL",
      with_store_options(
          {{"path", "PATH",
            "A report, an archive, or a folder of sites. A report may be zipped or unpacked, and "
            "an exhibit, an audit, a WACZ or any other package in the BagIt format will do too. A "
            "folder of sites holds "
            "archives or settings files",
            &arguments->path, true},
           {"expect", "DIGEST",
            "Require this seal or digest, which you got separately. Without it, someone could have "
            "rewritten the files together with their checksums. Give the seal (a checksum of the "
            "whole report) that was printed when the report was packed, or the digest of a capture "
            "or of a ledger entry",
            &arguments->expected},
           {"trust", "CA_FILE",
            "Require a signature or time-stamp that you trust. The file holds the certificates of "
            "both the signer and the time-stamp authority, or the root certificates of their "
            "issuers [do not check who has signed]",
            &arguments->trust},
           {"repair", "",
            "Mend what can be rebuilt from the archive's records. Those are the folders pages/ and "
            "assets/, and the archive's index, catalog.sqlite",
            &arguments->repair},
           typed_only(secret({"from", "DEST",
                              "With --repair, also fetch from this replica. That mends the "
                              "captures and the ledger themselves",
                              &arguments->from})),
           {"record", "",
            "Note in the archive that it was found whole. `sitekeep status` then shows when that "
            "was",
            &arguments->record}},
          arguments->store),
      [arguments, commands](const CommonOptions& common) {
        return run_verify(*arguments, common, commands);
      },
      "Every file is read and compared with the digest that was recorded for it. The exit code is "
      "0 if all is whole, and 1 if it is not. Nothing that was captured is changed unless you give "
      "--repair."};
}

}  // namespace sitekeep::cli
