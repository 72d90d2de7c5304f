"""Each module measures some rows of the table: `measure(run)` yields their figures."""
