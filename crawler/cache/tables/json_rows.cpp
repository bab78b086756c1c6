#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "common/web/text/ascii.hpp"
#include "crawler/cache/tables/table_reader.hpp"

namespace sitekeep::ingest {

namespace {

using Json = nlohmann::json;

Json parse_json_at(std::string_view text, std::size_t first_line) {
  try {
    return Json::parse(text, nullptr, true, /*ignore_comments=*/true);
  } catch (const Json::parse_error& error) {
    const auto breaks = std::ranges::count(text.substr(0, error.byte - 1), '\n');
    throw std::invalid_argument{fmt::format(
        "line {} {}", first_line + static_cast<std::size_t>(breaks),
        error.byte > text.size() ? "ends in the middle of the JSON" : "is not valid JSON")};
  } catch (const Json::out_of_range&) {
    throw std::invalid_argument{"it has a number that is too large"};
  }
}

void visit_json_record(const Json& record, std::string place, const RowVisitor& visit) {
  if (record.is_null()) return;
  if (!record.is_object()) throw std::invalid_argument{place + " is not an object"};
  Row row{.place = std::move(place)};
  for (const auto& [name, value] : record.items()) {
    if (value.is_string()) {
      row.add(name, value.get_ref<const std::string&>());
    } else if (!value.is_null()) {
      // A list where a digest belongs must fail its check, not skip it.
      row.add(name, value.is_structured() ? value.type_name() : value.dump());
    }
  }
  if (!row.cells.empty()) visit(row);
}

bool has_json_key(const Json& record, std::string_view key) {
  for (auto member = record.begin(); record.is_object() && member != record.end(); ++member) {
    if (column_key(member.key()) == key) return true;
  }
  return false;
}

bool is_record_list(const Json& value) {
  return value.is_array() && std::ranges::any_of(value, [](const Json& record) {
           return has_json_key(record, "url") && has_json_key(record, "path");
         });
}

const Json* record_list_in(const Json& document) {
  if (document.is_array()) return &document;
  if (document.is_object()) {
    if (std::ranges::count_if(document, is_record_list) > 1) {
      throw std::invalid_argument{"it holds more than one array of records"};
    }
    auto found = std::ranges::find_if(document, is_record_list);
    if (found == document.end()) found = std::ranges::find(document, Json::array());
    if (found != document.end()) return &*found;
  }
  throw std::invalid_argument{"it holds no array of records with url and path"};
}

}  // namespace

void read_json_rows(std::string_view text, const RowVisitor& visit) {
  const auto document = parse_json_at(text, 1);
  std::size_t number = 0;
  for (const auto& record : *record_list_in(document)) {
    visit_json_record(record, fmt::format("record {}", ++number), visit);
  }
}

void read_json_line_rows(std::string_view text, const RowVisitor& visit) {
  if (web::ascii::trim(text).starts_with('[')) {  // An array, under the wrong name.
    read_json_rows(text, visit);
    return;
  }
  for (std::size_t number = 1; !text.empty(); ++number) {
    const auto line = web::ascii::trim(take_line(text));
    if (line.empty() || line.starts_with("//") || line.starts_with('#')) continue;
    visit_json_record(parse_json_at(line, number), fmt::format("line {}", number), visit);
  }
}

}  // namespace sitekeep::ingest
