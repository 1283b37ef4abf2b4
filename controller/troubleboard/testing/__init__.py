"""The `table` fixture for pytest. See docs/recipes.md."""
