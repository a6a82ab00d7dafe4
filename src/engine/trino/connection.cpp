#include <limits>

#include "engine/catalog_rows.hpp"
#include "engine/trino/catalog.hpp"
#include "engine/trino/client.hpp"
#include "engine/trino/engine.hpp"
#include "engine/type_checks.hpp"
#include "value/digest.hpp"

namespace querygate::trino {
namespace {

/// What is not finite comes as a string.
std::optional<double> trino_real(const Json& value) {
  if (value.text() == "NaN") return std::numeric_limits<double>::quiet_NaN();
  if (value.text() == "Infinity") return std::numeric_limits<double>::infinity();
  if (value.text() == "-Infinity") return -std::numeric_limits<double>::infinity();
  return value.real();
}

/// Empty for a value that no statement of ours yields. A binary one is decoded into `bytes`.
std::optional<Cell> trino_cell(const Json& value, std::string_view type, std::string& bytes) {
  if (value.is_null()) return Cell();
  if (value.is_bool()) return Cell(std::int64_t{value.is_true() ? 1 : 0});
  if (type == "double" || type == "real") return trino_real(value);
  if (value.is_number()) return value.integer();
  if (!value.is_string()) return std::nullopt;
  if (type != "varbinary") return Cell(std::string_view(value.text()));
  auto decoded = decode_base64(value.text());
  if (!decoded) return std::nullopt;
  bytes = *std::move(decoded);
  return Cell(Blob{bytes});
}

Result<bool> deliver_page(const Json& columns, const Json::Array& rows, const Statement& statement,
                          const RowSink& sink) {
  std::vector<std::string_view> types;
  for (const Json& column : columns.items()) types.emplace_back(column["type"].text());
  const auto native_at = [&](std::size_t output) {
    Field reported;
    set_trino_type(reported, types[output]);
    return reported.native;
  };
  if (const Status typed = types.empty() ? Done{} : check_types(statement, types.size(), native_at); !typed)
    return typed.error();
  std::vector<Cell> cells(types.size());
  std::vector<std::string> buffers(types.size());
  for (const Json& row : rows) {
    if (row.items().size() != types.size() || types.size() < statement.width)
      return source_failure("Trino sent a row that does not fit its columns.");
    for (std::size_t i = 0; i < types.size(); ++i) {
      const auto cell = trino_cell(row.items()[i], types[i], buffers[i]);
      if (!cell) return source_failure("Trino sent a value that is no " + std::string(types[i]) + '.');
      cells[i] = *cell;
    }
    if (!sink(cells)) return false;
  }
  return true;
}

class TrinoConnection final : public Connection {
 public:
  explicit TrinoConnection(TrinoClient client) : client_(std::move(client)) {}

  Status query(const Statement& statement, const Deadline& deadline, const RowSink& sink) override {
    return client_.run(statement, deadline, [&](const Json& columns, const Json::Array& rows) {
      return deliver_page(columns, rows, statement, sink);
    });
  }

  /// The bytes that the table scans would yield. A table without statistics counts as none.
  Result<std::optional<double>> estimate(const Statement& statement, const Deadline& deadline) override {
    Statement explain = statement;
    explain.type_checks.clear();
    explain.sql.insert(0, "EXPLAIN (TYPE IO, FORMAT JSON) ");
    explain.width = 1;
    std::string text;
    const Status status = query(explain, deadline, [&](std::span<const Cell> cells) {
      if (const auto* part = std::get_if<std::string_view>(cells.data())) text += *part;
      return true;
    });
    if (!status) return status.error();
    const auto plan = Json::parse(text);
    if (!plan) return source_failure("Trino's estimate is not JSON.");
    double bytes = 0;
    for (const Json& scan : (*plan)["inputTableColumnInfos"].items()) {
      bytes += scan["estimate"]["outputSizeInBytes"].real().value_or(0);
    }
    return std::optional(bytes);
  }

  Result<Catalog> read_catalog(const std::vector<std::string>& tables, const std::string& schema) override {
    return read_trino_catalog(*this, client_.address(), tables, schema);
  }

  Result<bool> may_be_tenants(PerCaller::Kind /*kind*/, const std::string& name) override {
    return name != client_.address().schema;
  }

  Result<WriteAccess> write_access(const std::vector<const CatalogTable*>& tables) override {
    return trino_write_access(*this, client_.address(), tables);
  }

  [[nodiscard]] bool usable() const override { return true; }

 private:
  TrinoClient client_;
};

}  // namespace

Result<std::unique_ptr<Connection>> connect(const Source& source, const Deadline& /*deadline*/) {
  auto address = TrinoAddress::parse(source.address);
  if (!address) return source_failure(address.error());
  return std::unique_ptr<Connection>(
      std::make_unique<TrinoConnection>(TrinoClient(*std::move(address), source.max_scan_bytes)));
}

}  // namespace querygate::trino
