#include "cli/jobs/verify_archive.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>
#include <set>

#include "cli/input/interrupt.hpp"
#include "cli/jobs/delivery_run.hpp"
#include "cli/output/attestation_lines.hpp"
#include "cli/output/output.hpp"
#include "cli/output/problem_list.hpp"
#include "cli/output/progress_line.hpp"
#include "cli/output/quoting.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "common/base/timestamp.hpp"
#include "storage/catalog/catalog.hpp"
#include "storage/checks/archive_check.hpp"
#include "storage/checks/catalog_check.hpp"
#include "storage/checks/ledger_check.hpp"
#include "storage/checks/record_check.hpp"
#include "storage/replica/restore.hpp"
#include "storage/writer/upkeep.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::cli {
namespace {

using storage::ArchiveVerdict;

std::string describe_loss(const storage::Loss& loss) {
  const auto& captures = loss.captures;
  const auto when = captures.size() == 1 ? "capture " + captures.front()
                                         : fmt::format("{} captures, {} to {}", captures.size(),
                                                       captures.front(), captures.back());
  return fmt::format("{}: the stored version is damaged or missing for {}; {}", loss.url, when,
                     loss.copy.empty()
                         ? "the archive has no other copy"
                         : "its record must be restored, but a good copy remains in " + loss.copy);
}

void print_archive_findings(const ArchiveVerdict& verdict) {
  constexpr std::size_t kForeignShown = 20;
  const auto line = [](std::string_view label, const std::string& text) {
    print_line(fmt::format("{:<11}{}", label, text));
  };
  for (const auto& path : verdict.foreign | std::views::take(kForeignShown)) {
    line("foreign", path + ": does not belong to the archive's records, and is left alone");
  }
  if (verdict.foreign.size() > kForeignShown) {
    line("foreign",
         fmt::format("and {} more, which --json lists", verdict.foreign.size() - kForeignShown));
  }
  for (const auto& id : verdict.unfinished) {
    line("unfinished", "captures/" + id + ": is running or was interrupted, and is not checked");
  }
  for (const auto& done : verdict.repaired) line("repaired", done.path + ": " + done.message);
  for (const auto& phrase : verdict.removed) line("removed", phrase);
  print_problems(verdict.problems);
  for (const auto& loss : verdict.losses) line("lost", describe_loss(loss));
  for (const auto& note : verdict.notes) print_line(note);
}

/// Names each replica that once held everything, the newest first, but not the one just tried.
void print_repair_from_replica(const storage::Archive& archive, const ArchiveJob& job) {
  auto replicas = storage::replica_notes(archive);
  std::erase_if(replicas, [&](const auto& note) {
    return note.replicated_at.empty() ||
           (job.replica != nullptr && job.replica->name() == note.destination);
  });
  std::ranges::sort(replicas, std::ranges::greater{}, &storage::ReplicaNote::replicated_at);
  if (replicas.empty()) {
    print_line(
        fmt::format("If you have {} replica, then run: sitekeep verify {} --repair --from REPLICA",
                    job.replica != nullptr ? "another" : "a", shell_word(archive.root().string())));
  }
  for (const auto& note : replicas) {
    print_line(fmt::format("To repair it from the replica that was last complete at {}, run:",
                           note.replicated_at));
    print_line(fmt::format(
        "  sitekeep verify {} --repair --from {}{}", shell_word(archive.root().string()),
        shell_word(note.destination),
        job.settings.empty() ? "" : " --config " + shell_word(absolute(job.settings).string())));
    if (job.settings.empty() && !note.destination.starts_with('/'))
      print_line("If the site's settings file holds the login for that server, add --config FILE.");
  }
}

void print_archive_failure(const storage::Archive& archive, const ArchiveVerdict& verdict,
                           const ArchiveJob& job) {
  if (report::only_certificates_are_missing(verdict.problems)) {
    print_line(
        "NOT CONFIRMED: no damage was found, but a certificate is missing from the --trust file, "
        "so the check could not be finished.");
    return;
  }
  print_line(fmt::format(
      "FAILED: {} in an archive of {}{}.", format_count(verdict.problems.size(), "problem"),
      format_count(verdict.captures, "capture"), job.repair ? " cannot be repaired" : ""));
  const auto in_record = [](const auto& problem) {
    return problem.path.starts_with("captures") || problem.path.starts_with("ledger");
  };
  if (std::ranges::all_of(verdict.problems, [](const auto& problem) {
        return problem.kind == Problem::Kind::untrusted ||
               problem.message.ends_with(storage::kEraseAgain);
      }))
    return;
  if (archive.is_replica()) {
    print_line(
        "This is a replica. To mend it, run `sitekeep replicate --check` for the archive that it "
        "was copied from.");
    return;
  }
  if (!job.repair && !std::ranges::all_of(verdict.problems, in_record)) {
    print_line(
        "Run this command again with --repair. That rebuilds pages/, assets/ and the catalog from "
        "the stored captures.");
  }
  if (std::ranges::any_of(verdict.problems, in_record)) {
    print_line(
        "The files in captures/ and ledger/ are the evidence itself, and only a backup or a "
        "replica can restore them. Copy the archive as it is now before you restore anything.");
    print_repair_from_replica(archive, job);
  }
}

void print_restored(const storage::Archive& archive, const net::Store& replica,
                    const ArchiveVerdict& verdict) {
  const auto root = archive.root().string();
  print_line(
      verdict.repaired.empty()
          ? fmt::format("Nothing was restored, since {} lacks nothing of the replica at {}.", root,
                        replica.name())
          : fmt::format("Restored the archive {} from the replica at {}.", root, replica.name()));
}

void print_archive_success(const ArchiveVerdict& verdict, const std::vector<std::string>& expected,
                           const std::vector<report::CheckedCapture>& proofs) {
  print_line(
      fmt::format("OK: {} and {} are whole. So are pages/ and assets/, which hold the newest "
                  "version of everything that any capture stored ({}).",
                  format_count(verdict.captures, "capture"),
                  format_count(verdict.records, "record"), format_count(verdict.files, "file")));
  if (verdict.captures == 0) return;
  print_line("Newest capture: " + verdict.newest_id);
  print_line("Capture digest: " + verdict.newest_digest);
  if (!verdict.ledger_digest.empty()) print_line("Ledger digest:  " + verdict.ledger_digest);
  print_attestations({}, proofs);
  if (std::ranges::count(expected, verdict.ledger_digest) > 0) {
    print_line(
        "That is the digest expected: no entry up to it, and no capture before that entry, was "
        "removed or rewritten.");
  } else if (std::ranges::count(expected, verdict.newest_digest) > 0) {
    print_line("That is the digest expected: no capture up to it was removed or rewritten.");
  } else if (!expected.empty()) {
    print_line(
        "The digest expected is an earlier capture's, and says nothing of the later ones. To check "
        "those too, give the newest digest that you kept.");
  } else {
    print_line(
        "To rule out that the newest captures were removed or rewritten, run this again with "
        "--expect and a capture digest that you kept elsewhere.");
  }
}

nlohmann::ordered_json archive_verdict_json(const storage::Archive& archive,
                                            const ArchiveVerdict& verdict,
                                            const std::vector<report::CheckedCapture>& proofs) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json{} : Json(text); };
  auto lost = Json::array();
  for (const auto& loss : verdict.losses) {
    lost.push_back({{"url", loss.url},
                    {"sha256", loss.sha256},
                    {"captures", loss.captures},
                    {"copy", or_null(loss.copy)}});
  }
  return {{"ok", verdict.problems.empty()},
          {"path", archive.root().string()},
          {"capture_id", or_null(verdict.newest_id)},
          {"capture_digest", or_null(verdict.newest_digest)},
          {"ledger_digest", or_null(verdict.ledger_digest)},
          {"removed", verdict.removed},
          {"captures", verdict.captures},
          {"night_proofs", night_proofs_json(proofs)},
          {"records", verdict.records},
          {"files", verdict.files},
          {"problems", problems_json(verdict.problems)},
          {"lost", lost},
          {"repaired", problems_json(verdict.repaired)},
          {"foreign", verdict.foreign},
          {"unfinished", verdict.unfinished},
          {"notes", verdict.notes}};
}

