#include "common/base/digest.hpp"
#include "tests/integrity/signed_site.hpp"
#include "tests/support/built_once.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {

namespace {

struct StampedReport : SignedSite {
  nlohmann::json answer = capture(sign_and_stamp);
  std::filesystem::path bag = unpack(answer);
};

}  // namespace

TEST_CASE("openssl agrees with a signed and stamped report") {
  const auto& office = built_once<StampedReport>().office;
  const auto& bag = built_once<StampedReport>().bag;
  CHECK(office.run({"ts", "-verify", "-data", bag / "signature.p7s", "-in", bag / "timestamp.tsr",
                    "-CAfile", "ca.pem"}) == 0);
  CHECK(office.run({"cms", "-verify", "-binary", "-inform", "DER", "-in", bag / "signature.p7s",
                    "-content", bag / "tagmanifest-sha256.txt", "-CAfile", "ca.pem", "-purpose",
                    "any", "-cades", "-out", "/dev/null"}) == 0);
}

TEST_CASE("verify and the front page name who signed a report, and verify who stamped it") {
  const auto& site = built_once<StampedReport>();
  const auto verdict = site.trust(site.answer.at("report"), 0);
  CHECK(verdict["signature"]["by"] == "CN=김감사, O=Ferry");
  CHECK(verdict["signature"]["trusted"] == true);
  CHECK(verdict["timestamp"]["by"] == "CN=Clock");
  CHECK(verdict["timestamp"]["trusted"] == true);
  CHECK_THAT(read_bytes(site.bag / "index.html"), Catch::Contains("김감사"));
}

TEST_CASE("a report's proofs are not trusted without their authority, or with another") {
  const auto& bag = built_once<StampedReport>().bag;
  CHECK(answer_of({"verify", bag})["signature"]["trusted"] == false);
  CHECK_THAT(sitekeep({"verify", bag}).out, Catch::Contains("Not checked"));

  const OpensslOffice stranger;
  CHECK(problems_in(answer_of({"verify", bag, "--trust", stranger.file("ca.pem")}, 1)) ==
        Texts{"untrusted signature.p7s", "untrusted timestamp.tsr"});
}

TEST_CASE_METHOD(SignedSite,
                 "verify asks for the authority's certificate if only that is missing") {
  office.issue("own", "", "/CN=Own", "keyUsage=digitalSignature");
  const auto bag =
      unpack(capture({"--sign-key", office.file("own.key"), "--sign-cert", office.file("own.pem"),
                      "--timestamp-url", office.authority.url()}));
  for (const auto& path : {bag, std::filesystem::path{root}}) {
    const auto result = sitekeep({"verify", path, "--trust", office.file("own.pem")});
    CHECK(result.exit_code == 1);
    CHECK_THAT(result.out, Catch::Contains("lacks that time-stamp authority's root certificate") &&
                               Catch::Contains("NOT CONFIRMED") && !Catch::Contains("FAILED") &&
                               !Catch::Contains("signer's"));
  }
}

TEST_CASE("verify warns of another key if the signer's certificate is not among the trusted") {
  const OpensslOffice stranger;
  CHECK_THAT(
      sitekeep({"verify", built_once<StampedReport>().bag, "--trust", stranger.file("ca.pem")}).out,
      Catch::Contains("another key has signed this"));
}

TEST_CASE_METHOD(SignedSite, "a missing certificate does not excuse an altered file") {
  const auto bag = unpack(capture(sign_and_stamp));
  write_bytes(bag / "index.html", "altered");
  CHECK_THAT(sitekeep({"verify", bag, "--trust", office.file("middle.pem")}).out,
             Catch::Contains("FAILED") && !Catch::Contains("NOT CONFIRMED"));
}

TEST_CASE("a signed report that is packed again has the same seal") {
  const StampedReport site;
  CHECK(site.report(site.sign_and_stamp)["seal"] == site.answer.at("seal"));
}

TEST_CASE_METHOD(SignedSite, "the commands in a signed report's README.txt work") {
  const std::string language = GENERATE("en", "ko");
  sign_and_stamp.insert(sign_and_stamp.end(), {"--language", language});
  const auto bag = unpack(capture(sign_and_stamp));
  std::filesystem::copy(office.file("ca.pem"), bag.parent_path());
  const auto run_lines = [&](const std::string& pattern) {
    return run_process({"sh", "-c", R"(tr -d '\r' <README.txt | grep -E "$0" | sh -e)", pattern},
                       {.cwd = bag});
  };
  const auto checked = run_lines("^  openssl ");
  CHECK(checked.exit_code == 0);
  CHECK_THAT(checked.out, Catch::Contains("Verification: OK") && Catch::Contains("Ferry"));
  CHECK(run_lines("uniq -u").out.empty());
}

