"""Questions on Chinook as `init --open` drafts it: each as a plan, and as SQL that shares nothing with the plan."""

from support.workloads import select, where

NOW = "2024-03-15T12:00:00Z"
COUNT = {"function": "count", "as": "n"}


def of(function, column, name="n"):
    return {"function": function, "column": column, "as": name}


def by(*columns):
    return [{"column": name.lstrip("-"), "direction": "desc" if name[0] == "-" else "asc"} for name in columns]


def grouped(name, keys, *terms, sort=None, **clauses):
    groups = [{"column": key} for key in keys]
    return select(name, *keys, *terms, group_by=groups, sort=sort or by(*keys), **clauses)


def per(bucket, name, column, *terms, **clauses):
    return select(name, column, *terms, group_by=[{"column": column, "bucket": bucket}], sort=by(column), **clauses)


def group(operator, *conditions):
    return {"operator": operator, "conditions": list(conditions)}


QUESTIONS = {
    "Which five countries spend the most?": (
        grouped("Invoice", ["BillingCountry"], of("sum", "Total"), sort=by("-n"), limit=5),
        "SELECT BillingCountry, sum(Total) FROM Invoice GROUP BY 1 ORDER BY 2 DESC LIMIT 5",
    ),
    "What was sold each year?": (
        per("year", "Invoice", "InvoiceDate", of("sum", "Total", "total"), COUNT),
        "SELECT substr(InvoiceDate, 1, 4), sum(Total), count(*) FROM Invoice GROUP BY 1 ORDER BY 1",
    ),
    "How many tracks were sold in each quarter?": (
        per("quarter", "InvoiceLine", "Invoice.InvoiceDate", of("sum", "Quantity")),
        """SELECT substr(InvoiceDate, 1, 4) || '-Q' || ((substr(InvoiceDate, 6, 2) + 2) / 3), sum(Quantity)
           FROM InvoiceLine JOIN Invoice USING (InvoiceId) GROUP BY 1 ORDER BY 1""",
    ),
    "Which months brought in more than 40?": (
        per("month", "Invoice", "InvoiceDate", of("sum", "Total"), having=[where("n", ">", 40)]),
        "SELECT substr(InvoiceDate, 1, 7), sum(Total) FROM Invoice GROUP BY 1 HAVING sum(Total) > 40 ORDER BY 1",
    ),
    "How many invoices did each week have, up to February 2022?": (
        per("week", "Invoice", "InvoiceDate", COUNT, filters=where("InvoiceDate", "<", "2022-02-01")),
        """SELECT printf('%s-W%02d', strftime('%Y', thursday), (strftime('%j', thursday) + 6) / 7), count(*)
           FROM (SELECT date(InvoiceDate, '-3 days', 'weekday 4') AS thursday FROM Invoice
                 WHERE InvoiceDate < '2022-02-01') GROUP BY 1 ORDER BY 1""",
    ),
    "What was sold on each day of last month?": (
        per("day", "Invoice", "InvoiceDate", of("sum", "Total"), filters=where("InvoiceDate", "within", "last_month")),
        "SELECT date(InvoiceDate), sum(Total) FROM Invoice WHERE InvoiceDate LIKE '2024-02-%' GROUP BY 1 ORDER BY 1",
    ),
    "Which invoices are from the first eleven days of 2021?": (
        select(
            "Invoice",
            "InvoiceId",
            "InvoiceDate",
            filters=where("InvoiceDate", "between", ["2021-01-01", "2021-01-11"]),
            sort=by("InvoiceId"),
        ),
        """SELECT InvoiceId, replace(InvoiceDate, ' ', 'T') || '+00:00' FROM Invoice
           WHERE date(InvoiceDate) <= '2021-01-11' ORDER BY 1""",
    ),
    "Which artists have more than five albums?": (
        grouped("Artist", ["Name"], of("count", "Album.AlbumId"), having=[where("n", ">", 5)]),
        "SELECT Name, count(*) FROM Artist JOIN Album USING (ArtistId) GROUP BY 1 HAVING count(*) > 5 ORDER BY 1",
    ),
    "Which artists have no album?": (
        select("Artist", "Name", filters=where("Album.AlbumId", "is_null"), sort=by("Name")),
        "SELECT Name FROM Artist WHERE ArtistId NOT IN (SELECT ArtistId FROM Album) ORDER BY 1",
    ),
    "Which ten artists earn the most?": (
        grouped("InvoiceLine", ["Track.Album.Artist.Name"], of("sum", "UnitPrice"), sort=by("-n"), limit=10),
        """SELECT a.Name, sum(l.UnitPrice) FROM InvoiceLine l JOIN Track USING (TrackId) JOIN Album USING (AlbumId)
           JOIN Artist a USING (ArtistId) GROUP BY 1 ORDER BY 2 DESC LIMIT 10""",
    ),
    "How long are the tracks of each genre?": (
        grouped("Track", ["Genre.Name"], *(of(name, "Milliseconds", name) for name in ("min", "avg", "max"))),
        """SELECT g.Name, min(Milliseconds), avg(Milliseconds), max(Milliseconds)
           FROM Track JOIN Genre g USING (GenreId) GROUP BY 1 ORDER BY 1""",
    ),
    "How many customers does each agent serve, and what do they spend?": (
        grouped("Customer", ["SupportRep.LastName"], COUNT, of("sum", "Invoice.Total", "spent")),
        """SELECT e.LastName, count(DISTINCT CustomerId), sum(Total) FROM Employee e
           JOIN Customer ON SupportRepId = EmployeeId JOIN Invoice USING (CustomerId) GROUP BY 1 ORDER BY 1""",
    ),
    "Who reports to whom?": (
        select("Employee", "LastName", "ReportsTo_Employee.LastName", sort=by("EmployeeId")),
        """SELECT LastName, (SELECT LastName FROM Employee WHERE EmployeeId = e.ReportsTo)
           FROM Employee e ORDER BY EmployeeId""",
    ),
    "How many artists are on each playlist?": (
        grouped("Playlist", ["PlaylistId", "Name"], of("count_distinct", "PlaylistTrack.Track.Album.ArtistId")),
        """SELECT PlaylistId, Name, (SELECT count(DISTINCT ArtistId) FROM PlaylistTrack t JOIN Track USING (TrackId)
           JOIN Album USING (AlbumId) WHERE t.PlaylistId = p.PlaylistId) FROM Playlist p ORDER BY 1""",
    ),
    "What are the invoices that hold each genre worth?": (
        grouped("Invoice", ["InvoiceLine.Track.Genre.Name"], of("sum", "Total", "worth"), COUNT),
        """SELECT genre, sum(Total), count(*) FROM Invoice JOIN (SELECT DISTINCT InvoiceId, g.Name AS genre
           FROM InvoiceLine JOIN Track USING (TrackId) JOIN Genre g USING (GenreId)) USING (InvoiceId)
           GROUP BY 1 ORDER BY 1""",
    ),
    "How often is each genre sold, and how often listed?": (
        grouped(
            "Genre",
            ["Name"],
            of("sum", "Track.InvoiceLine.Quantity", "sold"),
            of("count", "Track.PlaylistTrack.PlaylistId", "listed"),
        ),
        """SELECT Name, (SELECT sum(Quantity) FROM InvoiceLine JOIN Track USING (TrackId) WHERE GenreId = g.GenreId),
           (SELECT count(*) FROM PlaylistTrack JOIN Track USING (TrackId) WHERE GenreId = g.GenreId)
           FROM Genre g ORDER BY 1""",
    ),
    "Which jazz or blues tracks are about love, or very long?": (
        select(
            "Track",
            "Name",
            "Composer",
            filters=group(
                "and",
                where("Genre.Name", "in", ["Jazz", "Blues"]),
                group("or", where("Name", "like", "%LOVE%"), where("Milliseconds", ">=", 600_000)),
            ),
            sort=by("Composer", "TrackId"),
        ),
        """SELECT t.Name, Composer FROM Track t JOIN Genre g USING (GenreId) WHERE g.Name IN ('Jazz', 'Blues')
           AND (instr(lower(t.Name), 'love') OR Milliseconds >= 600000) ORDER BY Composer IS NULL, Composer, TrackId""",
    ),
    "Which private customers outside North America spent 40 to 46?": (
        grouped(
            "Customer",
            ["LastName", "Country"],
            of("sum", "Invoice.Total"),
            filters=group("and", where("Company", "is_null"), where("Country", "not_in", ["USA", "Canada"])),
            having=[where("n", "between", [40, 46])],
        ),
        """SELECT LastName, Country, sum(Total) FROM Customer JOIN Invoice USING (CustomerId)
           WHERE Company IS NULL AND Country <> 'USA' AND Country <> 'Canada'
           GROUP BY CustomerId HAVING sum(Total) BETWEEN 40 AND 46 ORDER BY 1""",
    ),
    "How many tracks of each media type were never sold?": (
        grouped("Track", ["MediaType.Name"], COUNT, filters={"relation": "InvoiceLine", "operator": "none"}),
        """SELECT m.Name, count(*) FROM Track JOIN MediaType m USING (MediaTypeId) LEFT JOIN InvoiceLine USING (TrackId)
           WHERE InvoiceLineId IS NULL GROUP BY 1 ORDER BY 1""",
    ),
    "Which countries have two or more invoices above the mean this year?": (
        grouped(
            "Invoice",
            ["Customer.Country"],
            COUNT,
            filters=group(
                "and",
                where("InvoiceDate", "within", "this_year"),
                {"column": "Total", "operator": ">", "right": {"plan": select("Invoice", of("avg", "Total"))}},
            ),
            having=[where("n", ">=", 2)],
        ),
        """SELECT Country, count(*) FROM Invoice JOIN Customer USING (CustomerId) WHERE InvoiceDate LIKE '2024%'
           AND Total > (SELECT avg(Total) FROM Invoice) GROUP BY 1 HAVING count(*) >= 2 ORDER BY 1""",
    ),
}