ArchiveVerdict repair_with(const storage::Archive& archive, const ArchiveJob& job,
                           const Progress& progress) {
  // Each refuses a newer format, before a lock leaves its mark.
  storage::require_known_format(archive);
  static_cast<void>(storage::read_catalog_facts(storage::Snapshot{archive}));
  if (job.replica != nullptr) refuse_own_folder(archive, *job.replica);
  const auto fetched = job.replica != nullptr
                           ? storage::fetch_from_replica(archive, *job.replica, progress)
                           : std::vector<Problem>{};
  const storage::Writer writer{archive, "verify --repair"};
  auto verdict = storage::repair_archive(writer, job.expected, progress);
  writer.forget(storage::Derived::Forget::everything);
  for (const auto& file : fetched)
    (file.kind == Problem::Kind::unexpected ? verdict.problems : verdict.repaired).push_back(file);
  return verdict;
}

/// Checks each capture's signature and time-stamp. A capture.json that is damaged has its problem
/// already.
std::vector<report::CheckedCapture> check_night_proofs(const storage::Snapshot& snapshot,
                                                       const report::Trust& trust,
                                                       ArchiveVerdict& verdict) {
  std::vector<report::CheckedCapture> proofs;
  for (const auto* captures : {&snapshot.expired(), &snapshot.captures()}) {
    for (const auto& capture : *captures) {
      if (!capture.digest.empty())
        proofs.push_back(check_night_proof(snapshot, capture, trust, verdict.problems));
    }
  }
  std::ranges::sort(proofs, {}, &report::CheckedCapture::id);
  note_vouched(proofs);
  return proofs;
}

