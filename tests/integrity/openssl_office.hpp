#pragma once

#include <iostream>
#include <mutex>

#include "tests/integrity/small_site.hpp"

namespace sitekeep::test {

/// A root authority, an intermediate one, a signer and a time-stamping authority on loopback, all
/// run by the stock `openssl` command in one folder.
class OpensslOffice {
 public:
  /// `clock` is empty, or a time for with_clock() at which everything here happens.
  explicit OpensslOffice(std::string clock = {}) : clock_{std::move(clock)} {
    write_bytes(dir_ / "tsa.cnf",
                "[tsa]\ndefault_tsa=t\n[t]\nserial=serial\nsigner_cert=tsa.pem\n"
                "signer_key=tsa.key\nsigner_digest=sha256\ndefault_policy=1.2.3.4\n"
                "digests=sha256\ness_cert_id_alg=sha256\n");
    write_bytes(dir_ / "req.cnf", "[req]\ndistinguished_name=name\n[name]\n");
    issue("ca", "", "/CN=Root", "basicConstraints=critical,CA:true");
    issue("middle", "ca", "/CN=Middle", "basicConstraints=critical,CA:true");
    issue("signer", "middle", "/O=Ferry/CN=김감사", "extendedKeyUsage=codeSigning");
    issue("tsa", "ca", "/CN=Clock", "extendedKeyUsage=critical,timeStamping");
    write_bytes(dir_ / "chain.pem",
                read_bytes(dir_ / "middle.pem") + read_bytes(dir_ / "signer.pem"));
    authority.handle(
        "/", [this](const Request& request) { return Reply{.body = reply_to(request.body)}; });
  }

  [[nodiscard]] std::string file(const std::string& name) const { return dir_ / name; }

  void set_clock(std::string clock) { clock_ = std::move(clock); }

  /// Returns the exit code, and prints the message of a failure. Any thread may call.
  [[nodiscard]] int run(Texts arguments) const {
    arguments.insert(arguments.begin(), "openssl");
    const ProcessOptions here{.cwd = dir_.path()};
    const auto result = run_process(arguments, clock_.empty() ? here : with_clock(clock_, here));
    if (result.exit_code != 0) std::cerr << "openssl " + arguments.at(1) + " failed: " + result.err;
    return result.exit_code;
  }

  void issue(const std::string& name, const std::string& issuer, const std::string& subject,
             const std::string& extension) const {
    Texts command{"req",     "-x509",       "-config",  "req.cnf",
                  "-utf8",   "-noenc",      "-days",    "30",
                  "-newkey", "ec",          "-pkeyopt", "ec_paramgen_curve:P-256",
                  "-subj",   subject,       "-addext",  extension,
                  "-keyout", name + ".key", "-out",     name + ".pem"};
    if (!issuer.empty())
      command.insert(command.end(), {"-CA", issuer + ".pem", "-CAkey", issuer + ".key"});
    REQUIRE(run(command) == 0);
  }

  /// Empty if `openssl` fails. Any thread may call.
  std::string reply_to(const std::string& query) {
    const std::scoped_lock lock{mutex_};
    write_bytes(dir_ / "query.tsq", query);
    const int exit_code =
        run({"ts", "-reply", "-config", "tsa.cnf", "-queryfile", "query.tsq", "-out", "reply.tsr"});
    return exit_code == 0 ? read_bytes(dir_ / "reply.tsr") : "";
  }

  /// The reply's facts under the signature of `name`, made with these options of `openssl cms`.
  [[nodiscard]] std::string signed_anew(const std::string& reply, const std::string& name,
                                        Texts options) const {
    write_bytes(dir_ / "old.tsr", reply);
    options.insert(options.begin(),
                   {"cms", "-sign", "-binary", "-nodetach", "-econtent_type", "id-smime-ct-TSTInfo",
                    "-in", "facts", "-outform", "DER", "-out", "new.der", "-signer", name + ".pem",
                    "-inkey", name + ".key"});
    if (run({"ts", "-reply", "-in", "old.tsr", "-token_out", "-out", "old.der"}) != 0 ||
        run({"cms", "-verify", "-noverify", "-inform", "DER", "-in", "old.der", "-out", "facts"}) !=
            0 ||
        run(options) != 0) {
      return "";
    }
    const auto parts = std::string{"\x30\x03\x02\x01\0", 5} + read_bytes(dir_ / "new.der");
    return std::string{'\x30', '\x82', static_cast<char>(parts.size() >> 8U),
                       static_cast<char>(parts.size())} +
           parts;
  }

  std::string stamp_of(const std::string& path, const std::string& digest = "-sha256") {
    REQUIRE(run({"ts", "-query", "-data", path, digest, "-cert", "-out", "own.tsq"}) == 0);
    return reply_to(read_bytes(dir_ / "own.tsq"));
  }

  void sign(const std::filesystem::path& bag, const std::string& name) const {
    REQUIRE(run({"cms", "-sign", "-binary", "-in", bag / "tagmanifest-sha256.txt", "-signer",
                 name + ".pem", "-inkey", name + ".key", "-certfile", "middle.pem", "-outform",
                 "DER", "-out", bag / "signature.p7s"}) == 0);
  }

 private:
  TempDir dir_;
  std::string clock_;
  std::mutex mutex_;

 public:
  FixtureServer authority;  // Last, since its handler uses the rest.
};

}  // namespace sitekeep::test
