"""Config files: their models, and errors that name the key, the cause and the remedy."""
