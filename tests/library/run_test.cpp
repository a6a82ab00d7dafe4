#include <atomic>
#include <fstream>
#include <set>
#include <thread>
#include <utility>

#include "shop.hpp"

namespace querygate {
namespace {

using namespace std::chrono_literals;

class Running : public Shop {
 protected:
  /// Keeps every event that the two hooks see.
  Hooks recording(bool approves = true) {
    Hooks hooks;
    hooks.observe = [this](const Event& event) { events.push_back(event); };
    hooks.approve = [this, approves](const Event& event) {
      events.push_back(event);
      return approves;
    };
    return hooks;
  }

  /// The stages since the last call.
  std::string take_stages() {
    std::string stages;
    for (const Event& event : std::exchange(events, {}))
      stages += (stages.empty() ? "" : " ") + std::string(name(event.stage));
    return stages;
  }

  std::vector<Event> events;
};

TEST_F(Running, EventsCarryTheWholeRequest) {
  const Gate gate = open(policy(), recording());
  const auto answer =
      gate.run(order_ids, tenant(1), {.prompt = "Which orders?", .request_id = "r7", .traceparent = "00-ab-cd-01"});
  ASSERT_EQ(events.size(), 2U);
  for (const Event& event : events) {
    EXPECT_EQ(event.caller.id(), "u1");
    EXPECT_EQ(event.prompt, "Which orders?");
    EXPECT_EQ(event.request_id, "r7");
    EXPECT_EQ(event.traceparent, "00-ab-cd-01");
    EXPECT_EQ(event.plan, *Json::parse(order_ids));
    EXPECT_EQ(event.statement.to_json(), gate.explain(order_ids, tenant(1))->to_json());
    EXPECT_EQ(event.policy_fingerprint, gate.fingerprint());
  }
  EXPECT_EQ(answer->request_id, "r7");
  EXPECT_EQ(events[1].row_count, 2U);
  EXPECT_GT(events[1].duration, 0us);
  EXPECT_EQ(take_stages(), "validated executed");
}

TEST_F(Running, EveryRequestEndsInOneEvent) {
  const Gate gate = open(policy(), recording());
  EXPECT_EQ(outcome(gate.run("{", tenant(1))), "invalid_json");
  EXPECT_EQ(take_stages(), "rejected");
  EXPECT_EQ(outcome(gate.run(order_ids, Caller())), "caller_incomplete");
  EXPECT_EQ(take_stages(), "rejected");
  EXPECT_EQ(outcome(gate.run(endless_plan, tenant(1), {.timeout = 100ms})), "timeout");
  EXPECT_EQ(events.back().error->failure, Failure::timeout);
  EXPECT_EQ(take_stages(), "validated failed");
  EXPECT_TRUE(gate.explain(order_ids, tenant(1)));
  EXPECT_EQ(take_stages(), "");
}

TEST_F(Running, AVetoComesBeforeTheStatement) {
  const Gate gate = open(policy(), recording(false));
  EXPECT_EQ(outcome(gate.run(endless_plan, tenant(1))), "not_approved");
  EXPECT_EQ(take_stages(), "validated rejected");
  EXPECT_EQ(Toolset(gate).call("query_data", order_ids, tenant(1)).error->failure, Failure::not_approved);
}

TEST_F(Running, AHookThatThrowsGivesNoRows) {
  Hooks hooks = recording();
  hooks.approve = [](const Event&) -> bool { throw std::runtime_error("private cause"); };
  const auto answer = open(policy(), hooks).run(order_ids, tenant(1));
  ASSERT_EQ(outcome(answer), "unavailable");
  EXPECT_EQ(answer.error().to_json().dump().find("private"), std::string::npos);
  EXPECT_NE(answer.error().detail.find("private cause"), std::string::npos);
  EXPECT_EQ(take_stages(), "failed");

  const Gate gate = open(policy(), {.observe = [](const Event&) { throw 7; }});
  EXPECT_EQ(outcome(gate.run(order_ids, tenant(1))), "unavailable");
}

TEST_F(Running, AHookMayUseTheGate) {
  std::optional<Gate> gate;
  const auto approve = [&](const Event& event) { return event.caller.id() == "u2" || gate->run(order_ids, tenant(2)); };
  gate = open(policy(), {.approve = approve});
  EXPECT_EQ(outcome(gate->run(order_ids, tenant(1))), "[[1],[2]]");
}

TEST_F(Running, OptionsHoldForOneRun) {
  execute("replica.db",
          "ATTACH '" + path("shop.db") + "' AS shop; CREATE TABLE orders AS SELECT * FROM shop.orders WHERE id > 1");
  const Gate gate = open(policy().source("replica", "sqlite:" + path("replica.db")));
  const Caller caller = tenant(1);

  const auto answer = gate.run(order_ids, caller, {.timeout = 20s, .max_rows = 1});
  EXPECT_EQ(outcome(answer), "[[1]]");
  EXPECT_TRUE(answer->truncated);
  EXPECT_EQ(outcome(gate.run(order_ids, caller, {.source = "replica"})), "[[2]]");
  EXPECT_EQ(outcome(gate.run(order_ids, caller, {.source = "absent"})), "invalid_usage");
  EXPECT_EQ(outcome(gate.run(order_ids, caller)), "[[1],[2]]");
}

TEST_F(Running, WindowsFollowTheGivenClock) {
  const Gate gate = open(policy());
  constexpr std::string_view recent = R"({"resource": "orders", "select": [{"column": "id"}],
    "filters": {"column": "placed", "operator": "within", "value": "this_month"}})";
  EXPECT_EQ(outcome(gate.run(recent, tenant(1), {.now = std::chrono::sys_days(2026y / 1 / 31)})), "[[1]]");
  EXPECT_EQ(outcome(gate.run(recent, tenant(1), {.now = std::chrono::sys_days(2026y / 2 / 1)})), "[[2]]");
}

