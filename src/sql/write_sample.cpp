#include "sql/write.hpp"

namespace querygate {

Statement write_sample(Dialect& dialect, const CatalogTable& table, std::span<const Field* const> fields,
                       std::int64_t rows, std::span<const Identifier> last_by) {
  const auto named = [&](const Identifier& column) { return sql("t.$0", Sql::name(column, dialect.traits.quote)); };
  Sql text = sql("SELECT 1");
  for (const Field* field : fields) {
    const Sql stored = dialect.column(*field, named(field->name));
    const Sql start = field->native == Native::binary ? sql("CASE WHEN $0 IS NOT NULL THEN 'bytes' END", stored)
                                                      : sql("substr($0, 1, 80)", sql(dialect.traits.as_text, stored));
    text.add(", $0, CASE WHEN $1 THEN 1 ELSE 0 END", start, dialect.is_misfit(*field, stored));
  }
  text.add(" FROM $0 AS t", dialect.table_name(table.schema, table.name));
  for (const Identifier& key : last_by)
    text.add(&key == last_by.data() ? Pattern(" ORDER BY $0 DESC") : Pattern(", $0 DESC"), named(key));
  text.add(" LIMIT $0", Sql::digits(rows));
  Statement statement = dialect.parameters.finish(text, dialect.traits.placeholder);
  statement.width = 1 + (2 * fields.size());
  return statement;
}

Statement write_match_sample(Dialect& dialect, TableField from, TableField key, std::int64_t rows) {
  const auto column = [&](TableField of) { return Sql::name(of.field->name, dialect.traits.quote); };
  const auto table = [&](TableField of) { return dialect.table_name(of.table->schema, of.table->name); };
  const Sql values = sql("SELECT t.$0 AS v FROM $1 AS t WHERE t.$0 IS NOT NULL LIMIT $2", column(from), table(from),
                         Sql::digits(rows));
  const Sql text = sql("SELECT count(*), count(p.$0) FROM ($1) AS s LEFT JOIN $2 AS p ON p.$0 = s.v", column(key),
                       values, table(key));
  Statement statement = dialect.parameters.finish(text, dialect.traits.placeholder);
  statement.width = 2;
  return statement;
}

}  // namespace querygate
