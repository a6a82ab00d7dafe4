# For masks and filter_values. The order of the hidden parts differs from that of the keys and of the parts shown.
tables:
  people:
    columns: {id: integer, email: string, card: string, pin: bigint, born: date, seen: datetime, salary: integer, currency: string, profile: json}
    rows:
      - [1, azra@one.example, "9999000011112222", 987654, 1990-12-31, 2025-12-31 23:30:00, 900, EUR, {mail: zoe@home.example}]
      - [2, abe@one.example, "1111000011112222", 1234, 1990-01-02, 2026-06-01 12:00:00, 50, EUR, {mail: 7}]
      - [3, bo@two.example, "55554444", -100001, 1985-07-04, 2026-01-01 00:30:00, 1500, USD, {}]
      - [4, null, null, null, null, null, null, USD, null]
  logins:
    columns: {email: string, visits: integer}
    key: email
    rows: [[abe@one.example, 3], [azra@one.example, 1], [bo@two.example, 2]]
caller: {id: sam, roles: [support]}
