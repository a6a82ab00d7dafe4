#include "bind/binder.hpp"

// Buckets, in the caller's time zone and calendar.
namespace querygate::binding {
namespace {

/// Moves a date back by `(number + shift) % cycle` days or months.
Expr moved_back(std::string_view add, const Expr& date, const Expr& number, int shift, int cycle) {
  const Expr past_start = call(builtin("modulo"), {call(builtin("add"), {number, digits(shift)}), digits(cycle)});
  const Expr back = call("small_integer", call(builtin("subtract"), {digits(0), past_start}));
  return call("in_calendar", call(builtin(add, "Di"), {date, back}));
}

Expr start_of_hour(Binder& binder, const Expr& instant) {
  const Zone zone = binder.scopes.zone();
  Expr start = shift(call("start_of_hour", shift(instant, zone, true)), zone, false);
  if (zone.is_utc()) return start;
  // Of an hour that occurs twice, the shift gives the second, which may lie after the instant.
  const Expr earlier = call(builtin("add_seconds"), {start, digits(-3600)});
  return cases({compare(Operator::greater, {start, instant}), earlier, start});
}

}  // namespace

Expr start_of_period(Binder& binder, const Expr& date_or_instant, Bucket bucket) {
  if (bucket == Bucket::hour) return start_of_hour(binder, instant_of(binder, date_or_instant));
  Expr date = local_date(binder, date_or_instant);
  if (bucket == Bucket::day) return date;
  const CalendarRules rules = binder.rules_for(bucket);
  if (bucket == Bucket::week && rules.week_start != 0)
    return moved_back("add_days", date, call("day_of_week", date), 6 - rules.week_start, 7);
  if (!fiscal_buckets.has(bucket)) return call(fmt::format("start_of_{}", spell(bucket)), date);
  return moved_back("add_months", call("start_of_month", date), call("month", date), 12 - rules.year_start,
                    months_in(bucket));
}

Term with_bucket(const BindContext& context, Term term, Bucket bucket) {
  if (term.period != bucket) {
    if (!term.before_bucket) term.before_bucket = term.expr;
    term.expr = start_of_period(context.binder, term.expr, bucket);
  }
  term.period = bucket;
  term.literal = nullptr;
  return term;
}

}  // namespace querygate::binding