void require_vouched(const std::vector<report::CheckedCapture>& proofs, ArchiveVerdict& verdict) {
  // The newest of them is the one to name, since its proof would cover the others.
  const auto newest_first = proofs | std::views::reverse;
  const auto bare = std::ranges::find(newest_first, false, &report::CheckedCapture::is_vouched);
  if (bare == newest_first.end() && !proofs.empty()) return;
  if (!proofs.empty() && !bare->distrust.empty()) {
    std::ranges::copy(bare->distrust, std::back_inserter(verdict.problems));
    return;
  }
  verdict.problems.push_back({Problem::Kind::untrusted,
                              proofs.empty() ? "captures" : "captures/" + bare->id,
                              "has neither a signature nor a time-stamp for --trust to check"});
}

/// So that nothing is sent from an archive that has failed, and `status` tells of it. The note
/// names no path outside the record, since that would be an address which no erasure reaches.
void remember_damage(const storage::Archive& archive, ArchiveVerdict& verdict) {
  if (archive.is_replica()) return;
  std::vector<std::string_view> places;
  for (const auto& problem : verdict.problems) {
    // An interrupted removal has damaged nothing, and the next writer finishes it.
    if (problem.message != storage::kWasInterrupted && !problem.path.starts_with("outbox"))
      places.push_back(std::string_view{problem.path}.substr(0, problem.path.find('/')));
  }
  const auto damage =
      places.empty() ? ""
                     : fmt::format("the `verify` of {} found {} in {}", format_time(current_time()),
                                   format_count(places.size(), "problem"),
                                   fmt::join(std::set(places.begin(), places.end()), ", "));
  try {
    note_damage(storage::Writer{archive}, damage);
  } catch (const std::runtime_error& error) {
    verdict.notes.push_back(fmt::format(
        "This result could not be saved, so `status` and `replicate` will not know it: {}.",
        error.what()));
  }
}

}  // namespace

Exit verify_archive(const storage::Archive& archive, const ArchiveJob& job, bool json) {
  const report::Trust trust{job.trust};
  defer_interrupts();
  ProgressLine line{true};
  const auto progress = line.watch();
  progress.begin("Checking");
  auto verdict = job.repair
                     ? repair_with(archive, job, progress)
                     : storage::check_archive(storage::Snapshot{archive}, job.expected, progress);
  const auto proofs = check_night_proofs(storage::Snapshot{archive}, trust, verdict);
  if ((job.repair || job.record) && verdict.problems.empty())
    note_verified(storage::Writer{archive});
  remember_damage(archive, verdict);
  if (trust) require_vouched(proofs, verdict);  // A stranger's signature is no damage.
  line.clear();
  if (!json && job.is_restore) {
    if (verdict.problems.empty()) print_restored(archive, *job.replica, verdict);
    verdict.repaired.clear();
  }
  if (json) {
    print_json(archive_verdict_json(archive, verdict, proofs));
  } else {
    print_archive_findings(verdict);
    verdict.problems.empty() ? print_archive_success(verdict, job.expected, proofs)
                             : print_archive_failure(archive, verdict, job);
  }
  return verdict.problems.empty() ? Exit::done : Exit::failed;
}

}  // namespace sitekeep::cli
