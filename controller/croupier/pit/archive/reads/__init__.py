"""The queries that read the archive, with a file for each subject."""
