#pragma once

namespace sitekeep::test {

/// A costly fixture, built by the first case that asks for it and shared by all later ones. Cases
/// run in any order, so one that would change the fixture takes a copy, or builds its own.
template <class Fixture>
const Fixture& built_once() {
  static const Fixture kFixture;
  return kFixture;
}

}  // namespace sitekeep::test
