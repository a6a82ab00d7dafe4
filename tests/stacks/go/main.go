// Stores the shop through database/sql, and leaves the form of each time to the driver.
package main

import (
	"database/sql"
	"encoding/json"
	"log"
	"os"
	"time"
	_ "time/tzdata"

	_ "modernc.org/sqlite"
)

const schema = `
CREATE TABLE tenants (id TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE orders (
	id INTEGER PRIMARY KEY, tenant_id TEXT NOT NULL REFERENCES tenants (id), reference TEXT NOT NULL,
	placed_at DATETIME NOT NULL, expires_at DATETIME, due_on DATE NOT NULL,
	total DECIMAL(10, 2) NOT NULL, weight REAL, paid BOOLEAN NOT NULL
)`

type shop struct {
	Tenants []struct{ ID, Name string }
	Orders  []struct {
		ID               int
		TenantID         string     `json:"tenant_id"`
		PlacedAt         time.Time  `json:"placed_at"`
		ExpiresAt        *time.Time `json:"expires_at"`
		DueOn            string     `json:"due_on"`
		Reference, Total string
		Weight           *float64
		Paid             bool
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A time's text depends on where the program got it, so the rows take turns.
func asObtained(row int, instant time.Time) time.Time {
	switch row % 3 {
	case 0: // From the clock, with a monotonic reading.
		now := time.Now()
		return now.Add(instant.Sub(now))
	case 1: // Parsed, with an offset that has no name.
		return instant
	default:
		return instant.In(must(time.LoadLocation("America/New_York")))
	}
}

func main() {
	var data shop
	if err := json.NewDecoder(os.Stdin).Decode(&data); err != nil {
		log.Fatal(err)
	}
	db := must(sql.Open("sqlite", os.Args[1]))
	defer db.Close()
	must(db.Exec(schema))
	for _, tenant := range data.Tenants {
		must(db.Exec("INSERT INTO tenants VALUES (?, ?)", tenant.ID, tenant.Name))
	}
	for _, order := range data.Orders {
		must(db.Exec("INSERT INTO orders VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
			order.ID, order.TenantID, order.Reference, asObtained(order.ID, order.PlacedAt), order.ExpiresAt,
			must(time.Parse(time.DateOnly, order.DueOn)), order.Total, order.Weight, order.Paid))
	}
}
