#include "cli/output/attestation_lines.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <tuple>

#include "cli/output/output.hpp"
#include "common/base/json.hpp"

namespace sitekeep::cli {
namespace {

bool names_anyone(const report::Attestations& attestations) {
  return !attestations.signature.by.empty() || !attestations.stamp.by.empty();
}

void print_own_attestations(const report::Attestations& attestations) {
  const auto& [signature, stamp, stamp_not_obtained] = attestations;
  if (!signature.by.empty()) {
    print_line("Package signed by: " + signature.by);
    if (!signature.at.empty()) {
      print_line(fmt::format("Package signed at: {}, by the signer's own clock", signature.at));
    }
  }
  if (!stamp.by.empty()) {
    print_line(fmt::format("Package time-stamped: {}, by {}", stamp.at, stamp.by));
  } else if (stamp_not_obtained) {
    print_line(
        "Package time-stamped: no. A time-stamp was asked for, but the authority gave none.");
  }
}

/// Captures that have the same signer and authority share their lines. The labels are the report's.
void print_night_proofs(const std::vector<report::CheckedCapture>& captures) {
  std::map<std::tuple<std::string, std::string, bool>, std::vector<const report::CheckedCapture*>>
      groups;
  for (const auto& capture : captures) {
    const auto& found = capture.attestations;
    groups[{found.signature.by, found.stamp.by, capture.distrust.empty()}].push_back(&capture);
  }
  for (auto& [key, group] : groups) {
    std::ranges::sort(group, {}, &report::CheckedCapture::id);
    const auto& [signer, authority, is_without_doubt] = key;
    const auto& last = *group.back();
    const bool is_one = group.size() == 1;
    const auto which =
        is_one ? "capture " + last.id
               : fmt::format("{} captures, {} to {}", group.size(), group.front()->id, last.id);
    if (!signer.empty()) print_line(fmt::format("Capture signed by: {} ({})", signer, which));
    if (!authority.empty())
      print_line(fmt::format("Capture time-stamped: {}, by {} ({}{})", last.attestations.stamp.at,
                             authority, is_one ? "" : "the last of ", which));
    if (signer.empty() && authority.empty())
      print_line(fmt::format("Neither signed nor time-stamped: {}", which));
    if (!is_without_doubt)
      print_line(fmt::format("The certificates in --trust do not vouch for {}.", which));
  }
}

void print_stamps_apart(const std::vector<report::CheckedCapture>& captures) {
  const auto is_apart = [](const auto& capture) { return !capture.doubtful_end.empty(); };
  const auto first = std::ranges::find_if(captures, is_apart);
  if (first == captures.end()) return;
  const auto more = std::ranges::count_if(captures, is_apart) - 1;
  print_line(fmt::format(
      "Times differ:   capture {} says that it ended at {}, but was stamped at {}{}. Only the time "
      "of a stamp is vouched for.",
      first->id, first->doubtful_end, first->attestations.stamp.at,
      more > 0 ? fmt::format(", and {} more are over an hour apart too", more) : ""));
}

}  // namespace

void print_attestations(const report::Attestations& bag,
                        const std::vector<report::CheckedCapture>& captures) {
  print_own_attestations(bag);
  const bool has_night_proof =
      std::ranges::any_of(captures, names_anyone, &report::CheckedCapture::attestations);
  if (has_night_proof) print_night_proofs(captures);
  print_stamps_apart(captures);
  if (bag.is_trusted() || std::ranges::any_of(captures, &report::CheckedCapture::is_vouched)) {
    const bool are_all_trusted =
        std::ranges::all_of(captures, [](const auto& each) { return each.distrust.empty(); });
    print_line(
        fmt::format("{} certificates lead to one that you trust. Revocation was not checked.",
                    are_all_trusted ? "These" : "The other"));
  } else if (names_anyone(bag) || has_night_proof) {
    print_line(
        "Not checked: whether these names are true, since anyone can make a certificate. To check "
        "them, add --trust with a file of the certificates that you trust.");
  }
}

nlohmann::ordered_json night_proofs_json(const std::vector<report::CheckedCapture>& captures) {
  auto json = Json::array();
  for (const auto& capture : captures) {
    json.push_back({{"id", capture.id},
                    {"capture_digest", capture.digest.empty() ? Json{} : Json(capture.digest)},
                    {"signature", attested_json(capture.attestations.signature)},
                    {"timestamp", attested_json(capture.attestations.stamp)},
                    {"times_differ", !capture.doubtful_end.empty()},
                    {"vouched", capture.is_vouched}});
  }
  return json;
}

nlohmann::ordered_json attested_json(const report::Attested& attested) {
  if (attested.by.empty()) return nullptr;
  return {{"by", attested.by},
          {"at", attested.at.empty() ? Json{} : Json(attested.at)},
          {"trusted", attested.trusted}};
}

}  // namespace sitekeep::cli
