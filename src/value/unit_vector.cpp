#include "value/unit_vector.hpp"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include "value/text.hpp"

namespace querygate {
namespace {

static_assert(std::endian::native == std::endian::little, "stored vectors are read in place");

/// GCC and Clang compile arithmetic on this type to SSE or NEON instructions.
using Lanes = float __attribute__((vector_size(16)));

template <typename T>
T load_at(const void* floats, std::size_t index) {
  T value;
  std::memcpy(&value, static_cast<const char*>(floats) + (index * sizeof(float)), sizeof value);
  return value;
}

}  // namespace

std::vector<float> parse_vector(std::string_view text) {
  text = trim(text);
  if (!text.starts_with('[') || !text.ends_with(']')) return {};
  std::vector<float> vector;
  for (const std::string_view item : split(text.substr(1, text.size() - 2), ',')) {
    const std::string_view digits = trim(item);
    double number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc() || end != digits.data() + digits.size()) return {};
    vector.push_back(static_cast<float>(number));
  }
  return vector;
}

std::string spell_vector(const std::vector<float>& vector) { return fmt::format("[{}]", fmt::join(vector, ",")); }

UnitVector::UnitVector(std::vector<float> vector) : unit_(std::move(vector)) {
  double squares = 0;
  for (const double part : unit_) squares += part * part;
  for (float& part : unit_) part = static_cast<float>(part / std::sqrt(squares));
}

Result<double, std::string> UnitVector::distance_to_bytes(std::string_view bytes) const {
  const std::size_t size = unit_.size();
  if (bytes.size() != size * sizeof(float)) {
    return fmt::format("A stored vector has {} dimensions, and the policy says {}.",
                       static_cast<double>(bytes.size()) / sizeof(float), size);
  }
  // Two sums of each kind, so that one addition need not wait for the last.
  Lanes dot_low{};
  Lanes dot_high{};
  Lanes square_low{};
  Lanes square_high{};
  std::size_t i = 0;
  for (; i + 8 <= size; i += 8) {
    const auto low = load_at<Lanes>(bytes.data(), i);
    const auto high = load_at<Lanes>(bytes.data(), i + 4);
    dot_low += low * load_at<Lanes>(unit_.data(), i);
    dot_high += high * load_at<Lanes>(unit_.data(), i + 4);
    square_low += low * low;
    square_high += high * high;
  }
  double dot = 0;
  double squares = 0;
  for (int lane = 0; lane < 4; ++lane) {
    dot += dot_low[lane] + dot_high[lane];
    squares += square_low[lane] + square_high[lane];
  }
  for (; i < size; ++i) {
    const double part = load_at<float>(bytes.data(), i);
    dot += part * unit_[i];
    squares += part * part;
  }
  return squares > 0 && std::isfinite(squares) ? 1 - (dot / std::sqrt(squares)) : std::nan("");
}

Result<double, std::string> UnitVector::distance_to_text(std::string_view json) const {
  const std::vector<float> stored = parse_vector(json);
  if (stored.empty()) return std::string("A stored vector is neither float32 bytes nor a JSON array of numbers.");
  return distance_to_bytes({reinterpret_cast<const char*>(stored.data()), stored.size() * sizeof(float)});
}

}  // namespace querygate
