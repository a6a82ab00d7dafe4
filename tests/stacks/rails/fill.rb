# Stores the shop through Active Record.
require "active_record"
require "active_support/time"
require "json"

# Rails sets these two for an application.
Time.zone = "UTC"
ActiveRecord::Base.time_zone_aware_attributes = true

ActiveRecord::Base.establish_connection(ARGV.fetch(0))
ActiveRecord::Schema.define(version: 1) do
  create_table :tenants, id: :string do |t|
    t.string :name, null: false
  end

  create_table :orders do |t|
    t.references :tenant, type: :string, null: false, foreign_key: true
    t.string :reference, null: false
    t.datetime :placed_at, precision: 6, null: false
    t.datetime :expires_at, precision: 6
    t.date :due_on, null: false
    t.time :pickup_at, null: false
    t.decimal :total, precision: 10, scale: 2, null: false
    t.float :weight
    t.boolean :paid, null: false
    t.timestamps
  end
end

class Tenant < ActiveRecord::Base; end
class Order < ActiveRecord::Base; end

shop = JSON.parse($stdin.read)
Tenant.create!(shop["tenants"])
Order.create!(shop["orders"])
