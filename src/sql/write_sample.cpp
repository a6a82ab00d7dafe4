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

}  // namespace querygate
