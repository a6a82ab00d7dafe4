# The policy and the queries of application.py. A query's `postgres` or `mysql` replaces its `sql` on that engine.
policy:
  version: 1
  caller: {tenant_id: string, person: uuid}
  audit: {file: application.jsonl}
  limits: {max_rows: 10000, max_result_bytes: 10000000, timeout_ms: 60000}
  resources:
    people:
      scope: &own {column: tenant_id, operator: "=", value: {caller: tenant_id}}
      open: true
      columns: {id: {type: uuid}, name: {}, team: {}}
      relations:
        tickets: {resource: tickets, many: true, match: {id: owner_id}}
    projects:
      scope: *own
      open: true
      columns: {id: {type: uuid}, name: {}}
      relations:
        tickets: {resource: tickets, many: true, match: {id: project_id}}
        members: {resource: members, many: true, match: {id: project_id}}
    members:
      scope: {through: project}
      open: true
      columns: {person_id: {type: uuid}, project_id: {type: uuid}}
      relations:
        project: {resource: projects, match: {project_id: id}}
    tickets:
      scope: *own
      soft_delete: deleted_at
      max_limit: 10000
      open: true
      columns: &ticket_columns
        id: {}
        code: {}
        title: {}
        status: {}
        hours: {}
        opened_at: {}
        project_id: {type: uuid}
        owner_id: {type: uuid}
        order: {from: custom, path: [order]}
      relations:
        project: {resource: projects, match: {project_id: id}}
        owner: {resource: people, match: {owner_id: id}}
        replies: {resource: replies, many: true, match: {id: ticket_id}}
    replies:
      scope: *own
      open: true
      columns: {id: {}, ticket_id: {}, minutes: {}, sent_at: {}, author_id: {type: uuid}}
      relations:
        ticket: {resource: tickets, match: {ticket_id: id}}
        author: {resource: people, match: {author_id: id}}
    my_tickets:
      table: tickets
      scope: {relation: members, operator: any, filters: {column: person_id, operator: "=", value: {caller: person}}}
      soft_delete: deleted_at
      open: true
      columns: *ticket_columns
      relations:
        members: {resource: members, many: true, match: {project_id: project_id}}
        replies: {resource: my_replies, many: true, match: {id: ticket_id}}
    my_replies:
      table: replies
      scope: {through: ticket}
      open: true
      columns: {id: {}, ticket_id: {}, minutes: {}}
      relations:
        ticket: {resource: my_tickets, match: {ticket_id: id}}

