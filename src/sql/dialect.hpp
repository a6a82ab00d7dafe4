#pragma once

#include "sql/fragment.hpp"
#include "tree/tree.hpp"

namespace querygate {

/// How a test of the stored column, which an index can serve, relates to the test of its value.
enum class Fit : std::uint8_t { none, superset, exact };

/// What differs between engines, apart from the function table. One is made for each statement, and collects its
/// parameters. Terms work on one form for each `Type`, which `read` and `value` give. As in the function table,
/// nothing here may raise an error, whatever the row.
class Dialect {
 public:
  struct Traits {
    char quote;
    Placeholder placeholder;
    /// It has NULLS FIRST and NULLS LAST. Otherwise null sorts below every value.
    bool places_nulls;
    Pattern no_table;
    Pattern as_text;
    /// A text that compares byte for byte.
    Pattern as_bytes;
    Pattern as_boolean;
    Pattern instant_from_micros;
    /// Whether an ISO text ends in an offset.
    Pattern has_offset;
    Pattern uuid_from_bytes;
    Pattern from_hex;
    /// Whether a text is a JSON document.
    Pattern is_json;
    /// Whether a regular expression is found in a text, and the text with all that it finds removed.
    Pattern matches;
    Pattern without_matches;
    /// A subquery in the ON of a left join may read the joined table.
    bool correlates_in_left_joins = true;
    /// A column of a JSON type holds only valid documents.
    bool validates_json = true;
    /// A boolean is stored as a number, and so may be any number.
    bool has_numeric_booleans = false;
    /// `like` ignores the case of every letter, and not only of ASCII ones.
    bool like_folds_case = false;
    /// The driver can look up a column's type for nothing, so a statement need not select it. See `TypeCheck`.
    bool driver_knows_types = false;
    /// A subquery inside an aggregate may name a step. Otherwise the step is written out there.
    bool names_steps_in_aggregates = true;
    /// A stored interval in a form that the driver gives as an ISO 8601 duration, if there is one.
    Pattern spelled_interval = {};
    Pattern uuid_as_text = "$0";
    /// No column's collation is used.
    bool texts_compare_as_bytes = false;
    /// If set, a first partition key that keeps the windows of one select from sharing a sort.
    Pattern window_separator = {};
  };

  Dialect(const Capabilities& engine, const Traits& traits) : engine(engine), traits(traits) {}
  Dialect(const Dialect&) = delete;
  Dialect(Dialect&&) = delete;
  Dialect& operator=(const Dialect&) = delete;
  Dialect& operator=(Dialect&&) = delete;
  virtual ~Dialect() = default;

  [[nodiscard]] Sql table_name(const Identifier& schema, const Identifier& table) const;
  /// A condition that holds if row security guards the resource's table, and otherwise fails the statement.
  virtual Sql row_security_guard(const Resource& resource);
  /// A column as it is stored, in the form in which the engine can compare it.
  [[nodiscard]] virtual Sql column(const Field& /*field*/, Sql name) const { return name; }
  /// The value of a column, as its `Type`.
  Sql read(const Field& field, const Sql& stored);
  /// See `StoredTest`.
  Sql is_absent(const Field& field, const Sql& stored);
  Sql is_misfit(const Field& field, const Sql& stored);
  /// Compares two columns that store their values alike.
  [[nodiscard]] virtual Sql same_stored(const Field& field, const Field& other, const Sql& left,
                                        const Sql& right) const;
  /// A date as something to compare a stored date or datetime with.
  Sql stored_date(const Field& field, Date date);

