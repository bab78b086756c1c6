#include "storage/json_line.hpp"

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <climits>
#include <stdexcept>
#include <variant>

#include "storage/text.hpp"

namespace sitekeep::storage {

struct JsonLineWriter::State {
  rapidjson::StringBuffer buffer{nullptr, 1024};
  rapidjson::Writer<rapidjson::StringBuffer> writer{buffer};

  void write_text(std::string_view text) {
    const auto valid = valid_utf8(text);
    writer.String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
  }

  auto& at(std::string_view key) {
    writer.Key(key.data(), static_cast<rapidjson::SizeType>(key.size()));
    return writer;
  }
};

JsonLineWriter::JsonLineWriter() : state_{std::make_unique<State>()} {
  state_->writer.StartObject();
}
JsonLineWriter::~JsonLineWriter() = default;

void JsonLineWriter::put(std::string_view key, std::string_view value) {
  state_->at(key);
  state_->write_text(value);
}

void JsonLineWriter::put(std::string_view key, const std::vector<std::string>& values) {
  state_->at(key).StartArray();
  for (const auto& value : values) state_->write_text(value);
  state_->writer.EndArray();
}

void JsonLineWriter::put(std::string_view key, std::uint64_t value) {
  state_->at(key).Uint64(value);
}
void JsonLineWriter::put(std::string_view key, int value) { state_->at(key).Int(value); }
void JsonLineWriter::put(std::string_view key, bool value) { state_->at(key).Bool(value); }
void JsonLineWriter::put_null(std::string_view key) { state_->at(key).Null(); }

std::string JsonLineWriter::finish() {
  state_->writer.EndObject();
  return {state_->buffer.GetString(), state_->buffer.GetSize()};
}

/// Collects the members from the parser's events; RapidJSON's own tree does not compile with Clang.
struct JsonLineReader::State : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, State> {
  struct Other {};
  using Texts = std::vector<std::string>;
  using Value = std::variant<std::monostate, std::string_view, Texts, std::uint64_t, bool, Other>;

  std::string line;  ///< Parsed in place.
  std::vector<std::pair<std::string_view, Value>> members;
  int depth = 0;

  bool take(Value value) {
    if (depth == 0) return false;
    auto& member = members.back().second;
    auto* const texts = std::get_if<Texts>(&member);
    const auto* const text = std::get_if<std::string_view>(&value);
    if (depth == 1) {
      member = std::move(value);
    } else if (texts != nullptr && text != nullptr) {
      texts->push_back(valid_utf8(*text));
    } else {
      member = Other{};
    }
    return true;
  }

  bool Default() { return take(Other{}); }
  bool Null() { return take({}); }
  bool Bool(bool value) { return take(value); }
  bool Uint(unsigned value) { return take(std::uint64_t{value}); }
  bool Uint64(std::uint64_t value) { return take(value); }
  bool String(const char* text, unsigned size, bool) { return take(std::string_view{text, size}); }
  bool Key(const char* text, unsigned size, bool) {
    if (depth == 1) members.emplace_back(std::string_view{text, size}, Value{});
    return true;
  }
  bool StartObject() { return nest(depth == 0 || take(Other{}), 1); }
  bool StartArray() { return nest(take(Texts{}), 1); }
  bool EndObject(unsigned) { return nest(true, -1); }
  bool EndArray(unsigned) { return nest(true, -1); }
  bool nest(bool accepted, int levels) {
    depth += levels;
    return accepted;
  }

  /// Null if the field is absent or null.
  template <typename Type>
  const Type* find(std::string_view key) const {
    for (const auto& [name, value] : members) {
      if (name != key || std::holds_alternative<std::monostate>(value)) continue;
      if (const auto* typed = std::get_if<Type>(&value)) return typed;
      throw std::invalid_argument{fmt::format("`{}` has the wrong type", key)};
    }
    return nullptr;
  }

  template <typename Type>
  bool get(std::string_view key, Type& value) const {
    const auto* found = find<Type>(key);
    if (found != nullptr) value = *found;
    return found != nullptr;
  }
};

JsonLineReader::JsonLineReader(std::string_view line) : state_{std::make_unique<State>()} {
  state_->line = line;
  state_->members.reserve(24);
  rapidjson::InsituStringStream input{state_->line.data()};
  const auto result = rapidjson::Reader{}.Parse < rapidjson::kParseInsituFlag |
                      rapidjson::kParseIterativeFlag > (input, *state_);
  if (result.IsError()) {
    throw std::invalid_argument{fmt::format("it is no JSON object; at byte {}: {}", result.Offset(),
                                            rapidjson::GetParseError_En(result.Code()))};
  }
  // The parser takes a NUL for the end.
  if (line.find('\0') != std::string_view::npos) throw std::invalid_argument{"it holds a NUL"};
}

JsonLineReader::~JsonLineReader() = default;

bool JsonLineReader::get(std::string_view key, std::string& value) const {
  const auto* found = state_->find<std::string_view>(key);
  if (found != nullptr) value = valid_utf8(*found);
  return found != nullptr;
}

bool JsonLineReader::get(std::string_view key, std::vector<std::string>& values) const {
  return state_->get(key, values);
}

bool JsonLineReader::get(std::string_view key, std::uint64_t& value) const {
  return state_->get(key, value);
}

bool JsonLineReader::get(std::string_view key, int& value) const {
  const auto* found = state_->find<std::uint64_t>(key);
  if (found == nullptr) return false;
  if (*found > INT_MAX) throw std::invalid_argument{fmt::format("`{}` is too large", key)};
  value = static_cast<int>(*found);
  return true;
}

bool JsonLineReader::get(std::string_view key, bool& value) const {
  return state_->get(key, value);
}

std::string JsonLineReader::text(std::string_view key) const {
  std::string value;
  if (!get(key, value)) throw std::invalid_argument{fmt::format("`{}` is missing", key)};
  return value;
}

}  // namespace sitekeep::storage
