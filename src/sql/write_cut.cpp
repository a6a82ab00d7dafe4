#include <algorithm>

#include "sql/write.hpp"
#include "sql/writer.hpp"

// A server sends no more of a long value than shows that it cannot fit the result.
namespace querygate {
namespace {

/// No server holds a longer value, and some take a length as 32 bits.
constexpr std::int64_t longest_server_value = std::int64_t{1} << 30U;

bool may_be_longer(const Field& field, std::int64_t length) {
  constexpr std::array unbounded{Native::text,   Native::json,    Native::array,
                                 Native::binary, Native::untyped, Native::unknown};
  return std::ranges::count(unbounded, field.native) > 0 && (field.width == 0 || field.width > length);
}

}  // namespace

std::int64_t telling_bytes(Type type, std::int64_t max_result_bytes) {
  // A document loses its white space on the way into a result.
  return (max_result_bytes + 1024) * (type == Type::json ? 8 : 1);
}

bool Writer::is_compared(const Select& select, const Expr& output) {
  const auto by_number = [&](const Order& order) { return same(order.expr, output) && sorts_by_output(select, order); };
  return select.distinct || !select.combined.empty() || index_of(select.group_by, output) ||
         std::ranges::any_of(select.order, by_number);
}

Sql Writer::cut(std::size_t place, Sql value) const {
  const Expr& output = plan_->select.outputs[place];
  const Type type = output->type;
  const std::int64_t length = telling_bytes(type, max_result_bytes_);
  const bool is_ranked = plan_->similarity && place + 1 == plan_->columns.size();
  const auto* column = output->as<ColumnRef>();
  if ((type != Type::string && type != Type::json && type != Type::binary) || length > longest_server_value ||
      is_ranked || output->as<Constant>() || (column && !may_be_longer(*column->field, length)) ||
      is_compared(plan_->select, output)) {
    return value;
  }
  return dialect_->cut(*output, std::move(value), length);
}

}  // namespace querygate
