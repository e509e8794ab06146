"""Games from other packages: what joins a `tablewright.plugin.Table` to the engine."""
