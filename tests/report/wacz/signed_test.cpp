#include "common/base/base64.hpp"
#include "common/base/digest.hpp"
#include "tests/integrity/openssl_office.hpp"
#include "tests/report/wacz/replay_page.hpp"
#include "tests/support/built_once.hpp"

namespace sitekeep::test {
namespace {

using nlohmann::json;

const std::string kDigestFile = "datapackage-digest.json";

struct SignedWaczSite : SmallSite {
  /// Makes NAME.key and NAME.pem for NAME.example. `kind` is what `openssl req -newkey` takes.
  void issue(const std::string& name, Texts kind) const {
    kind.insert(kind.begin(),
                {"req", "-x509", "-noenc", "-subj", "/CN=" + name + ".example", "-CA", "ca.pem",
                 "-CAkey", "ca.key", "-keyout", name + ".key", "-out", name + ".pem", "-newkey"});
    REQUIRE(office.run(kind) == 0);
  }
  void issue_on_curve(const std::string& curve) const {
    issue(curve, {"ec", "-pkeyopt", "ec_paramgen_curve:" + curve});
  }

  [[nodiscard]] Texts flags(const std::string& name, bool is_stamped) const {
    Texts words{"--sign-key", office.file(name + ".key"), "--sign-cert",
                office.file(name == "signer" ? "chain.pem" : name + ".pem")};
    if (is_stamped) words.insert(words.end(), {"--timestamp-url", office.authority.url()});
    return words;
  }

  json pack(Texts words, int exit_code = 0) const {
    words.insert(words.begin(), {"report", "--archive", root, "--format", "wacz", "--output", wacz,
                                 "--overwrite"});
    return answer_of(words, exit_code);
  }

  [[nodiscard]] std::string member(const std::string& name) const {
    return run_process({"unzip", "-p", wacz, name}).out;
  }
  [[nodiscard]] json signed_data() const { return json::parse(member(kDigestFile))["signedData"]; }

  void put_signed_data(const json& data) const { put_signed_data(data, wacz); }
  void put_signed_data(const json& data, const std::filesystem::path& into) const {
    auto digest = json::parse(member(kDigestFile));
    digest["signedData"] = data;
    write_bytes(dir / kDigestFile, digest.dump());
    REQUIRE(run_process({"zip", "-q", into, kDigestFile}, {.cwd = dir.path()}).exit_code == 0);
  }

  /// The signature of the WACZ's hash that `openssl` makes, in DER and Base64.
  [[nodiscard]] std::string der_signature(const std::string& name) const {
    write_bytes(office.file("hash"), "sha256:" + sha256_hex(member("datapackage.json")));
    REQUIRE(office.run({"dgst", "-sha256", "-sign", name + ".key", "-out", "der", "hash"}) == 0);
    return to_base64(read_bytes(office.file("der")));
  }

  [[nodiscard]] json trust(int exit_code = 0) const {
    return answer_of({"verify", wacz, "--trust", office.file("ca.pem")}, exit_code);
  }

  OpensslOffice office;
  std::filesystem::path wacz = dir / "site.wacz";
  Texts quickly{"--report", "never", "--no-render"};
};

Texts field_names(const json& object) {
  Texts names;
  for (const auto& field : object.items()) names.push_back(field.key());
  return names;
}

/// Has ReplayWeb.page load a WACZ, and gives what its worker has recorded of the signature. Its
/// pages count a signature as valid whether or not it matched.
constexpr std::string_view kRecordedVerdict = R"(async function verdict(name) {
  const worker = await navigator.serviceWorker.register('/replay/sw.js?serveIndex=1');
  const pause = () => new Promise(go => setTimeout(go, 20));
  while (worker.active?.state != 'activated') await pause();
  const before = (await indexedDB.databases()).map(each => each.name);
  document.body.innerHTML = `<replay-web-page source="/${name}" url="${home}" embed="replayonly">`;
  while (!replayed()?.body?.innerText) await pause();
  const result = request => new Promise(go => request.onsuccess = () => go(request.result));
  const added = (await indexedDB.databases()).find(each => /^db:/.test(each.name) && !before.includes(each.name));
  const store = (await result(indexedDB.open(added.name))).transaction('verification').objectStore('verification');
  const rows = (await result(store.getAll())).filter(row => ['signature', 'domain'].includes(row.id));
  return rows.map(row => `${row.id} ${row.matched}`).join(', ');
})";

using Catch::Contains;

/// A WACZ that is signed with a P-256 key, and time-stamped.
struct StampedWacz : SignedWaczSite {
  StampedWacz() {
    capture(quickly);
    issue_on_curve("P-256");
    answer = pack(flags("P-256", true));
    data = signed_data();
  }

  /// The problems that `verify` finds in a copy whose signedData has these changes.
  [[nodiscard]] std::string complaint(const json& changes) const {
    auto changed = data;
    changed.merge_patch(changes);
    const auto altered = dir / "altered.wacz";
    write_bytes(altered, read_bytes(wacz));
    put_signed_data(changed, altered);
    return answer_of({"verify", altered}, 1)["problems"].dump();
  }

