#include "storage/writer/outbox.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/json.hpp"
#include "common/base/timestamp.hpp"
#include "storage/writer/archive_lock.hpp"

namespace sitekeep::storage {
namespace {

constexpr std::size_t kOutboxIdDigits = 16;
constexpr std::string_view kOutboxLock = ".lock";
constexpr std::string_view kOutboxTemporary = ".tmp";

std::string outbox_id(std::string_view destination) {
  return sha256_hex(destination).substr(0, kOutboxIdDigits);
}

bool is_outbox_id(std::string_view name) {
  return name.size() == kOutboxIdDigits &&
         name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::optional<DeliveryState> state_named(std::string_view word) {
  for (const auto state : {DeliveryState::pending, DeliveryState::settled, DeliveryState::failed}) {
    if (word == to_string(state)) return state;
  }
  return std::nullopt;
}

OutboxListing list_outbox(const std::filesystem::path& folder) {
  OutboxListing listing{folder};
  for (const auto& item : std::filesystem::directory_iterator{folder}) {
    const std::string_view path = item.path().native();
    const auto name = path.substr(path.rfind('/') + 1);
    const auto dot = name.rfind('.');
    if (const auto state = state_named(name.substr(dot + 1)); state && dot != std::string::npos) {
      listing.states.emplace(name.substr(0, dot), *state);
    } else if (name == kDestinationFile) {
      auto text = read_file(item.path());
      if (text.ends_with('\n')) text.pop_back();
      if (outbox_id(text) == folder.filename()) listing.destination = std::move(text);
    } else if (name != kOutboxLock && name != kOutboxTemporary) {
      listing.foreign.emplace_back(name);
    }
  }
  return listing;
}

File open_outbox_lock(const std::filesystem::path& folder) {
  make_folders(folder);
  return File::open_to_append(folder / kOutboxLock);
}

Json delivery_json(const Delivery& delivery) {
  Json json{{"name", delivery.name}, {"capture_id", delivery.capture_id}};
  put_if_set(json, "key", delivery.key);
  put_if_set(json, "sha256", delivery.sha256);
  put_if_set(json, "size", delivery.size);
  json["attempts"] = Json::array();
  for (const auto& attempt : delivery.attempts) {
    json["attempts"].push_back({{"at", attempt.at}, {"message", attempt.message}});
  }
  put_if_set(json, "settled_at", delivery.settled_at);
  put_if_set(json, "confirmed_by", delivery.confirmed_by);
  put_if_set(json, "attested", delivery.attested);
  put_if_set(json, "place", delivery.place);
  put_if_set(json, "summary", delivery.summary);
  if (!delivery.withheld.empty()) json["withheld"] = delivery.withheld;
  if (!delivery.owed.empty()) json["owed"] = delivery.owed;
  return json;
}

}  // namespace

std::string_view to_string(DeliveryState state) {
  switch (state) {
    case DeliveryState::pending:
      return "pending";
    case DeliveryState::settled:
      return "settled";
    case DeliveryState::failed:
      break;
  }
  return "failed";
}

Delivery read_delivery(const std::filesystem::path& path) {
  Delivery delivery;
  try {
    // Not the ordered kind, which copies nested values recursively as it grows.
    const auto json = nlohmann::json::parse(read_file(path));
    json.at("name").get_to(delivery.name);
    json.at("capture_id").get_to(delivery.capture_id);
    delivery.key = json.value("key", "");
    delivery.sha256 = json.value("sha256", "");
    delivery.size = json.value("size", std::uint64_t{0});
    delivery.settled_at = json.value("settled_at", "");
    delivery.confirmed_by = json.value("confirmed_by", "");
    delivery.attested = json.value("attested", "");
    delivery.place = json.value("place", "");
    delivery.summary = json.value("summary", "");
    delivery.withheld = json.value("withheld", delivery.withheld);
    delivery.owed = json.value("owed", delivery.owed);
    for (const auto& attempt : json.at("attempts")) {
      delivery.attempts.push_back(
          {attempt.at("at").get<std::string>(), attempt.at("message").get<std::string>()});
    }
  } catch (const Json::exception& error) {
    throw DamageError{path, fmt::format("the file is damaged: {}", json_fault(error))};
  }
  if (delivery.name != path.stem()) throw DamageError{path, "the file is of another report"};
  return delivery;
}

bool OutboxListing::is_settled(const std::string& name) const {
  const auto found = states.find(name);
  return found != states.end() && found->second == DeliveryState::settled;
}

std::filesystem::path OutboxListing::path_of(const std::string& name, DeliveryState state) const {
  return folder / fmt::format("{}.{}", name, to_string(state));
}

std::vector<OutboxListing> list_outboxes(const Archive& archive, std::string_view subfolder) {
  std::vector<OutboxListing> listings;
  const auto root = archive.root() / kOutboxFolder / subfolder;
  if (!is_directory(root)) return listings;
  for (const auto& item : std::filesystem::directory_iterator{root}) {
    if (is_outbox_id(item.path().filename().native()) && item.is_directory()) {
      listings.push_back(list_outbox(item.path()));
    }
  }
  std::ranges::sort(listings, {}, &OutboxListing::destination);
  return listings;
}

void make_known(const Writer& writer, const std::string& destination) {
  try {
    const Outbox outbox{writer, destination};
  } catch (const ArchiveBusy&) {
    return;  // Whoever holds it has done so.
  }
}

Outbox::Outbox(const Writer& writer, const std::string& destination, std::string_view subfolder)
    : listing_{writer.archive().root() / kOutboxFolder / subfolder / outbox_id(destination)},
      lock_{open_outbox_lock(listing_.folder)} {
  if (!lock_.try_lock()) {
    throw ArchiveBusy{fmt::format("another sitekeep is delivering {} to {}. Try again later.",
                                  writer.archive().root().string(), destination)};
  }
  listing_ = list_outbox(listing_.folder);
  if (!listing_.destination.empty()) return;
  sync_folder(writer.archive().root());
  if (!subfolder.empty()) sync_folder(writer.archive().root() / kOutboxFolder);
  sync_folder(listing_.folder.parent_path());
  write(listing_.folder / kDestinationFile, destination);
  listing_.destination = destination;
}

Delivery Outbox::load(const std::string& name) const {
  try {
    return read_delivery(listing_.path_of(name, listing_.states.at(name)));
  } catch (const DamageError&) {
    return {.name = name};
  }
}

void Outbox::save(const Delivery& delivery, DeliveryState state) {
  if (state == DeliveryState::failed) append_dead_letter(delivery);
  auto& current = listing_.states.try_emplace(delivery.name, state).first->second;
  const auto path = listing_.path_of(delivery.name, current);
  write(path, dump_json(delivery_json(delivery)));
  if (current == state) return;
  rename_over(path, listing_.path_of(delivery.name, state));
  sync_folder(listing_.folder);
  current = state;
}

void Outbox::forget(const std::string& name) {
  std::filesystem::remove(listing_.path_of(name, listing_.states.extract(name).mapped()));
  sync_folder(listing_.folder);
}

void Outbox::write(const std::filesystem::path& path, std::string_view text) const {
  AtomicFile file{path, listing_.folder / kOutboxTemporary};
  file.write(text);
  file.write("\n");
  file.commit();
}

void Outbox::append_dead_letter(const Delivery& delivery) const {
  Json letter{{"at", format_time(current_time())}, {"destination", listing_.destination}};
  letter.update(delivery_json(delivery));
  auto file = File::open_to_append(listing_.folder.parent_path() / kOutboxDeadLetters);
  char last = '\n';
  if (const auto size = file.size(); size > 0) static_cast<void>(file.read_at(size - 1, &last, 1));
  // A line that a crash cut short must not swallow this one.
  file.write((last == '\n' ? "" : "\n") + dump_json(letter) + "\n");
  file.sync();
  sync_folder(listing_.folder.parent_path());
}

}  // namespace sitekeep::storage
