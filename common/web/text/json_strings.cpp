#include "common/web/text/json_strings.hpp"

#include <nlohmann/json.hpp>
#include <vector>

namespace sitekeep::web {
namespace {

class JsonStringEvents final : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit JsonStringEvents(const JsonStringVisitor& visit) : visit_{visit} {}

  bool string(string_t& value) override {
    visit_(keys_, value);
    return true;
  }
  bool start_object(std::size_t) override {
    keys_.emplace_back();
    return true;
  }
  bool key(string_t& name) override {
    keys_.back() = name;
    return true;
  }
  bool end_object() override {
    keys_.pop_back();
    return true;
  }
  bool parse_error(std::size_t, const std::string&, const nlohmann::json::exception&) override {
    return false;
  }

  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool start_array(std::size_t) override { return true; }
  bool end_array() override { return true; }

 private:
  const JsonStringVisitor& visit_;
  std::vector<std::string> keys_;
};

}  // namespace

void for_each_json_string(std::string_view json, const JsonStringVisitor& visit) {
  JsonStringEvents events{visit};
  nlohmann::json::sax_parse(json, &events);
}

}  // namespace sitekeep::web
