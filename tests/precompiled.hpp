#pragma once

// What nearly every test program includes, compiled once for all of them.

#include <fmt/format.h>
#include <catch2/catch.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <random>
#include <ranges>
#include <set>
#include <thread>
#include <vector>

namespace sitekeep::test {

/// Nothing calls this. It makes the compiler instantiate the JSON library's largest templates here,
/// and not again in every test program.
inline std::string instantiate_json(const std::string& text) {
  return nlohmann::json::parse(text).dump() + nlohmann::ordered_json::parse(text).dump();
}

}  // namespace sitekeep::test
