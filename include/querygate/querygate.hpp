#pragma once

#include "querygate/gate.hpp"
#include "querygate/policy_builder.hpp"
#include "querygate/toolset.hpp"
