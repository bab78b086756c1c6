#include "report/pages/pages.hpp"

#include <fmt/format.h>

#include "embedded/bag_audit_js.hpp"
#include "embedded/page_js.hpp"
#include "embedded/powershell_check_txt.hpp"
#include "embedded/readme_en_txt.hpp"
#include "embedded/readme_ko_txt.hpp"
#include "embedded/report_check_js.hpp"
#include "embedded/sha256_js.hpp"
#include "embedded/shell_check_txt.hpp"
#include "embedded/statement_html.hpp"
#include "embedded/verify_html.hpp"
#include "embedded/verify_page_js.hpp"
#include "report/layout.hpp"
#include "report/pages/certificates.hpp"
#include "report/pages/index_page.hpp"
#include "report/pages/json_text.hpp"
#include "report/pages/summary.hpp"

namespace sitekeep::report {
namespace {

void add_verify_page(const Edition& edition) {
  const auto array = [](const auto& names) { return script_strings({names.begin(), names.end()}); };
  Fields fields;
  fields.markup("layout",
                fmt::format(R"({{"digest":{},"format":{},"derived":{},"unlisted":{}}})",
                            script_string(edition.contents.info.digest), storage::kFormatVersion,
                            array(kDerivedFiles), array(storage::kUnlistedFiles)));
  edition.add_page(kVerifyPage, edition.words.say("verify_title"),
                   edition.render(embedded::kVerifyHtml, fields),
                   {.files = {embedded::kPageJs, embedded::kSha256Js, embedded::kBagAuditJs,
                              embedded::kReportCheckJs, embedded::kVerifyPageJs},
                    .messages = {"check_"}});
}

Fields host_fields(const std::string& origin, const storage::HostFacts& facts, const Words& words) {
  std::vector<Fields> chain;
  for (const auto& pem : facts.certificates) {
    const auto certificate = read_certificate(pem);
    chain.push_back({{"label", words.count("certificate_number", chain.size() + 1)},
                     {"sha256", certificate ? certificate->sha256 : ""}});
    chain.back().texts("lines", describe(certificate, words));
  }
  Fields host{{"origin", origin}, {"addresses", fmt::to_string(fmt::join(facts.addresses, ", "))}};
  host.list("chain", chain);
  return host;
}

void add_statement(const Edition& edition) {
  const auto& info = edition.contents.info;
  std::vector<Fields> hosts;
  hosts.reserve(info.hosts.size());
  for (const auto& [origin, facts] : info.hosts) {
    hosts.push_back(host_fields(origin, facts, edition.words));
  }
  std::vector<Fields> settings;
  for (const auto& [name, value] : json_members(info.settings_json)) {
    settings.push_back({{"name", name}, {"value", value}});
  }
  auto fields = summary_fields(edition);
  fields.list("hosts", hosts).list("settings", settings);
  edition.add_page(kStatementPage, edition.words.say("statement_title"),
                   edition.render(embedded::kStatementHtml, fields));
}

/// With a byte order mark and CRLF, for Notepad.
void add_readme(const Edition& edition) {
  Fields fields;
  fields.markup("shell_check", embedded::kShellCheckTxt);
  fields.markup("powershell_check", embedded::kPowershellCheckTxt);
  const auto& claim = edition.options.attestation;
  const bool stamped = claim.stamp == AttestationClaim::Stamp::attached;
  fields.text("signer", claim.signer).flag("stamped", stamped);
  fields.text("stamped_file",
              claim.signer.empty() ? storage::kTagManifest : storage::kSignatureFile);
  fields.flag("stamp_failed", claim.stamp == AttestationClaim::Stamp::not_obtained);
  fields.flag("attested", stamped || !claim.signer.empty());
  const bool korean = edition.options.language == "ko";
  std::string text = "\uFEFF";
  for (const char c :
       edition.render(korean ? embedded::kReadmeKoTxt : embedded::kReadmeEnTxt, fields)) {
    if (c == '\n') text += '\r';
    text += c;
  }
  edition.bag.add_text(kReadme, text);
}

}  // namespace

void add_pages(storage::BagWriter& bag, const storage::Archive& archive, const Contents& contents,
               const PageOptions& options, const storage::Advance& advance) {
  const Edition edition{bag, archive, contents, options, advance};
  add_index_page(edition);
  add_verify_page(edition);
  add_statement(edition);
  add_readme(edition);
}

}  // namespace sitekeep::report
