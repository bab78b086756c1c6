#include "cli/output/attestation_lines.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/output/output.hpp"
#include "common/base/json.hpp"

namespace sitekeep::cli {

void print_attestations(const report::Attestations& attestations) {
  const auto& [signature, stamp, stamp_not_obtained] = attestations;
  if (!signature.by.empty()) {
    print_line("Signed by:      " + signature.by);
    if (!signature.at.empty()) {
      print_line(fmt::format("Signed at:      {}, by the signer's own clock", signature.at));
    }
  }
  if (!stamp.by.empty()) {
    print_line(fmt::format("Time-stamp:     {}, by {}", stamp.at, stamp.by));
  } else if (stamp_not_obtained) {
    print_line("Time-stamp:     none; one was asked for, but the authority gave none");
  }
  if (signature.trusted || stamp.trusted) {
    print_line("These certificates lead to one that you trust. Revocation was not checked.");
  } else if (!signature.by.empty() || !stamp.by.empty()) {
    print_line(
        "Not checked: whether these names are true, since anyone can make a certificate. Pass "
        "--trust CA_FILE.");
  }
}

nlohmann::ordered_json attested_json(const report::Attested& attested) {
  if (attested.by.empty()) return nullptr;
  return {{"by", attested.by},
          {"at", attested.at.empty() ? Json{} : Json(attested.at)},
          {"trusted", attested.trusted}};
}

}  // namespace sitekeep::cli