TEST_CASE_METHOD(SignedSite, "a signature or stamp that was removed or swapped is found") {
  const auto bag = unpack(capture(sign_and_stamp));
  Texts problems;
  SECTION("removed") {
    std::filesystem::remove(bag / "signature.p7s");
    std::filesystem::remove(bag / "timestamp.tsr");
    problems = {"missing signature.p7s", "missing timestamp.tsr"};
  }
  SECTION("over another tag manifest") {
    replace_in(bag / "tagmanifest-sha256.txt", "\n", "\r\n");
    problems = {"changed signature.p7s"};
  }
  SECTION("by someone else") {
    office.issue("eve", "ca", "/CN=Eve", "keyUsage=digitalSignature");
    office.sign(bag, "eve");
    problems = {"changed signature.p7s", "changed timestamp.tsr"};
  }
  SECTION("with a flipped bit") {
    flip_bit(bag / "timestamp.tsr", std::filesystem::file_size(bag / "timestamp.tsr") - 5);
    problems = {"changed timestamp.tsr"};
  }
  CHECK(problems_in(answer_of({"verify", bag}, 1)) == problems);
  CHECK(trust(bag, 1)["ok"] == false);
}

TEST_CASE_METHOD(SignedSite, "a stamp that is signed with SHA-1 is sound, but is not trusted") {
  const auto bag = unpack(capture(sign_and_stamp));
  write_bytes(bag / "timestamp.tsr",
              office.signed_anew(read_bytes(bag / "timestamp.tsr"), "tsa", {"-md", "sha1"}));
  CHECK(answer_of({"verify", bag})["timestamp"]["by"] == "CN=Clock");
  CHECK(problems_in(trust(bag, 1)) == Texts{"untrusted timestamp.tsr"});
}

TEST_CASE_METHOD(SignedSite, "a stamp needs no key, and --trust needs something to check") {
  CHECK_THAT(trust(capture({})["report"], 1)["problems"][0]["message"], Catch::Contains("neither"));
  CHECK_THAT(trust(root, 1)["problems"][0]["message"], Catch::Contains("neither"));
  const auto bag = unpack(report({"--timestamp-url", office.authority.url()}));
  CHECK(office.run({"ts", "-verify", "-data", bag / "tagmanifest-sha256.txt", "-in",
                    bag / "timestamp.tsr", "-CAfile", "ca.pem"}) == 0);
  CHECK(trust(bag, 0)["signature"].is_null());
}

TEST_CASE_METHOD(SignedSite, "a stamp keeps a signature good after its certificate has expired") {
  if (!find_program("faketime")) SKIP("faketime is not installed");
  const auto bag = unpack(capture({}));
  OpensslOffice past{"@2020-06-15 12:00:00"};
  const auto announce_and_sign = [&](const std::string& line) {
    const auto info = read_bytes(bag / "bag-info.txt");
    write_bytes(bag / "bag-info.txt", info + line);
    replace_in(bag / "tagmanifest-sha256.txt", sha256_hex(info), sha256_hex(info + line));
    past.sign(bag, "signer");
  };
  announce_and_sign("Signed-By: CN=김감사, O=Ferry\n");
  const Texts verify{"verify", bag, "--trust", past.file("ca.pem")};
  CHECK_THAT(answer_of(verify, 1)["problems"][0]["message"], Catch::Contains("expired"));
  past.set_clock("@2020-06-20 12:00:00");
  announce_and_sign("Time-Stamp: timestamp.tsr\n");
  write_bytes(bag / "timestamp.tsr", past.stamp_of(bag / "signature.p7s"));
  CHECK_THAT(answer_of(verify)["timestamp"]["at"], Catch::StartsWith("2020-06-2"));

  CHECK_THAT(report({"--sign-key", past.file("signer.key"), "--sign-cert", past.file("signer.pem")},
                    2)["error"],
             Catch::Contains("expired at 2020-07"));
}

TEST_CASE_METHOD(SignedSite, "a failing authority costs the stamp and nothing else") {
  std::string cause;
  SECTION("unreachable") {
    office.authority.stop();
    cause = "connect";
  }
  SECTION("a web page") {
    office.authority.serve("/", "<p>Welcome");
    cause = "not an RFC 3161 response";
  }
  SECTION("a rejection") {
    office.authority.serve("/", office.stamp_of("ca.pem", "-sha1"));
    cause = "refusal";
  }
  SECTION("another imprint") {
    office.authority.serve("/", office.stamp_of("ca.pem"));
    cause = "other content";
  }
  SECTION("another nonce") {
    office.authority.handle("/", [&](const Request& request) {
      auto query = request.body;
      query.at(query.size() - 4) ^= 1;  // Only the three bytes of certReq follow the nonce.
      return Reply{.body = office.reply_to(query)};
    });
    cause = "nonce";
  }
  sign_and_stamp.insert(sign_and_stamp.end(), {"--retry-delay", "0.01"});
  const auto answer = capture(sign_and_stamp, 3);
  CHECK_THAT(answer["warnings"].back(), Catch::Contains("not stamped") && Catch::Contains(cause));
  const auto bag = unpack(answer);
  CHECK_THAT(read_bytes(bag / "bag-info.txt"), Catch::Contains("not stamped"));
  CHECK_THAT(read_bytes(bag / "index.html"), Catch::Contains("<dd>Not stamped"));
  const auto verdict = trust(bag, 0);
  CHECK(verdict["signature"]["trusted"] == true);
  CHECK(verdict["timestamp"].is_null());
}

