"""What the page says, apart from any format."""
