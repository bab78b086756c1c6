#include "storage/json_line.hpp"

#include <fmt/format.h>
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <array>
#include <stdexcept>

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

struct JsonLineReader::State {
  std::string line;  ///< Parsed in place.
  alignas(std::max_align_t) std::array<char, 2048> room;
  rapidjson::MemoryPoolAllocator<> allocator{room.data(), room.size()};
  rapidjson::Document document{&allocator};

  /// Null if the field is absent or null.
  const rapidjson::Value* find(std::string_view key, bool (rapidjson::Value::*has_type)() const) {
    for (const auto& [name, value] : document.GetObject()) {
      if (key != std::string_view{name.GetString(), name.GetStringLength()}) continue;
      if (value.IsNull()) return nullptr;
      if ((value.*has_type)()) return &value;
      throw std::invalid_argument{fmt::format("`{}` has the wrong type", key)};
    }
    return nullptr;
  }
};

JsonLineReader::JsonLineReader(std::string_view line)
    : state_{std::make_unique_for_overwrite<State>()} {
  auto& document = state_->document;
  state_->line = line;
  document.ParseInsitu<rapidjson::kParseIterativeFlag>(state_->line.data());
  if (document.HasParseError()) {
    throw std::invalid_argument{fmt::format("at byte {}: {}", document.GetErrorOffset(),
                                            rapidjson::GetParseError_En(document.GetParseError()))};
  }
  // The parser takes a NUL for the end.
  if (!document.IsObject() || line.find('\0') != std::string_view::npos) {
    throw std::invalid_argument{"it is no JSON object"};
  }
}

JsonLineReader::~JsonLineReader() = default;

bool JsonLineReader::get(std::string_view key, std::string& value) const {
  const auto* found = state_->find(key, &rapidjson::Value::IsString);
  if (found != nullptr) value = valid_utf8({found->GetString(), found->GetStringLength()});
  return found != nullptr;
}

bool JsonLineReader::get(std::string_view key, std::vector<std::string>& values) const {
  const auto* found = state_->find(key, &rapidjson::Value::IsArray);
  if (found == nullptr) return false;
  values.clear();
  for (const auto& item : found->GetArray()) {
    if (!item.IsString()) throw std::invalid_argument{fmt::format("`{}` holds no texts", key)};
    values.push_back(valid_utf8({item.GetString(), item.GetStringLength()}));
  }
  return true;
}

bool JsonLineReader::get(std::string_view key, std::uint64_t& value) const {
  const auto* found = state_->find(key, &rapidjson::Value::IsUint64);
  if (found != nullptr) value = found->GetUint64();
  return found != nullptr;
}

bool JsonLineReader::get(std::string_view key, int& value) const {
  const auto* found = state_->find(key, &rapidjson::Value::IsInt);
  if (found != nullptr) value = found->GetInt();
  return found != nullptr;
}

bool JsonLineReader::get(std::string_view key, bool& value) const {
  const auto* found = state_->find(key, &rapidjson::Value::IsBool);
  if (found != nullptr) value = found->GetBool();
  return found != nullptr;
}

std::string JsonLineReader::text(std::string_view key) const {
  std::string value;
  if (!get(key, value)) throw std::invalid_argument{fmt::format("`{}` is missing", key)};
  return value;
}

}  // namespace sitekeep::storage
