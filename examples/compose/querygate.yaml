version: 1
source: ${DATABASE_URL}
caller: {tenant_id: integer}
audit: {file: "-"}
server:
  auth:
    jwt: {secret: "${JWT_SECRET}", issuer: my-app, audience: querygate, claims: {tenant_id: org}}
resources:
  orders:
    scope: {column: tenant_id, operator: "=", value: {caller: tenant_id}}
    open: true
    columns: {id: {}, total: {}}