TEST_F(Running, AStopEndsOneStatementAndNoOther) {
  std::stop_source stop;
  std::atomic<bool> started = false;
  const auto note_start = [&](const Event&) {
    started = true;
    started.notify_all();
    return true;
  };
  const Gate gate = open(policy(), {.approve = note_start});
  std::jthread slow([&] {
    EXPECT_EQ(outcome(gate.run(endless_plan, tenant(1), {.timeout = 60s, .stop = stop.get_token()})), "cancelled");
  });
  started.wait(false);
  EXPECT_EQ(outcome(gate.run(order_ids, tenant(2))), "[[3]]");
  stop.request_stop();
  slow.join();
  EXPECT_EQ(outcome(gate.run(order_ids, tenant(2))), "[[3]]");
}

TEST_F(Running, ThreadsNeverGetAnotherCallersRows) {
  constexpr int threads = 8;
  constexpr int rounds = 100;
  std::atomic<int> observed = 0;
  const auto note = ColumnBuilder().visible_when(rule::caller_is("tenant_id", "=", 2));
  const Gate gate = open(policy(orders().column("note", note)).audit(path("audit.jsonl")),
                         {.observe = [&](const Event&) { ++observed; }});
  const auto work = [&](int first) {
    constexpr std::string_view notes = R"({"resource": "orders", "select": [{"column": "note"}]})";
    for (int round = first; round < first + rounds; ++round) {
      const int id = 1 + (round % 2);
      EXPECT_EQ(outcome(gate.run(order_ids, tenant(id))), id == 1 ? "[[1],[2]]" : "[[3]]");
      EXPECT_EQ(outcome(gate.run(notes, tenant(id))), id == 1 ? "unknown_column" : R"([["third"]])");
    }
  };
  std::vector<std::jthread> workers;
  workers.reserve(threads);
  for (int i = 0; i < threads; ++i) workers.emplace_back(work, i);
  workers.clear();

  std::set<std::string> requests;
  std::ifstream audit(path("audit.jsonl"));
  for (std::string line; std::getline(audit, line);) requests.insert((*Json::parse(line))["request_id"].text());
  EXPECT_EQ(observed, 2 * threads * rounds);
  EXPECT_EQ(std::ssize(requests), 2 * threads * rounds);
}

}  // namespace
}  // namespace querygate
