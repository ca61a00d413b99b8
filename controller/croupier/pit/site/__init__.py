"""The pit's web server: its routes, who may use them, and what they may do."""
