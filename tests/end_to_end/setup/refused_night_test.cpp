#include "tests/end_to_end/setup/site_with_settings.hpp"

namespace sitekeep::test {
namespace {

struct CapturedOnce : SiteWithSettings {
  CapturedOnce() { answer_of({"capture", "--config", write_settings()}); }

  [[nodiscard]] nlohmann::json failed_runs() const {
    return answer_of({"list", "--archive", dir / "archives/bank"}).at("failed_runs");
  }
};

}  // namespace

TEST_CASE_METHOD(CapturedOnce, "a night whose settings are refused is a failed run") {
  const auto settings = write_settings(
      GENERATE("sign-key = 'hunter22.pem'\nsign-cert = 'absent.pem'", "max-dept = 'hunter22'",
               "depth = 'hunter22'", "exclude = ['(hunter22']"));

  answer_of({"capture", "--config", settings}, 2);

  REQUIRE(failed_runs().size() == 1);
  CHECK_THAT(failed_runs().dump(), !Contains("hunter22"));
  CHECK_THAT(sitekeep({"status", dir / "archives/bank"}).out, Contains("FAILED"));
}

TEST_CASE_METHOD(CapturedOnce, "a refused night warns if the ledger cannot take its entry") {
  std::filesystem::remove_all(dir / "archives/bank/ledger");
  write_bytes(dir / "archives/bank/ledger", "not a folder");

  const auto result = sitekeep({"capture", "--config", write_settings("max-dept = 3")});

  CHECK(result.exit_code == 2);
  CHECK_THAT(result.err, Contains("could not be entered in the ledger") && Contains("max-dept"));
}

TEST_CASE_METHOD(CapturedOnce, "a refused dry run and a mistyped flag are no failed runs") {
  answer_of({"capture", "--config", write_settings("max-dept = 3"), "--dry-run"}, 2);
  answer_of({"capture", "--config", write_settings(), "--quite"}, 2);

  CHECK(failed_runs().empty());
}

}  // namespace sitekeep::test
