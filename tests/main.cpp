// Runs Catch2, then prints the counts in one line. Catch2 2 has no skipped state, so a listener
// counts the cases that called SKIP (tests/support/skip.hpp).
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>

#include <iostream>

namespace {

class CountingListener : public Catch::TestEventListenerBase {
 public:
  using TestEventListenerBase::TestEventListenerBase;

  bool assertionEnded(const Catch::AssertionStats& stats) override {
    if (stats.assertionResult.getResultType() == Catch::ResultWas::Warning &&
        stats.assertionResult.getMessage().starts_with("skipped: ")) {
      case_skipped_ = true;
    }
    return true;
  }

  void testCaseEnded(const Catch::TestCaseStats& stats) override {
    if (!stats.totals.assertions.allOk()) {
      ++failed_;
    } else {
      ++(case_skipped_ ? skipped_ : passed_);
    }
    case_skipped_ = false;
  }

  void testRunEnded(const Catch::TestRunStats&) override {
    std::cout << passed_ << " passed, " << failed_ << " failed, " << skipped_ << " skipped\n";
  }

 private:
  int passed_ = 0;
  int failed_ = 0;
  int skipped_ = 0;
  bool case_skipped_ = false;
};

}  // namespace

CATCH_REGISTER_LISTENER(CountingListener)
