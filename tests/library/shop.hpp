#pragma once

#include <gtest/gtest.h>
#include <sqlite3.h>

#include <cstdlib>
#include <filesystem>
#include <querygate/querygate.hpp>

namespace querygate {

/// Two tenants' orders, in a folder that lasts for one test.
class Shop : public testing::Test {
 protected:
  static constexpr std::string_view order_ids = R"({"resource": "orders", "select": [{"column": "id"}]})";
  static constexpr std::string_view endless_plan = R"({"resource": "endless", "select": [{"column": "id"}]})";

  void SetUp() override {
    folder_ = (std::filesystem::temp_directory_path() / "querygate-XXXXXX").string();
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    execute("shop.db", R"(
      CREATE TABLE orders (id INTEGER PRIMARY KEY, tenant_id INTEGER, placed DATE, note TEXT, deleted_at DATETIME);
      CREATE TABLE tags (id INTEGER PRIMARY KEY, name TEXT);
      CREATE TABLE order_tags (order_id INTEGER, tag_id INTEGER, PRIMARY KEY (order_id, tag_id));
      CREATE VIEW endless AS
        WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n) SELECT id FROM n WHERE id < 0;
      INSERT INTO orders VALUES (1, 1, '2026-01-05', 'first', NULL), (2, 1, '2026-02-05', 'second', NULL),
        (3, 2, '2026-02-06', 'third', NULL), (4, 1, '2026-02-07', 'deleted', '2026-02-08 00:00:00');
      INSERT INTO tags VALUES (1, 'rush'), (2, 'gift');
      INSERT INTO order_tags VALUES (1, 1), (1, 2), (3, 1);)");
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  [[nodiscard]] std::string path(const std::string& file) const { return folder_ + '/' + file; }

  void execute(const std::string& file, const std::string& script) const {
    sqlite3* database = nullptr;
    sqlite3_open(path(file).c_str(), &database);
    EXPECT_EQ(sqlite3_exec(database, ("PRAGMA synchronous = OFF;" + script).c_str(), nullptr, nullptr, nullptr),
              SQLITE_OK);
    sqlite3_close(database);
  }

  static Json own_tenant() { return rule::where("tenant_id", "=", rule::caller("tenant_id")); }
  static Caller tenant(int id) { return Caller("u" + std::to_string(id)).set("tenant_id", id); }

  static ResourceBuilder orders() {
    return ResourceBuilder().scope(own_tenant()).soft_delete("deleted_at").open().column("id").column("placed");
  }

  /// `orders`, and two public resources: `tags`, and `endless`, whose statements run until they are stopped.
  [[nodiscard]] PolicyBuilder policy(const ResourceBuilder& resource = orders()) const {
    return PolicyBuilder()
        .source("main", "sqlite:" + path("shop.db"))
        .source("main")
        .caller("tenant_id", "integer")
        .caller("roles", Json::array({"string"}))
        .resource("orders", resource)
        .resource("tags", ResourceBuilder().scope(rule::everyone()).column("name"))
        .resource("endless", ResourceBuilder().scope(rule::everyone()).column("id", ColumnBuilder().type("integer")));
  }

  static Gate open(const PolicyBuilder& builder, Hooks hooks = {}) {
    auto gate = Gate::open(builder, std::move(hooks));
    if (!gate) throw std::runtime_error(gate.error().describe());
    return *std::move(gate);
  }

  /// The rows as JSON, or else the first error's code.
  static std::string outcome(const Result<Answer>& answer) {
    return answer ? Json::list(answer->rows).dump() : answer.error().to_json()["errors"].items()[0]["code"].text();
  }

 private:
  std::string folder_;
};

}  // namespace querygate
