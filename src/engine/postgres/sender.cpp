#include "engine/postgres/sender.hpp"

#include <fmt/core.h>

#include <utility>

#include "engine/request_tag.hpp"
#include "value/number.hpp"

namespace querygate::postgres {
namespace {

/// After five runs the server may keep one plan for a prepared statement, made without its values. That saves a quick
/// statement most of its time, and can double a slow one's.
constexpr std::chrono::milliseconds worth_planning{10};

/// The bindings as libpq takes them. They must outlive it.
class ParameterTexts {
 public:
  explicit ParameterTexts(const std::vector<Binding>& bindings) : texts_(bindings.size()) {
    values.reserve(bindings.size() + 1);
    for (const Binding& binding : bindings) {
      std::string& text = texts_[values.size()];
      values.push_back(std::visit(Overloaded{
                                      [](std::monostate) -> const char* { return nullptr; },
                                      [](bool truth) { return truth ? "true" : "false"; },
                                      [&](std::int64_t number) { return text.assign(std::to_string(number)).c_str(); },
                                      [&](double number) { return text.assign(spell_real(number)).c_str(); },
                                      [](const std::string& own) { return own.c_str(); },
                                  },
                                  binding));
    }
  }
  [[nodiscard]] int count() const { return static_cast<int>(values.size()); }

  std::vector<const char*> values;

 private:
  std::vector<std::string> texts_;
};

}  // namespace

void Sender::before(const std::string& sql, const std::vector<Binding>& bindings) {
  send_once(sql, bindings);
  ++preliminaries_;
}

std::optional<int> Sender::finish(const Statement& statement, bool may_prepare) {
  Known* known = may_prepare ? known_.find(statement.sql) : nullptr;
  if (!known && may_prepare) {
    const std::string oldest = known_.full() ? known_.take_oldest().name : "";
    if (!oldest.empty()) before("DEALLOCATE " + oldest);
    known_.put(statement.sql, {});
  }
  if (known && !known->slow) {
    send_prepared(statement, *known);
  } else {
    send_once(with_request_comment(statement), statement.bindings);
  }
  const int count = std::exchange(preliminaries_, 0);
  return queued_ && PQpipelineSync(handle_) == 1 ? std::optional(count) : std::nullopt;
}

void Sender::note_duration(const Statement& statement, std::chrono::steady_clock::duration took) {
  if (Known* known = known_.find(statement.sql)) known->slow = took > worth_planning;
}

void Sender::send_once(const std::string& sql, const std::vector<Binding>& bindings) {
  const ParameterTexts parameters(bindings);
  queued_ = queued_ && PQsendQueryParams(handle_, sql.c_str(), parameters.count(), nullptr, parameters.values.data(),
                                         nullptr, nullptr, 0) == 1;
}

// Its text cannot change, so the request's id is one more parameter, which it does not read and the server's log shows.
void Sender::send_prepared(const Statement& statement, Known& known) {
  ParameterTexts parameters(statement.bindings);
  const std::string request_id = tag_text(statement.request_id);
  parameters.values.push_back(request_id.c_str());
  if (known.name.empty()) {
    known.name = fmt::format("qg_{}", ++names_);
    constexpr Oid text_type = 25;
    std::vector<Oid> types(statement.bindings.size());
    types.push_back(text_type);
    queued_ = queued_ &&
              PQsendPrepare(handle_, known.name.c_str(), statement.sql.c_str(), parameters.count(), types.data()) == 1;
    ++preliminaries_;
  }
  queued_ = queued_ && PQsendQueryPrepared(handle_, known.name.c_str(), parameters.count(), parameters.values.data(),
                                           nullptr, nullptr, 0) == 1;
}

}  // namespace querygate::postgres
