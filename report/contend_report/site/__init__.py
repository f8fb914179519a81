"""The pages that `render` writes."""
