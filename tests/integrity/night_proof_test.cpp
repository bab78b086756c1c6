#include "tests/integrity/signed_site.hpp"

namespace sitekeep::test {
namespace {

/// Signed and stamped on each night, and packed only later, without the key.
struct SignedNights : SignedSite {
  nlohmann::json signed_night(int exit_code = 0) {
    auto options = sign_and_stamp;
    options.insert(options.end(), {"--report", "never", "--retry-delay", "0.01"});
    return capture(options, exit_code);
  }

  [[nodiscard]] std::string night_file(std::size_t night, const std::string& name) const {
    return "captures/" + ids.at(night) + '/' + name;
  }
};

}  // namespace

TEST_CASE_METHOD(SignedNights,
                 "openssl agrees with the signature and the stamp of a capture.json") {
  signed_night();
  CHECK(office.run({"ts", "-verify", "-data", folder(0) / "capture.p7s", "-in",
                    folder(0) / "capture.tsr", "-CAfile", "ca.pem"}) == 0);
  CHECK(office.run({"cms", "-verify", "-binary", "-inform", "DER", "-in", folder(0) / "capture.p7s",
                    "-content", folder(0) / "capture.json", "-CAfile", "ca.pem", "-purpose", "any",
                    "-out", "/dev/null"}) == 0);
}

TEST_CASE_METHOD(SignedNights, "without a key, the stamp is that of capture.json itself") {
  capture({"--report", "never", "--timestamp-url", office.authority.url()});
  CHECK(office.run({"ts", "-verify", "-data", folder(0) / "capture.json", "-in",
                    folder(0) / "capture.tsr", "-CAfile", "ca.pem"}) == 0);
  CHECK(trust(report()["report"], 0)["night_proofs"][0]["signature"].is_null());
}

TEST_CASE_METHOD(SignedNights, "whatever is packed later without the key bears the night's proof") {
  signed_night();
  const OpensslOffice stranger;
  for (const std::string& path :
       {report()["report"].get<std::string>(), exhibit({"/fares"}).string(),
        report({"--format", "wacz"})["report"].get<std::string>(), root.string()}) {
    CAPTURE(path);
    const auto proof = trust(path, 0).at("night_proofs").at(0);
    CHECK(proof["signature"]["by"] == "CN=김감사, O=Ferry");
    CHECK(proof["timestamp"]["by"] == "CN=Clock");
    CHECK(proof["vouched"] == true);
    CHECK_THAT(
        problems_in(answer_of({"verify", path, "--trust", stranger.file("ca.pem")}, 1)).at(0),
        Catch::StartsWith("untrusted") && Catch::Contains("/capture."));
  }
}

TEST_CASE_METHOD(SignedNights,
                 "a report that was not kept is packed again with its night's proof") {
  auto options = sign_and_stamp;
  options.insert(options.end(), {"--keep-reports", "1"});
  const std::string first = capture(options)["report"];
  capture(options);
  REQUIRE_FALSE(std::filesystem::exists(first));
  REQUIRE(report({"--capture", ids[0]})["report"] == first);
  const auto proof = trust(first, 0)["night_proofs"][0];
  CHECK_FALSE(proof["signature"].is_null());
  CHECK_FALSE(proof["timestamp"].is_null());
}

TEST_CASE_METHOD(SignedNights, "--keep-reports spares a report that has the only proof") {
  std::string first;
  SECTION("since the capture was not signed") {
    capture({"--report", "never"});
    first = report(sign_and_stamp)["report"];
  }
  SECTION("since the night's signature is damaged") {
    first = capture(sign_and_stamp)["report"];
    write_bytes(folder(0) / "capture.p7s", "damaged");
  }
  capture({"--keep-reports", "1"});
  CHECK(std::filesystem::exists(first));
}

TEST_CASE_METHOD(SignedNights, "the commands in README.txt check the night's proof") {
  signed_night();
  const auto bag = unpack(report({"--language", GENERATE("en", "ko")}));
  std::filesystem::copy(office.file("ca.pem"), bag.parent_path());
  const auto checked = run_process(
      {"sh", "-c", R"(tr -d '\r' <README.txt | grep '^  openssl ' | sh -e)"}, {.cwd = bag});
  CHECK(checked.exit_code == 0);
  CHECK_THAT(checked.out, Catch::Contains("Verification: OK") && Catch::Contains("Ferry"));
}

TEST_CASE_METHOD(SignedNights, "verify says what the night's proof does not cover") {
  signed_night();
  const auto said = sitekeep({"verify", exhibit({"/fares"}), "--trust", office.file("ca.pem")}).out;
  CHECK_THAT(said, Catch::Contains("Capture time-stamped: ") && Catch::Contains(", by CN=Clock") &&
                       Catch::Contains("does not cover what was made later") &&
                       !Catch::Contains("Nothing has changed"));
}

TEST_CASE_METHOD(SignedNights, "verify names the site that was signed, whatever the exhibit says") {
  signed_night();
  const auto bag = exhibit({"/fares"});
  replace_in(bag / "data/exhibit.json", R"("site": "127.0.0.1)", R"("site": "bank.example)");
  rewrite_bag_manifests(bag);
  CHECK_THAT(sitekeep({"verify", bag, "--trust", office.file("ca.pem")}).out,
             Catch::Contains(" of 127.0.0.1") && !Catch::Contains("bank.example"));
}

TEST_CASE_METHOD(SignedNights, "a stamp that is far from its capture's own time is pointed out") {
  const auto captured = answer_of(
      {"capture", server.url(), "--archive", root, "--timestamp-url", office.authority.url()}, 0,
      with_clock(GENERATE("-200d", "+2d", "-2h")));
  CHECK_THAT(captured["warnings"].dump(), Catch::Contains("check this machine's clock"));
  CHECK_THAT(read_bytes(unpack(captured) / "statement.html"), Catch::Contains("more than an hour"));
  const auto bag = exhibit({"/fares"});
  CHECK_THAT(read_bytes(bag / "index.html"), Catch::Contains("nobody else vouches for that time"));
  CHECK(trust(bag, 0)["night_proofs"][0]["times_differ"] == true);
}

TEST_CASE_METHOD(SignedNights, "the nights do not vouch for an audit that withholds a link") {
  signed_night();
  server.serve("/fares", "<p>A ticket costs 12.");
  signed_night();
  answer_of({"review", "/fares", "--as", "approved", "--archive", root});
  const auto audit = [&](const std::string& name) {
    signed_night();
    return answer_of({"audit", root, "--output", dir / name})["audit"].get<std::string>();
  };
  CHECK(trust(audit("whole.zip"), 0)["ok"] == true);
  erase({"/fares", "--address-too"}, 3);  // The review is left.
  CHECK_THAT(trust(audit("withheld.zip"), 1)["problems"][0]["message"],
             Catch::Contains("withholds data/site-1/ledger/000001.json"));
}

TEST_CASE_METHOD(SignedNights, "a night's stamp holds after its certificates have expired") {
  signed_night();
  const auto bag = exhibit({"/fares"});
  const auto later = with_clock("+1100d");
  CHECK(answer_of({"verify", bag, "--trust", office.file("ca.pem")}, 0, later)["ok"] == true);
}

TEST_CASE_METHOD(SignedNights, "a bag's own signature makes up for a night's that is not trusted") {
  signed_night();
  const OpensslOffice successor;
  const auto packed = report(
      {"--sign-key", successor.file("signer.key"), "--sign-cert", successor.file("chain.pem")});
  const auto verdict = answer_of({"verify", packed["report"], "--trust", successor.file("ca.pem")});
  CHECK(verdict["night_proofs"][0]["vouched"] == false);
}

TEST_CASE_METHOD(SignedNights, "the night's proof survives an erasure, an expiry and a lost disk") {
  server.serve("/fares", "<p>Ask Ann Lee for a ticket.");
  signed_night();
  signed_night();
  const auto stamp = read_bytes(folder(0) / "capture.tsr");
  answer_of({"replicate", "--to", dir / "replica", "--archive", root});
  erase({"--containing", "Ann Lee"});
  answer_of({"expire", "--before", "2999", "--yes", "--reason", "Old", "--archive", root});
  answer_of({"replicate", "--to", dir / "replica", "--archive", root, "--check"});
  std::filesystem::remove_all(root);
  answer_of({"restore", "--from", dir / "replica", "--archive", root});

  CHECK(read_tree(folder(0)).size() == 3);
  CHECK(read_bytes(folder(0) / "capture.tsr") == stamp);
  CHECK(trust(dir / "replica", 0)["night_proofs"].size() == 2);
  CHECK(trust(root, 0)["foreign"].empty());
  CHECK(trust(report()["report"], 0)["removed"].size() == 1);
}

TEST_CASE_METHOD(SignedNights, "a night's proof that is lost or swapped is named, and restored") {
  signed_night();
  signed_night();
  answer_of({"replicate", "--to", dir / "replica", "--archive", root});
  const std::string name = GENERATE("capture.p7s", "capture.tsr");
  std::filesystem::remove(folder(0) / name);
  const bool is_swapped = GENERATE(false, true);
  if (is_swapped) std::filesystem::copy(folder(1) / name, folder(0) / name);

  CHECK(problems_in(verify(1)).back() ==
        (is_swapped ? "changed " : "missing ") + night_file(0, name));
  CHECK(report({"--capture", ids[0]}, 1).contains("error"));
  CHECK(verify(0, {"--repair", "--from", dir / "replica"})["ok"] == true);
}

TEST_CASE_METHOD(SignedNights, "a night without its stamp says so, and the next stamp covers it") {
  const auto with_key = sign_and_stamp;
  const FixtureServer silent;
  sign_and_stamp = {"--timestamp-url", silent.url()};
  CHECK_THAT(signed_night(3)["warnings"].dump(), Catch::Contains("capture is not stamped"));
  CHECK(nlohmann::json::parse(read_bytes(folder(0) / "capture.json"))["stamped"] == false);
  CHECK(problems_in(trust(root, 1)) == Texts{"untrusted captures/" + ids[0]});

  sign_and_stamp = with_key;
  signed_night();
  CHECK(trust(root, 0)["night_proofs"][0]["vouched"] == true);
}

TEST_CASE_METHOD(SignedNights,
                 "the night's proof does not vouch for a page that was put in later") {
  signed_night();
  const auto bag = exhibit({"/fares"});
  const auto page = entry("/fares");
  const std::string forged = "<p>A ticket costs 99.";
  write_bytes(bag / "data" / ids[0] / page.path, forged);
  for (const auto& list : {"data/" + ids[0] + "/lines.jsonl", std::string{"data/exhibit.json"}})
    replace_in(bag / list, page.sha256, sha256_hex(forged));
  std::string problem = "changed data/" + ids[0] + "/lines.jsonl";
  if (GENERATE(false, true)) {
    replace_in(bag / "data" / ids[0] / "lines.jsonl", R"("index")", R"("unproved":"ledger","i")");
    problem = "untrusted " + bag.string();
  }
  rewrite_bag_manifests(bag);
  CHECK(problems_in(trust(bag, 1)) == Texts{problem});
}

}  // namespace sitekeep::test
