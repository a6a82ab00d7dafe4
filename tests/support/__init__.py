"""What the tests share: servers, databases, and ways to run the product."""