namespace {

/// The signer's key is also in locked.key and signer.p12, under the password "sesame".
struct SiteWithLockedKeys : SignedSite {
  SiteWithLockedKeys() {
    REQUIRE(office.run({"pkey", "-in", "signer.key", "-aes256", "-passout", "pass:sesame", "-out",
                        "locked.key"}) == 0);
    REQUIRE(office.run({"pkcs12", "-export", "-inkey", "signer.key", "-in", "chain.pem", "-passout",
                        "pass:sesame", "-out", "signer.p12"}) == 0);
  }
};

}  // namespace

TEST_CASE_METHOD(SiteWithLockedKeys, "a problem with the key stops a capture before it begins") {
  const auto refusal = [&](const std::string& key, const std::string& certificate,
                           const std::string& password = "") -> std::string {
    return capture({"--sign-key", office.file(key), "--sign-cert", office.file(certificate),
                    "--sign-key-password", password},
                   2)["error"];
  };
  CHECK_THAT(refusal("locked.key", "chain.pem"), Catch::Contains("give --sign-key-password"));
  CHECK_THAT(refusal("locked.key", "chain.pem", "barley"), Catch::Contains("is wrong"));
  CHECK_THAT(refusal("tsa.key", "chain.pem"), Catch::Contains("no certificate belongs"));
  CHECK_THAT(refusal("chain.pem", "signer.key"), Catch::Contains("no private key"));
  CHECK_THAT(refusal("signer.key", "tsa.cnf"), Catch::Contains("holds no certificate"));
  CHECK_THAT(refusal("absent.key", "chain.pem"), Catch::Contains("cannot be read"));
  CHECK(server.requests().empty());
  CHECK_FALSE(exists(root));
}

TEST_CASE_METHOD(SiteWithLockedKeys, "a signing key may be encrypted, as PEM or as PKCS #12") {
  write_bytes(office.file("password"), "sesame\n");
  write_bytes(
      office.file("site.toml"),
      "sign_key = 'locked.key'\nsign_cert = 'chain.pem'\nsign_key_password = 'file:password'");
  CHECK(trust(capture({"--config", office.file("site.toml")})["report"], 0)["ok"] == true);
  CHECK(trust(report({"--config", office.file("site.toml"), "--sign-key",
                      office.file("signer.p12")})["report"],
              0)["ok"] == true);
  CHECK(trust(report({"--sign-key", office.file("signer.p12"), "--sign-key-password",
                      "sesame"})["report"],
              0)["ok"] == true);
}

TEST_CASE_METHOD(SignedSite, "a time-stamp is judged alike when it comes and when it is verified") {
  capture();
  const auto [certificate, options, sound] =
      GENERATE(table<std::string, Texts, bool>({{"rsa", {"-keyopt", "rsa_padding_mode:pss"}, true},
                                                {"rsa", {"-keyid"}, true},
                                                {"signer", {}, false}}));
  REQUIRE(office.run({"req",
                      "-x509",
                      "-config",
                      "req.cnf",
                      "-noenc",
                      "-newkey",
                      "rsa:2048",
                      "-subj",
                      "/CN=Clock",
                      "-addext",
                      "extendedKeyUsage=critical,timeStamping",
                      "-addext",
                      "subjectKeyIdentifier=hash",
                      "-CA",
                      "ca.pem",
                      "-CAkey",
                      "ca.key",
                      "-keyout",
                      "rsa.key",
                      "-out",
                      "rsa.pem"}) == 0);
  office.authority.handle("/", [&, name = certificate, more = options](const Request& request) {
    return Reply{.body = office.signed_anew(office.reply_to(request.body), name, more)};
  });
  const auto answer = report({"--timestamp-url", office.authority.url()}, sound ? 0 : 3);
  if (sound) {
    CHECK(trust(answer["report"], 0)["ok"] == true);
  } else {
    CHECK_THAT(answer["warnings"].dump(), Catch::Contains("not for time-stamping"));
  }
}

}  // namespace sitekeep::test