  /// `value`, and for a binary value too.
  Sql constant(const Value& value, Type type);
  virtual Sql value(const Value& value, Type type) = 0;
  [[nodiscard]] virtual Fit fit(const Field& field, Operator op, const Value& value) const = 0;
  /// The value to compare the stored column with, where it fits.
  virtual Sql stored_value(const Field& field, const Value& value) = 0;
  /// `pages` means that a cursor will resume from the values, so even ties must be in their order.
  [[nodiscard]] virtual bool sorts_as_stored(const Field& field, Direction direction, bool pages) const = 0;
  /// A stored value that none sorts after, if only the place of nulls keeps an index from serving this order, and the
  /// engine can search that index up to the result of a subquery. Otherwise it is empty.
  [[nodiscard]] virtual Sql far_end(const Field& /*field*/, Direction /*direction*/) const { return {}; }
  /// A text in which `replace` finds exactly the characters that it is given.
  [[nodiscard]] virtual Sql exact_text(const Sql& text) const { return sql(traits.as_bytes, text); }
  virtual Sql like(const Sql& text, const std::string& pattern, bool bytewise) = 0;
  /// A test of the stored column that an index can serve, and that each row passes which `like` finds. It may be empty.
  virtual Sql like_narrowing(const Field& /*field*/, const Sql& /*stored*/, const std::string& /*pattern*/,
                             bool /*bytewise*/) {
    return {};
  }
  /// The stored text in a form that is equal only to the same bytes, and that an index can still serve. It may be
  /// empty.
  [[nodiscard]] virtual Sql indexed_bytes(const Field& /*field*/, const Sql& /*stored*/) const { return {}; }
  /// Whether the text holds `plain`, once `without_accents` has been applied to it too.
  virtual Sql search(const Sql& text, const std::string& plain, const std::string& encoding);
  /// A wall-clock reading that occurs twice gives the second instant. The result stays within the years 1 to 9999.
  virtual Sql shift(const Sql& time, const Zone& zone, bool to_wall) = 0;
  /// The function of a call, an aggregate or a window, over its written arguments.
  virtual Sql apply(const Function& function, const Node& node, std::span<const Sql> arguments);
  /// The same over a window. `over` is the whole clause, with a space before it.
  virtual Sql apply_over(const Function& function, const Node& node, std::span<const Sql> arguments, const Sql& over) {
    return apply(function, node, arguments).add("$0", over);
  }
  /// A comparison of the node's arguments, as values.
  virtual Sql test(Operator op, const Node& node, std::span<const Sql> operands);
  /// Whether a test of the column would still run, under other rules, if its type were changed. See `TypeCheck`.
  [[nodiscard]] virtual bool coerces(const Field& field) const;
  /// What a key of groups, partitions or a window's order is compared by, if that is not the key itself.
  [[nodiscard]] virtual std::optional<Sql> stand_in(const Node& /*key*/, const Sql& /*text*/) const { return {}; }
  /// A further key that tells apart long texts with the same start, where the engine would not.
  [[nodiscard]] virtual std::optional<Sql> digest(const Node& /*key*/, const Sql& /*text*/) const { return {}; }
  /// The first `length` characters or bytes of an output, where the engine should send no more.
  [[nodiscard]] virtual Sql cut(const Node& /*output*/, Sql value, std::int64_t /*length*/) const { return value; }
  /// Adds to a select's text what follows its order.
  virtual void finish(const Select& select, Sql& text);

  const Capabilities& engine;
  const Traits& traits;
  Parameters parameters;
  /// Written in place of `Identifier::callers_schema`.
  Identifier tenant_schema;

 protected:
  [[nodiscard]] Identifier actual(const Identifier& schema) const {
    return schema.is_callers() && !tenant_schema.text().empty() ? tenant_schema : schema;
  }
  /// A column whose type is its own, as opposed to one that the policy declares.
  virtual Sql read_native(const Field& field, const Sql& stored) = 0;
  /// A column of another type as text.
  virtual Sql read_as_text(const Field& /*field*/, const Sql& stored) { return sql(traits.as_text, stored); }
  [[nodiscard]] virtual Sql is_null(const Field& /*field*/, const Sql& stored) const {
    return sql("$0 IS NULL", stored);
  }
  /// Whether a stored value that is not null is none of the column's type.
  virtual Sql is_unreadable(const Field& field, const Sql& stored);
  /// The text of a JSON member, or its JSON if that is its type. Null where the document is malformed.
  virtual Sql read_member(const Field& field, const Sql& stored) = 0;
  /// An instant or a date that is stored as a number.
  virtual Sql read_count(const Field& field, const Sql& stored);
  [[nodiscard]] virtual Sql is_document(const Field& field, const Sql& stored) const;
  /// Binds dates, times and decimals as their text.
  Sql bind(const Value& value);
  /// `$."a"."b"`.
  Sql bind_json_path(const Field& field);
  /// The document with the field's keys unescaped, for engines that compare a key as it is spelled. Many programs store
  /// "größe" as "gr\u00f6\u00dfe".
  Sql with_plain_keys(const Field& field, Sql document);

 private:
  Sql read_text(const Field& field, const Sql& text);
  [[nodiscard]] Sql read_minor_units(const Field& field, const Sql& stored) const;
};

Sql test_of(Operator op, std::span<const Sql> operands);

}  // namespace querygate
