"""What the figures say, apart from any table, plot or page."""
