version: 1
source: sqlite:support.db
caller:
  user_id: integer
  roles: [string] # customer or staff
audit: {file: audit.jsonl}

embedders:
  default: {url: "${EMBEDDINGS_BASE_URL}", model: all-minilm}

# The general tools, describe_query_resource and query_data. With `style: none`, only the named tools below remain.
toolset: {style: two_tools}

resources:
  users:
    description: Customer accounts.
    scope:
      operator: or
      conditions:
        - &staff {caller: roles, operator: contains, value: staff}
        - {column: id, operator: "=", value: {caller: user_id}}
    columns:
      id: {filterable: ["="]}
      name: {filterable: ["=", like], groupable: true, sortable: true}
      email: {filterable: ["="]}
      country: {description: ISO 3166 code, filterable: ["=", in], groupable: true}
    relations:
      orders: {resource: orders, many: true, match: {id: user_id}}
      tickets: {resource: tickets, many: true, match: {id: user_id}}

  orders:
    description: Purchases from the shop, one item each.
    scope: &own_or_staff
      operator: or
      conditions: [*staff, {column: user_id, operator: "=", value: {caller: user_id}}]
    columns:
      id: {filterable: ["=", in], sortable: true}
      user_id: {filterable: ["="]}
      item: {filterable: [like]}
      status: {enum: [pending, shipped, delivered, cancelled], filterable: ["=", in], groupable: true}
      total: {unit: "currency:USD", filterable: [">", "<"], aggregatable: [sum, avg], sortable: true}
      placed_at: {filterable: [">=", "<=", between], groupable_by: [day, month], sortable: true}
    relations:
      user: {resource: users, match: {user_id: id}}

  tickets:
    description: Requests for help. Customers write the subjects.
    scope: *own_or_staff
    columns:
      id: {filterable: ["="], sortable: true}
      subject: {filterable: [like]}
      status: {enum: [open, waiting, solved], filterable: ["=", in], groupable: true}
      opened_at: {filterable: [">=", "<=", between], groupable_by: [day, week, month], sortable: true}
      internal_note: {visible_when: *staff}
    relations:
      user: {resource: users, match: {user_id: id}}
      order: {resource: orders, match: {order_id: id}}

  subscriptions:
    description: Regular deliveries of beans.
    scope: *own_or_staff
    columns:
      id: {filterable: ["="]}
      tier: {enum: [weekly, monthly], filterable: ["="], groupable: true}
      status: {enum: [active, paused, ended], filterable: ["="], groupable: true}
      renews_on: {filterable: [between], sortable: true}
    relations:
      user: {resource: users, match: {user_id: id}}
      invoices: {resource: invoices, many: true, match: {id: subscription_id}}

  invoices:
    description: Charges for subscriptions.
    scope: {through: subscription}
    columns:
      id: {filterable: ["="]}
      amount: {unit: "currency:USD", aggregatable: [sum]}
      issued_on: {filterable: [between], groupable_by: [month], sortable: true}
      paid: {filterable: ["="]}
    relations:
      subscription: {resource: subscriptions, match: {subscription_id: id}}

  articles:
    description: The knowledge base.
    scope:
      operator: or
      conditions: [*staff, {column: published, operator: "=", value: true}]
    columns:
      title: {filterable: [like]}
      body: {}
      topic: {enum: [account, billing, care, shipping], filterable: ["="]}
      embedding: {type: vector, dimensions: 384}

tools:
  recent_orders:
    description: The latest orders, newest first.
    parameters:
      status: {type: string, enum: [pending, shipped, delivered, cancelled], required: false}
      period: {type: window, required: false}
      count: {type: integer, min: 1, max: 20, default: 5}
    plan:
      resource: orders
      select: [id, item, status, total]
      filters:
        - [status, "=", {parameter: status}]
        - [placed_at, within, {parameter: period}]
      sort: [-placed_at]
      limit: {parameter: count}

  unpaid_invoices:
    description: Subscription invoices that are still due, oldest first.
    plan:
      resource: invoices
      select: [id, amount, issued_on, {column: subscription.tier, as: tier}]
      filters: [paid, "=", false]
      sort: [issued_on]

  search_articles:
    description: Finds the help articles nearest in meaning to a question.
    parameters:
      question: {type: string}
      topic: {type: string, enum: [account, billing, care, shipping], required: false}
    plan:
      resource: articles
      select: [title, body]
      filters: [topic, "=", {parameter: topic}]
      similar: {column: embedding, text: {parameter: question}, min_similarity: 0.2}
      limit: 3

  # It reads internal_note, so only staff have it.
  ticket_queue:
    description: Tickets that need work, oldest first.
    parameters:
      statuses: {type: [string], enum: [open, waiting], default: [open]}
    plan:
      resource: tickets
      select: [id, {column: user.name, as: customer}, subject, internal_note]
      filters: [status, in, {parameter: statuses}]
      sort: [opened_at]
