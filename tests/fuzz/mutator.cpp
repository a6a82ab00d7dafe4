// Most changes of a byte spoil JSON, and the input then ends in the parser. These also change and graft whole values.
#include <algorithm>
#include <random>

#include "target.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace querygate::fuzz {
namespace {

using Dice = std::minstd_rand;

/// A value in a document, and the key under which it, or the list that holds it, stands.
struct Node {
  Json* value;
  std::string key;
  Json* parent;
};

void list_nodes(Json& value, const std::string& key, Json* parent, std::vector<Node>& nodes) {
  nodes.push_back({&value, key, parent});
  if (value.is_array()) {
    for (Json& item : value.edit_items()) list_nodes(item, key + "[]", &value, nodes);
  } else if (value.is_object()) {
    for (auto& [name, member] : value.edit_members()) list_nodes(member, name, &value, nodes);
  }
}

std::vector<Node> nodes_of(Json& document) {
  std::vector<Node> nodes;
  list_nodes(document, "", nullptr, nodes);
  return nodes;
}

template <typename Range>
auto& any_of(Range& range, Dice& dice) {
  return range[dice() % range.size()];
}

Result<Json, Issue> document_in(const std::uint8_t* data, std::size_t size) {
  return Json::parse(
      std::string_view(reinterpret_cast<const char*>(data), size).substr(std::min(size, Input::head_bytes)));
}

/// Zero if the document does not fit.
std::size_t put_document(const Json& document, std::uint8_t* data, std::size_t most) {
  const std::string text = document.dump();
  if (Input::head_bytes + text.size() > most) return 0;
  std::ranges::copy(text, data + Input::head_bytes);
  return Input::head_bytes + text.size();
}

std::string with_changed_bytes(std::string text) {
  const std::size_t size = text.size();
  text.resize(size + 32);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size()));
  return text;
}

const Json& edge_value(Dice& dice) {
  static const Json edges = *Json::parse(R"([null, true, false, "", [], {}, 0, 1, -1, 2, 7, 38, 1000, 0.5, -0.0, 1e308,
      1e-320, 2147483648, 9223372036854775807, -9223372036854775808, 0.00000000000000000000000000000000000001, "\u0000",
      "%_\\", "'", "é😀", "0001-01-01", "9999-12-31 23:59:59", "last_9999_years", "23:59:59"])");
  return any_of(edges.items(), dice);
}

/// Puts a part of `donor` where its key stands in `document`, or failing that, anywhere.
void graft(Json& document, Json donor, Dice& dice) {
  std::vector<Node> places = nodes_of(document);
  const std::vector<Node> parts = nodes_of(donor);
  const Node& part = any_of(parts, dice);
  const bool is_member = part.parent && part.parent->is_object();
  const bool add = is_member && dice() % 2 == 0;
  std::vector<Node> fitting = places;
  std::erase_if(fitting, [&](const Node& place) {
    return add ? !part.parent->find(place.key) || !place.parent || !place.parent->is_object() : place.key != part.key;
  });
  if (fitting.empty() || dice() % 8 == 0) {
    *any_of(places, dice).value = *part.value;
    return;
  }
  const Node& place = any_of(fitting, dice);
  if (add) {
    place.parent->set(part.key, *part.value);
  } else if (place.parent && place.parent->is_array() && dice() % 2 == 0) {
    place.parent->push(*part.value);
  } else {
    *place.value = *part.value;
  }
}

void change_one_value(Json& document, Dice& dice) {
  const std::vector<Node> nodes = nodes_of(document);
  Json& value = *any_of(nodes, dice).value;
  const auto choice = dice() % 4;
  if (choice == 0) {
    graft(document, document, dice);
  } else if (value.is_string() && choice > 1) {
    value = with_changed_bytes(value.text());
  } else if (!value.members().empty() && choice == 1) {
    std::string& key = any_of(value.edit_members(), dice).key;
    key = with_changed_bytes(key);
  } else if (!value.members().empty()) {
    value.erase(std::string(any_of(value.members(), dice).key));
  } else if (!value.items().empty() && choice > 1) {
    std::swap(any_of(value.edit_items(), dice), value.edit_items().back());
    value.edit_items().pop_back();
  } else {
    value = edge_value(dice);
  }
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
  Dice dice(seed);
  if (size >= Input::head_bytes && dice() % 16 == 0) {
    data[dice() % Input::head_bytes] = static_cast<std::uint8_t>(dice());
    return size;
  }
  auto document = document_in(data, size);
  if (!document || dice() % 5 == 0) return LLVMFuzzerMutate(data, size, most);
  change_one_value(*document, dice);
  return put_document(*document, data, most);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size, const std::uint8_t* other,
                                                 std::size_t other_size, std::uint8_t* out, std::size_t most,
                                                 unsigned seed) {
  Dice dice(seed);
  auto document = document_in(data, size);
  auto donor = document_in(other, other_size);
  if (!document || !donor || most < Input::head_bytes) return 0;
  graft(*document, *std::move(donor), dice);
  std::copy_n(data, Input::head_bytes, out);
  return put_document(*document, out, most);
}

}  // namespace querygate::fuzz