  json answer;
  json data;
};

}  // namespace

TEST_CASE("a WACZ is signed with the fields that the wacz-auth draft names") {
  const auto& site = built_once<StampedWacz>();
  const auto& data = site.data;
  CHECK(site.answer.at("warnings").empty());
  CHECK(field_names(data) == Texts{"created", "domain", "domainCert", "hash", "signature",
                                   "software", "timeSignature", "timestampCert", "version"});
  CHECK(data["hash"] == "sha256:" + sha256_hex(site.member("datapackage.json")));
  CHECK(data["created"] == json::parse(site.member("datapackage.json"))["created"]);
}

TEST_CASE("openssl accepts the time-stamp of a WACZ's signature") {
  const auto& office = built_once<StampedWacz>().office;
  const auto& data = built_once<StampedWacz>().data;
  write_bytes(office.file("text"), data["signature"].get<std::string>());
  write_bytes(office.file("stamp"), from_base64(data["timeSignature"]));
  CHECK(office.run({"ts", "-verify", "-data", "text", "-in", "stamp", "-CAfile", "ca.pem"}) == 0);
}

TEST_CASE("verify trusts a signed WACZ only under its own authority") {
  const auto& site = built_once<StampedWacz>();
  const auto verdict = site.trust();
  CHECK(verdict["signature"]["by"] == "CN=P-256.example");
  CHECK(verdict["signature"]["trusted"] == true);
  CHECK(verdict["timestamp"]["trusted"] == true);
  CHECK(problems_in(answer_of({"verify", site.wacz, "--trust", site.office.file("middle.pem")},
                              1)) == Texts{"untrusted " + kDigestFile});
}

TEST_CASE("verify names a WACZ's signature that is missing or unreadable") {
  const auto& site = built_once<StampedWacz>();
  CHECK_THAT(site.complaint(nullptr), Contains("lacks the signature"));
  CHECK_THAT(site.complaint({{"signature", 7}}), Contains("cannot be understood"));
}

TEST_CASE("verify names a WACZ's time-stamp that is missing, unreadable or another's") {
  const auto& site = built_once<StampedWacz>();
  CHECK_THAT(site.complaint({{"timeSignature", nullptr}}), Contains("lacks the time-stamp"));
  CHECK_THAT(site.complaint({{"timeSignature", "AAAA"}}), Contains("not an RFC 3161"));
  CHECK_THAT(site.complaint({{"timestampCert", site.data["domainCert"]}}),
             Contains("another authority"));
}

TEST_CASE("verify names each altered field of a WACZ's signature") {
  const auto& site = built_once<StampedWacz>();
  CHECK_THAT(site.complaint({{"domain", "bank.example"}}), Contains("another domain"));
  CHECK_THAT(site.complaint({{"created", "2020-01-01T00:00:00Z"}}), Contains("another time"));
  CHECK_THAT(site.complaint({{"hash", "sha256:0"}}), Contains("another datapackage.json"));
}

TEST_CASE("verify names a WACZ's signature that was replaced") {
  const auto& site = built_once<StampedWacz>();
  CHECK_THAT(site.complaint({{"signature", site.der_signature("signer")}}),
             Contains("does not match its key"));
  CHECK_THAT(site.complaint({{"signature", site.der_signature("P-256")}}),
             Contains("other content"));
  CHECK_THAT(site.complaint({{"signature", site.der_signature("signer")},
                             {"domain", "김감사"},
                             {"domainCert", read_bytes(site.office.file("signer.pem"))}}),
             Contains("another certificate"));
}

TEST_CASE_METHOD(SignedWaczSite, "verify takes the DER signature that another tool gives a WACZ") {
  capture(quickly);
  pack({});
  const auto signature = der_signature("signer");
  write_bytes(office.file("text"), signature);
  json data{
      {"hash", json::parse(member(kDigestFile))["hash"]},
      {"created", format_time(current_time()).substr(0, 19) + ".123Z"},
      {"signature", signature},
      {"domain", "김감사"},
      {"domainCert", read_bytes(office.file("signer.pem")) + read_bytes(office.file("middle.pem"))},
      {"timeSignature", to_base64(office.stamp_of("text"))},
      {"timestampCert", read_bytes(office.file("tsa.pem"))},
      {"crossSignedCert", nullptr}};
  put_signed_data(data);
  CHECK(trust()["signature"]["trusted"] == true);

  data["created"] = format_time(current_time() - std::chrono::hours{1});
  put_signed_data(data);
  CHECK_THAT(trust(1)["problems"].dump(), Catch::Contains("ten minutes"));

  REQUIRE(office.run({"pkey", "-in", "signer.key", "-pubout", "-outform", "DER", "-out", "bare"}) ==
          0);
  put_signed_data({{"hash", data["hash"]},
                   {"created", data["created"]},
                   {"signature", signature},
                   {"publicKey", to_base64(read_bytes(office.file("bare")))}});
  CHECK(answer_of({"verify", wacz})["signature"]["trusted"] == false);
  CHECK_THAT(trust(1)["problems"].dump(), Catch::Contains("a key that has no certificate"));
}

