#pragma once

#include <mysql.h>

#include "value/shared_library.hpp"

namespace querygate::mysql {

inline constexpr SharedLibrary connector{"libmariadb.so.3"};
QG_LOADED(connector, mariadb_connection);
QG_LOADED(connector, mariadb_field_attr);
QG_LOADED(connector, mariadb_stmt_execute_direct);
QG_LOADED(connector, mariadb_stmt_fetch_fields);
QG_LOADED(connector, mysql_close);
QG_LOADED(connector, mysql_errno);
QG_LOADED(connector, mysql_error);
QG_LOADED(connector, mysql_fetch_field);
QG_LOADED(connector, mysql_fetch_field_direct);
QG_LOADED(connector, mysql_fetch_row);
QG_LOADED(connector, mysql_free_result);
QG_LOADED(connector, mysql_get_socket);
QG_LOADED(connector, mysql_get_ssl_cipher);
QG_LOADED(connector, mysql_init);
QG_LOADED(connector, mysql_options);
QG_LOADED(connector, mysql_real_connect_cont);
QG_LOADED(connector, mysql_real_connect_start);
QG_LOADED(connector, mysql_real_query);
QG_LOADED(connector, mysql_server_init);
QG_LOADED(connector, mysql_stmt_attr_set);
QG_LOADED(connector, mysql_stmt_bind_param);
QG_LOADED(connector, mysql_stmt_bind_result);
QG_LOADED(connector, mysql_stmt_close);
QG_LOADED(connector, mysql_stmt_errno);
QG_LOADED(connector, mysql_stmt_error);
QG_LOADED(connector, mysql_stmt_execute);
QG_LOADED(connector, mysql_stmt_fetch);
QG_LOADED(connector, mysql_stmt_fetch_column);
QG_LOADED(connector, mysql_stmt_field_count);
QG_LOADED(connector, mysql_stmt_init);
QG_LOADED(connector, mysql_stmt_param_count);
QG_LOADED(connector, mysql_stmt_prepare);
QG_LOADED(connector, mysql_stmt_result_metadata);
QG_LOADED(connector, mysql_store_result);

}  // namespace querygate::mysql