queries:
  one row by its key:
    plan: {resource: tickets, select: [code, title], filters: [id, "=", 7007]}
    sql: SELECT code, title FROM tickets t WHERE live(t) AND id = 7007
  one row by a text:
    plan: {resource: tickets, select: [id, title], filters: [code, "=", T-7007]}
    sql: SELECT id, title FROM tickets t WHERE live(t) AND code = 'T-7007' LIMIT 101
  one row by a uuid:
    plan: {resource: people, select: [name], filters: [id, "=", 00000007-0000-4000-8000-000000000001]}
    sql: SELECT name FROM people p WHERE own(p) AND id = ME
  a list of texts:
    plan: {resource: tickets, select: [id], filters: [code, in, [T-7, T-1007, T-2007, T-3007]], sort: [code]}
    sql: SELECT id FROM tickets t WHERE live(t) AND code IN ('T-7', 'T-1007', 'T-2007', 'T-3007') ORDER BY code, id LIMIT 100
  the newest:
    plan: {resource: tickets, select: [id, title], sort: [[opened_at, desc]], limit: 20}
    sql: SELECT id, title FROM tickets t WHERE live(t) ORDER BY opened_at DESC, id DESC LIMIT 20
  the oldest of one status:
    plan: {resource: tickets, select: [id, title], filters: [status, "=", open], sort: [opened_at], limit: 20}
    sql: SELECT id, title FROM tickets t WHERE live(t) AND status = 'open' ORDER BY opened_at, id LIMIT 20
  a later page:
    plan: {resource: tickets, select: [id], sort: [opened_at], limit: 20, offset: 900}
    sql: SELECT id FROM tickets t WHERE live(t) ORDER BY opened_at, id LIMIT 20 OFFSET 900
  rows in no stated order:
    plan: {resource: tickets, select: [id, code], limit: 50}
    sql: SELECT id, code FROM tickets t WHERE live(t) ORDER BY id LIMIT 50
  3,000 rows:
    plan: {resource: tickets, select: [id, code, status], sort: [opened_at], limit: 3000}
    sql: SELECT id, code, status FROM tickets t WHERE live(t) ORDER BY opened_at, id LIMIT 3000
  a count:
    plan: {resource: tickets, select: [[count]]}
    sql: SELECT count(*) FROM tickets t WHERE live(t)
  a count of one week:
    plan: {resource: tickets, select: [[count]], filters: [opened_at, between, "2025-03-03", "2025-03-09"]}
    sql: SELECT count(*) FROM tickets t WHERE live(t) AND opened_at >= '2025-03-03' AND opened_at < '2025-03-10'
  sums by status:
    plan: {resource: tickets, select: [status, [count], [sum, hours]], group_by: [status]}
    sql: SELECT status, count(*), sum(hours) FROM tickets t WHERE live(t) GROUP BY status ORDER BY status
  counts by month:
    plan: {resource: tickets, select: [{column: opened_at, bucket: month}, [count]], group_by: [{column: opened_at, bucket: month}]}
    postgres: SELECT to_char(date_trunc('month', opened_at), 'YYYY-MM'), count(*) FROM tickets t WHERE live(t) GROUP BY date_trunc('month', opened_at) ORDER BY 1
    mysql: SELECT date_format(opened_at, '%Y-%m'), count(*) FROM tickets t WHERE live(t) GROUP BY 1 ORDER BY 1
  a piece of text:
    plan: {resource: tickets, select: [id], filters: [title, contains, E498577131709]}
    postgres: SELECT id FROM tickets t WHERE live(t) AND title ILIKE '%E498577131709%' ORDER BY id LIMIT 100
    mysql: SELECT id FROM tickets t WHERE live(t) AND lower(title) LIKE '%e498577131709%' ORDER BY id LIMIT 100
  a JSON field:
    plan: {resource: tickets, select: [id], filters: [order, "=", PO-7007]}
    postgres: SELECT id FROM tickets t WHERE live(t) AND custom ->> 'order' = 'PO-7007' ORDER BY id LIMIT 100
    mysql: SELECT id FROM tickets t WHERE live(t) AND custom ->> '$.order' = 'PO-7007' ORDER BY id LIMIT 100
  one owner's rows:
    plan:
      resource: tickets
      select: [id]
      filters: [[owner_id, "=", 00000007-0000-4000-8000-000000000001], [status, "=", closed]]
      sort: [[opened_at, desc]]
    sql: SELECT id FROM tickets t WHERE live(t) AND owner_id = ME AND status = 'closed' ORDER BY opened_at DESC, id DESC LIMIT 100
  a list with two parents:
    plan: {resource: tickets, select: [id, project.name, owner.name], sort: [[opened_at, desc]], limit: 20}
    sql: >
      SELECT t.id, p.name, o.name FROM tickets t LEFT JOIN projects p ON p.id = t.project_id AND own(p)
      LEFT JOIN people o ON o.id = t.owner_id AND own(o) WHERE live(t) ORDER BY t.opened_at DESC, t.id DESC LIMIT 20
  a filter on a parent:
    plan: {resource: tickets, select: [[count]], filters: [project.name, "=", Project 7]}
    sql: SELECT count(*) FROM tickets t JOIN projects p ON p.id = t.project_id WHERE live(t) AND own(p) AND p.name = 'Project 7'
  one row's children:
    plan: {resource: replies, select: [id, author.name], filters: [ticket_id, "=", 7007], sort: [sent_at]}
    sql: SELECT r.id, a.name FROM replies r LEFT JOIN people a ON a.id = r.author_id AND own(a) WHERE own(r) AND ticket_id = 7007 ORDER BY sent_at, r.id
  the busiest parents:
    plan: {resource: tickets, select: [project.name, {function: sum, column: hours, as: total}], group_by: [project.name], sort: [[total, desc], project.name], limit: 10}
    sql: >
      SELECT p.name, sum(hours) FROM tickets t LEFT JOIN projects p ON p.id = t.project_id AND own(p) WHERE live(t)
      GROUP BY p.name ORDER BY 2 DESC, 1 LIMIT 10
  a join of five tables:
    plan:
      resource: replies
      select: [author.team, ticket.owner.team, [sum, minutes]]
      filters: [ticket.project.name, starts_with, Project]
      group_by: [author.team, ticket.owner.team]
    sql: >
      SELECT a.team, o.team, sum(minutes) FROM replies r JOIN tickets t ON t.id = r.ticket_id AND live(t)
      JOIN projects p ON p.id = t.project_id AND own(p) LEFT JOIN people a ON a.id = r.author_id AND own(a)
      LEFT JOIN people o ON o.id = t.owner_id AND own(o) WHERE own(r) AND lower(p.name) LIKE 'project%'
      GROUP BY 1, 2 ORDER BY 1, 2
  a sum over grandchildren:
    plan: {resource: projects, select: [name, [sum, tickets.replies.minutes]], group_by: [name]}
    sql: >
      SELECT p.name, sum(minutes) FROM projects p LEFT JOIN tickets t ON t.project_id = p.id AND live(t)
      LEFT JOIN replies r ON r.ticket_id = t.id AND own(r) WHERE own(p) GROUP BY p.name ORDER BY 1 LIMIT 100
  rows with some child:
    plan: {resource: tickets, select: [[count]], filters: [[status, "=", open], {relation: replies, operator: any, filters: [minutes, ">", 50]}]}
    sql: >
      SELECT count(*) FROM tickets t WHERE live(t) AND status = 'open'
      AND EXISTS (SELECT 1 FROM replies r WHERE r.ticket_id = t.id AND own(r) AND minutes > 50)
  rows with no child:
    plan: {resource: people, select: [[count]], filters: {relation: tickets, operator: none, filters: [status, "=", open]}}
    sql: >
      SELECT count(*) FROM people p WHERE own(p)
      AND NOT EXISTS (SELECT 1 FROM tickets t WHERE t.owner_id = p.id AND live(t) AND status = 'open')
  distinct values:
    plan: {resource: tickets, select: [[count_distinct, owner_id]], filters: [status, "=", waiting]}
    sql: SELECT count(DISTINCT owner_id) FROM tickets t WHERE live(t) AND status = 'waiting'
  groups above a size:
    plan: {resource: replies, select: [author.name, {function: count, as: sent}], filters: [sent_at, ">=", "2025-09-01"], group_by: [author.name], having: [sent, ">", 1], sort: [author.name]}
    sql: >
      SELECT a.name, count(*) FROM replies r LEFT JOIN people a ON a.id = r.author_id AND own(a)
      WHERE own(r) AND sent_at >= '2025-09-01' GROUP BY a.name HAVING count(*) > 1 ORDER BY 1 LIMIT 100
  a count through a parent's scope:
    plan: {resource: members, select: [[count]]}
    sql: SELECT count(*) FROM members m JOIN projects p ON p.id = m.project_id WHERE own(p)
  a member's newest:
    plan: {resource: my_tickets, select: [id, title], sort: [[opened_at, desc]], limit: 20}
    sql: >
      SELECT id, title FROM tickets t WHERE deleted_at IS NULL
      AND project_id IN (SELECT project_id FROM members WHERE person_id = ME) ORDER BY opened_at DESC, id DESC LIMIT 20
  a member's counts:
    plan: {resource: my_tickets, select: [status, [count]], group_by: [status]}
    sql: >
      SELECT status, count(*) FROM tickets t WHERE deleted_at IS NULL
      AND project_id IN (SELECT project_id FROM members WHERE person_id = ME) GROUP BY status ORDER BY 1
  a member's sum, two steps away:
    plan: {resource: my_replies, select: [[sum, minutes]]}
    sql: >
      SELECT sum(minutes) FROM replies r JOIN tickets t ON t.id = r.ticket_id WHERE deleted_at IS NULL
      AND project_id IN (SELECT project_id FROM members WHERE person_id = ME)
  a member's sum over children:
    plan: {resource: my_tickets, select: [status, [sum, replies.minutes]], group_by: [status]}
    sql: >
      SELECT status, sum(minutes) FROM tickets t LEFT JOIN replies r ON r.ticket_id = t.id WHERE deleted_at IS NULL
      AND project_id IN (SELECT project_id FROM members WHERE person_id = ME) GROUP BY status ORDER BY 1
