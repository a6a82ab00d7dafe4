#pragma once

#include "engine/registry.hpp"
#include "gate/pipeline.hpp"
#include "target.hpp"

namespace querygate::fuzz {

/// A policy on a small SQLite file, and a caller. seeds.py writes them into the working folder.
struct World {
  Document document;
  Caller caller;
  Gate gate;
  Catalog catalog;

  /// Any number names one. It is loaded on first use.
  static const World& at(std::size_t number);
};

/// Checks a policy against a catalog as if the engine had given it, and connects to nothing.
Result<std::shared_ptr<const Policy>> load_for(const Engine& engine, const Document& document, Catalog catalog);
const Engine& engine_at(std::size_t number);

/// A fixed clock, so that an input does the same on every run, and a short timeout.
RunOptions run_options();

/// An answer is JSON within its shape. A refusal says why, and is never the database's error or an exception.
void require_sound(const Result<Answer>& outcome);

}  // namespace querygate::fuzz
