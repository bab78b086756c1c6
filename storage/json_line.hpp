#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

// One flat JSON object on one line. A capture reads and writes several for each URL, so these
// use RapidJSON, which is several times faster at it than the library used elsewhere.

namespace sitekeep::storage {

/// Ill-formed UTF-8 from a server becomes U+FFFD.
class JsonLineWriter {
 public:
  JsonLineWriter();
  ~JsonLineWriter();

  void put(std::string_view key, std::string_view value);
  void put(std::string_view key, const char* value) = delete;  // It would be taken for a bool.
  void put(std::string_view key, const std::vector<std::string>& values);
  void put(std::string_view key, std::uint64_t value);
  void put(std::string_view key, int value);
  void put(std::string_view key, bool value);
  void put_null(std::string_view key);

  /// Leaves out a value that is empty, zero or false.
  template <typename Value>
  void put_if_set(std::string_view key, const Value& value) {
    if (value != Value{}) put(key, value);
  }

  /// The line, without a newline. Call it once.
  [[nodiscard]] std::string finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Throws std::invalid_argument, with the cause, for a malformed line or a field of another type.
class JsonLineReader {
 public:
  explicit JsonLineReader(std::string_view line);
  ~JsonLineReader();

  /// Each returns false, and leaves `value` alone, if the field is absent or null.
  bool get(std::string_view key, std::string& value) const;
  bool get(std::string_view key, std::vector<std::string>& values) const;
  bool get(std::string_view key, std::uint64_t& value) const;
  bool get(std::string_view key, int& value) const;
  bool get(std::string_view key, bool& value) const;

  /// A text field that must be there.
  [[nodiscard]] std::string text(std::string_view key) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sitekeep::storage