TEST_CASE("verify checks the signature and the time-stamp of py-wacz's signed sample") {
  const auto sample = public_data("wacz-py-wacz/valid_signed_example_1.wacz");
  if (!sample) SKIP("the samples of py-wacz are not here");
  const auto verdict = answer_of({"verify", *sample}, 1);
  CHECK(problems_in(verdict) == Texts{"malformed sitekeep/capture.json"});
  CHECK(verdict["signature"]["by"] == "CN=btrix-sign-test.webrecorder.net");
  CHECK_THAT(verdict["timestamp"].dump(),
             Catch::Contains("freetsa.org") && Catch::Contains("2022-01-18"));
}

TEST_CASE_METHOD(
    SignedWaczSite,
    "a key that does not suit a WACZ is refused, and so is a time-stamp without a key") {
  capture(quickly);
  issue("rsa", {"rsa:2048"});
  issue_on_curve("secp256k1");
  for (const auto* name : {"rsa", "secp256k1"})
    CHECK_THAT(pack(flags(name, true), 2)["error"], Contains("needs an EC key on P-256"));
  CHECK_THAT(pack({"--timestamp-url", office.authority.url()}, 2)["error"], Contains("--sign-key"));
  CHECK_FALSE(exists(wacz));
}

TEST_CASE_METHOD(SignedWaczSite,
                 "a WACZ without a signature of its own carries the night's, even by an RSA key") {
  issue("rsa", {"rsa:2048"});
  auto night = flags("rsa", true);
  night.insert(night.end(), quickly.begin(), quickly.end());
  capture(night);
  pack({});
  CHECK(trust()["night_proofs"][0]["signature"]["by"] == "CN=rsa.example");
  CHECK_THAT(member("sitekeep/details.json"), Contains("seeds"));
}

TEST_CASE_METHOD(SignedWaczSite,
                 "a WACZ's signature without a host name or a time-stamp gets warnings") {
  capture(quickly);
  CHECK_THAT(pack(flags("signer", false))["warnings"].dump(),
             Contains("for a host name") && Contains("wants a time-stamp"));
  CHECK(trust()["signature"]["trusted"] == true);
}

TEST_CASE_METHOD(SignedWaczSite,
                 "a time-stamp from a clock that is an hour off is left out of a WACZ") {
  capture(quickly);
  issue_on_curve("P-384");
  office.set_clock("+1h");
  CHECK_THAT(pack(flags("P-384", true), 3)["warnings"].dump(), Contains("ten minutes"));
  CHECK(field_names(signed_data()) ==
        Texts{"created", "hash", "publicKey", "signature", "software", "version"});
  CHECK(trust()["signature"]["trusted"] == true);
}

TEST_CASE_METHOD(SignedWaczSite, "ReplayWeb.page verifies each form of a WACZ's signature") {
  NEED_NPM_TOOLS();
  NEED_BROWSER();
  capture(quickly);
  Browser browser{replay_server(dir)};
  int loaded = 0;
  const auto verdict = [&] {
    const auto name = std::to_string(++loaded) + ".wacz";
    copy_file(wacz, dir / name);
    browser.open("http://127.0.0.1:8000/index.html");
    return browser.evaluate(
        fmt::format("var home = '{}'; {}; verdict('{}')", server.url(), kRecordedVerdict, name));
  };
  issue_on_curve("P-521");
  pack(flags("P-521", true));
  CHECK(verdict() == "domain P-521.example, signature true");
  pack(flags("signer", false));  // It is on P-256, and has a chain.
  CHECK_THAT(verdict(), Catch::EndsWith("signature true"));
  issue_on_curve("P-384");
  pack(flags("P-384", false));
  CHECK(verdict() == "signature true");

  auto data = signed_data();
  data["signature"] = der_signature("P-384");
  put_signed_data(data);
  CHECK(verdict() == "signature false");
  CHECK(trust()["ok"] == true);
}

TEST_CASE_METHOD(SignedWaczSite, "a WACZ says which pages an erasure has taken out of it") {
  capture(quickly);
  answer_of({"erase", "--containing", "ticket", "--archive", root, "--reason", "asked", "--yes"});
  const auto says_so = Catch::Contains("neither lists nor replays 1 URL from which words were");
  const auto names_page = Catch::Contains(server.url("/fares"));
  CHECK_THAT(pack({})["warnings"].dump(), says_so && names_page);
  CHECK_THAT(member("datapackage.json"), says_so);
  CHECK_THAT(sitekeep({"verify", wacz}).out, says_so && names_page);

  answer_of(
      {"erase", "/logo.png", "--address-too", "--archive", root, "--reason", "asked", "--yes"});
  pack({});
  CHECK_THAT(answer_of({"verify", wacz})["left_out"].dump(), says_so && names_page);
}

}  // namespace sitekeep::test
