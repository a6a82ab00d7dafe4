#pragma once

#include <libpq-fe.h>

#include "value/shared_library.hpp"

namespace querygate::postgres {

inline constexpr SharedLibrary libpq{"libpq.so.5"};
QG_LOADED(libpq, PQbackendPID);
QG_LOADED(libpq, PQcancel);
QG_LOADED(libpq, PQclear);
QG_LOADED(libpq, PQconnectPoll);
QG_LOADED(libpq, PQconnectStartParams);
QG_LOADED(libpq, PQconninfoFree);
QG_LOADED(libpq, PQconninfoParse);
QG_LOADED(libpq, PQconsumeInput);
QG_LOADED(libpq, PQenterPipelineMode);
QG_LOADED(libpq, PQerrorMessage);
QG_LOADED(libpq, PQfinish);
QG_LOADED(libpq, PQflush);
QG_LOADED(libpq, PQfreeCancel);
QG_LOADED(libpq, PQfreemem);
QG_LOADED(libpq, PQftype);
QG_LOADED(libpq, PQgetCancel);
QG_LOADED(libpq, PQgetResult);
QG_LOADED(libpq, PQgetisnull);
QG_LOADED(libpq, PQgetlength);
QG_LOADED(libpq, PQgetvalue);
QG_LOADED(libpq, PQhost);
QG_LOADED(libpq, PQisBusy);
QG_LOADED(libpq, PQnfields);
QG_LOADED(libpq, PQparameterStatus);
QG_LOADED(libpq, PQpipelineSync);
QG_LOADED(libpq, PQport);
QG_LOADED(libpq, PQresultErrorField);
QG_LOADED(libpq, PQresultErrorMessage);
QG_LOADED(libpq, PQresultStatus);
QG_LOADED(libpq, PQsendPrepare);
QG_LOADED(libpq, PQsendQueryParams);
QG_LOADED(libpq, PQsendQueryPrepared);
QG_LOADED(libpq, PQsetNoticeProcessor);
QG_LOADED(libpq, PQsetSingleRowMode);
QG_LOADED(libpq, PQsetnonblocking);
QG_LOADED(libpq, PQsocket);
QG_LOADED(libpq, PQstatus);
QG_LOADED(libpq, PQtransactionStatus);

}  // namespace querygate::postgres
