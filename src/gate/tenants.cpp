#include "gate/tenants.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gate/contained.hpp"
#include "gate/tenant_catalogs.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

constexpr std::size_t most_tenants = 20'000;
constexpr std::size_t most_fitted_policies = 64;
constexpr std::size_t most_degraded_tenants = 100;

constexpr std::chrono::seconds least_age_in_doubt{1};
constexpr std::chrono::seconds least_age_as_routine{5};
constexpr std::chrono::minutes most_age{5};
/// Between routine readings of any tenants, as a multiple of the time that the last took.
constexpr int routine_pause = 50;

/// No name holds a NUL.
std::string key_of(const std::vector<std::string>& names) { return join(names, std::string_view("\0", 1)); }

bool are_alike(const Catalogs& one, const Catalogs& other) {
  return std::ranges::equal(one, other,
                            [](const auto& a, const auto& b) { return a.second.agrees_with(b.second.catalog); });
}

}  // namespace

Tenants::Tenants(const Document& document, std::shared_ptr<const Pipeline> opened)
    : document_(&document), opened_(std::move(opened)), known_(most_tenants), fitted_{opened_->fitted()} {
  std::vector<std::string> names;
  for (const Source& source : opened_->policy().sources) names.push_back(source.tenant);
  note_closed(key_of(names), opened_->policy().closed);
}

std::shared_ptr<const Pipeline> Tenants::pipeline(const Caller& caller) {
  auto found = contained([&] { return find(caller); });
  if (!found) return std::make_shared<const Pipeline>(*opened_, opened_->fitted(), std::move(found.error()));
  return std::make_shared<const Pipeline>(*opened_, std::move(found->fitted), std::move(found->tenant));
}

bool Tenants::is_due(const Known& known) const {
  const Clock::time_point now = Clock::now();
  const Clock::duration age = now - known.read_at;
  return age >= most_age || (known.tenant->doubts_schema && age >= least_age_in_doubt) ||
         (age >= least_age_as_routine && now >= next_routine_reading_);
}

Result<Tenants::Found> Tenants::find(const Caller& caller) {
  std::vector<std::string> names;
  for (const Source& source : opened_->policy().sources) {
    auto name = source.per_caller ? source.per_caller->name_for(caller) : std::string();
    if (!name) return name.error();
    names.push_back(*std::move(name));
  }
  const std::string key = key_of(names);
  std::unique_lock lock(mutex_);
  Known* known = known_.find(key);
  const Found earlier = known ? Found{known->tenant, known->fitted.lock()} : Found();
  if (earlier.fitted && !is_due(*known)) return earlier;
  // Meanwhile the tenant's other requests go on with what is known.
  const Clock::time_point started = Clock::now();
  if (known) known->read_at = started;
  next_routine_reading_ = started + least_age_in_doubt;
  lock.unlock();

  auto found = read(names);
  lock.lock();
  next_routine_reading_ = Clock::now() + ((Clock::now() - started) * routine_pause);
  if (!found && earlier.fitted && found.error().failure != Failure::caller_incomplete) return earlier;
  note_closed(key, found ? found->fitted->policy->closed : ClosedParts());
  if (found) {
    known_.put(key, {found->tenant, found->fitted, Clock::now()});
  } else {
    known_.erase(key);
  }
  return found;
}

Result<Tenants::Found> Tenants::read(const std::vector<std::string>& names) {
  auto catalogs = read_tenant_catalogs(*opened_, names);
  if (!catalogs) return catalogs.error();
  const auto tenant = std::make_shared<Tenant>();
  tenant->names = names;
  for (const Source& source : opened_->policy().sources) {
    const auto own = catalogs->find(source.name);
    tenant->schemas.push_back(own == catalogs->end() ? Identifier() : own->second.catalog.tenant_schema);
  }
  auto fitted = fitted_to(*std::move(catalogs), names);
  if (!fitted) return fitted.error();
  return Found{tenant, *std::move(fitted)};
}

Result<std::shared_ptr<const FittedPolicy>> Tenants::fitted_to(Catalogs catalogs,
                                                               const std::vector<std::string>& names) {
  std::unique_lock lock(mutex_);
  const std::vector candidates(fitted_.begin(), fitted_.end());
  lock.unlock();
  const auto alike =
      std::ranges::find_if(candidates, [&](const auto& each) { return are_alike(each->catalogs, catalogs); });
  FittedPolicy::Sources sources{.catalogs = std::move(catalogs)};
  for (std::size_t i = 0; i < names.size(); ++i) sources.tenants[opened_->policy().sources[i].name] = names[i];
  // The sample's policy counts as the earlier one, so a column of another type than the sample's is not trusted.
  auto fitted = alike != candidates.end()
                    ? *alike
                    : FittedPolicy::load(*document_, SchemaFit::partial, &opened_->policy(), sources);
  if (!fitted) return source_failure(fitted.error().describe());
  lock.lock();
  fitted_.remove(*fitted);
  fitted_.push_front(*fitted);
  if (fitted_.size() > most_fitted_policies) fitted_.pop_back();
  return fitted;
}

void Tenants::note_closed(const std::string& key, const ClosedParts& closed) {
  closed_.erase(key);
  if (!closed.empty() && closed_.size() < most_degraded_tenants) closed_.emplace(key, closed);
}

std::vector<Issue> Tenants::degraded() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Issue> parts;
  for (const auto& [key, closed] : closed_) {
    std::vector<std::string_view> names = split(key, '\0');
    std::erase(names, "");
    for (const auto& [path, cause] : closed)
      parts.emplace_back(cause).message.insert(0, fmt::format("In {}: ", printable(names[0])));
  }
  return parts;
}

}  // namespace querygate
