#include "crawler/import/attempt.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "common/base/json.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::ingest {
namespace {

constexpr std::array<std::string_view, 6> kStepNames{"complete", "copy",    "identify",
                                                     "check",    "convert", "register"};
constexpr std::array<std::string_view, 3> kOutcomeNames{"imported", "duplicate", "failed"};

template <typename Enum>
Enum value_named(const auto& names, const Json& name) {
  const auto found = std::ranges::find(names, name.get<std::string>());
  if (found == names.end())
    throw std::invalid_argument{"it names a step or an outcome that this version does not know"};
  return static_cast<Enum>(found - names.begin());
}

void each_attempt_field(auto& attempt, const auto& visit) {
  visit("at", attempt.at);
  visit("input", attempt.input);
  visit("stamp", attempt.stamp);
  visit("format", attempt.format);
  visit("sha256", attempt.sha256);
  visit("captures", attempt.captures);
  visit("supersedes", attempt.supersedes);
  visit("gaps", attempt.gaps);
  visit("warnings", attempt.warnings);
}

Attempt parse_attempt(const std::string& text) {
  const auto json = Json::parse(text);
  Attempt attempt{.outcome = value_named<Attempt::Outcome>(kOutcomeNames, json.at("outcome"))};
  each_attempt_field(attempt, [&](const char* key, auto& value) { get_if_set(json, key, value); });
  for (const auto& step : json.at("steps")) {
    attempt.steps.push_back({value_named<Step>(kStepNames, step.at("step")),
                             step.at("ok").get<bool>(), step.at("message").get<std::string>()});
  }
  return attempt;
}

/// The files named "<number>.json".
std::map<std::uint64_t, std::filesystem::path> attempt_files(const storage::Archive& archive) {
  std::map<std::uint64_t, std::filesystem::path> files;
  std::error_code absent;
  for (const auto& file : std::filesystem::directory_iterator{imports_folder(archive), absent}) {
    const auto name = file.path().filename().string();
    std::uint64_t number = 0;
    const auto parsed = std::from_chars(name.data(), name.data() + name.size(), number);
    if (number > 0 && std::string_view{parsed.ptr} == ".json") files[number] = file.path();
  }
  return files;
}

}  // namespace

void Attempt::note(Step step, std::string_view phrase, bool ok) {
  std::erase_if(steps, [&](const Result& result) { return result.step == step; });
  steps.insert(std::ranges::lower_bound(steps, step, {}, &Result::step),
               {step, ok, as_sentence(phrase)});
}

std::string Attempt::summary() const {
  const auto failure = std::ranges::find(steps, false, &Result::ok);
  if (failure != steps.end()) return failure->message;
  return steps.empty() ? "" : steps.back().message;
}

std::string_view to_string(Step step) { return kStepNames.at(static_cast<std::size_t>(step)); }

std::string_view to_string(Attempt::Outcome outcome) {
  return kOutcomeNames.at(static_cast<std::size_t>(outcome));
}

std::string to_json(const Attempt& attempt) {
  Json json{{"outcome", to_string(attempt.outcome)}, {"message", attempt.summary()}};
  each_attempt_field(attempt, [&](const char* key, const auto& value) { json[key] = value; });
  auto& steps = json["steps"] = Json::array();
  for (const auto& [step, ok, message] : attempt.steps) {
    steps.push_back({{"step", to_string(step)}, {"ok", ok}, {"message", message}});
  }
  return dump_json(json, 2) + "\n";
}

std::filesystem::path imports_folder(const storage::Archive& archive) {
  return archive.root() / "imports";
}

void save_attempt(const storage::Writer& writer, const Attempt& attempt) {
  const auto& archive = writer.archive();
  const auto files = attempt_files(archive);
  const auto number = files.empty() ? 1 : files.rbegin()->first + 1;
  make_folders(imports_folder(archive));
  AtomicFile file{imports_folder(archive) / fmt::format("{:06}.json", number),
                  archive.temporary_name()};
  file.write(to_json(attempt));
  file.commit();
}

std::vector<Attempt> read_attempts(const storage::Archive& archive,
                                   std::vector<std::string>& problems) {
  std::vector<Attempt> attempts;
  for (const auto& [number, path] : attempt_files(archive)) {
    try {
      attempts.push_back(parse_attempt(read_file(path)));
    } catch (const std::exception& error) {
      problems.push_back(fmt::format("{} cannot be read: {}", path.string(), error.what()));
    }
  }
  return attempts;
}

}  // namespace sitekeep::ingest
